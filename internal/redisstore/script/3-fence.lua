-- The fence is the time in microseconds, or one more than the counter if that is greater.
-- One is enough for a batch, which grants no lock to two writers. Even a replay writes it,
-- so that a WAIT after the call has something to wait for.
local fence, time = 0, nil
local voided -- for each acquire, whether its token is refused
if fenced or waiting or contended then
  time = call('TIME')
  fence = time[1] .. (#time[2] == 6 and time[2] or string.rep('0', 6 - #time[2]) .. time[2])
  local last = call('SET', KEYS[1], fence, 'PX', '86400000', 'GET') or ''

  if leastUptime or #last ~= #fence or last >= fence then
    local base = string.sub(KEYS[1], 1, -6)
    waiting = byte(last) == WAITING
    if waiting and not contended then
      local queues = {}
      for k = 2, #KEYS do
        if base ~= 'lockvet:1:' and KEYS[k] == base .. 'clients' then
          break -- the keys that Cluster makes us declare start here
        end
        queues[k - 1] = base .. 'q:' .. KEYS[k]
      end
      contended = #queues > 0 and call('EXISTS', unpack(queues)) > 0
      waiting = contended or call('EXISTS', base .. 'clients') == 1
    end
    if waiting and holders < operations then
      voided = call('ZMSCORE', base .. 'clients', unpack(ARGV, holders + 3, operations + 2))
    end

    local life = '86400000'
    local least = tonumber(string.match(last, '%d+') or 0) + 1
    if leastUptime then
      -- Nodes that agree on the fence spare their client a write-back. So they count on from
      -- the highest that it knows, and unless the counter is lost, the clock counts in seconds.
      least = math.max(least - 1, tonumber(ARGV[operations + 4])) + (holders < operations and 1 or 0)
      fence = last == '' and fence or time[1] .. '000000'
    elseif least - fence > 1000 then
      least = least + 128 -- the gap keeps the last batch's tickets in order
    end
    local ahead = least - fence
    if ahead > 0 then
      -- Numbers go through %d because Lua prints large ones with an exponent.
      fence = string.format('%d', least)
      life = string.format('%d', life + math.ceil(ahead / 1000)) -- until the clock catches up
    end
    if waiting or leastUptime or ahead > 0 then
      call('SET', KEYS[1], waiting and 'w' .. fence or fence, 'PX', life)
    end
  end
end
local reply = fence
