-- A quorum's node that has restarted may have forgotten votes that still count.
local young = false
-- LASTSAVE is much cheaper than INFO, and never earlier than the node's start.
if leastUptime and holders < operations
  and (ARGV[operations + 5] == '1' or time[1] - (tonumber(redis.pcall('LASTSAVE')) or time[1]) < tonumber(leastUptime)) then
  local info = call('INFO', 'server')
  local id = string.find(info, 'run_id:', 1, true) + 7
  local uptime = string.find(info, 'uptime_in_seconds:', id, true)
  young = tonumber(string.match(info, '%-?%d+', uptime)) < tonumber(leastUptime)
  reply = { fence, 0, tonumber(string.sub(info, id, id + 6), 16) * 2 ^ 24 + tonumber(string.sub(info, id + 7, id + 12), 16), 0, 0 }
end
