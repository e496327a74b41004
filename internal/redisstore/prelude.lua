-- One call serves a batch of one client's operations. The script is this file, readers.lua,
-- queue.lua and batch.lua, in that order. Every operation is safe to run twice.
--
-- KEYS[1]   the fence counter
-- KEYS[2]   the waiting clients
-- KEYS[3..] each operation's locks in turn; on Cluster, then their queues and readers
-- ARGV[1]   two bytes an operation: its kind, and how many locks it has
-- ARGV[2]   the lease, in milliseconds
-- ARGV[3]   "modes ticket patience;" an operation, read only when there is contention
-- ARGV[4..] each operation's token; for a quorum, then the least uptime and the least fence
--
-- The reply is the batch's fence, then four numbers for each operation that did not
-- succeed: its index, its status, its ticket, and the milliseconds that its blocker has left.
-- A quorum's node adds four more: 0, a number that identifies it, 0 and 0.

local call, KEYS, ARGV = redis.call, KEYS, ARGV

local plan = { string.byte(ARGV[1], 1, -1) }
local operations = #plan / 2
local lease = ARGV[2]
local leastUptime = ARGV[operations + 4] -- nil unless this node is one of a quorum
local reply = { 0 }

local READERS = 'lv1:readers'

local now

-- clock returns the time in microseconds, the same throughout a call.
local function clock()
  if not now then
    local time = call('TIME')
    now = time[1] * 1000000 + time[2]
  end
  return now
end

-- fence returns a number above any that an earlier call gave out. One is enough for a batch,
-- which grants no lock to two writers. The next few are kept for the batch's tickets.
-- Numbers go through %d because Lua prints large ones with an exponent.
local function fence()
  if reply[1] == 0 then
    local first = clock()
    local last = tonumber(call('SET', KEYS[1], string.format('%d', first + operations), 'PX', '86400000', 'GET')) or 0
    if leastUptime then
      last = math.max(last, tonumber(ARGV[operations + 5]))
    end
    if last >= first then
      -- The counter is ahead of the clock, so it must last until the clock has caught up.
      local life = 86400000 + math.ceil((last - first) / 1000)
      first = last + 1
      call('SET', KEYS[1], string.format('%d', first + operations), 'PX', string.format('%d', life))
    end
    reply[1] = first
  end
  return reply[1]
end
