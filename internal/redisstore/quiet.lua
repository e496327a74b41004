-- One call serves a batch of one client's operations, each of which is safe to run twice.
-- The script is this file, readers.lua, queue.lua and contended.lua, in that order. Most calls
-- end in this file, which builds no function and hardly a table, because Lua does so every time.
--
-- KEYS[1]   the fence counter, after a 'w' while any client may be waiting
-- KEYS[2..] each operation's locks in turn; on Cluster, then the other keys that serve them
-- ARGV[1]   the plan: how many operations, how many of them do not acquire, and in two bytes
--           how many locks those have; then each operation's kind and number of locks;
--           then "modes ticket patience;" for each operation
-- ARGV[2]   the lease, in milliseconds
-- ARGV[3..] each operation's token; for a quorum, then the least uptime, the least fence,
--           and 1 if the node must identify itself
--
-- The reply is the batch's fence, or 0. If an operation did not succeed, it is a list: the fence,
-- then for each such operation its index, its status, its ticket, and the milliseconds that its
-- blocker has left. A quorum's node may add 0, a number that identifies it, 0 and 0.

local call, byte, KEYS, ARGV = redis.call, string.byte, KEYS, ARGV

-- The kinds of operation, which op.go explains: the letters n, r, w, v, y, f and g.
local RENEW, RELEASE, WITHDRAW, VOID, YIELD, RAISE, GRAB = 110, 114, 119, 118, 121, 102, 103
local WAITING = 119

local plan, lease = ARGV[1], ARGV[2]
local operations, holders, high, low = byte(plan, 1, 4)
local lastHeld = 1 + high * 256 + low
local leastUptime = ARGV[operations + 3] -- nil unless this node is one of a quorum

local contended = false -- the queues have a say in every operation
local unfinished = false -- something is left for contended.lua
local waiting = false
local fenced = holders < operations
local found -- the values of KEYS[1..lastHeld], as they were

-- Renew and free write locks. This comes first since Redis allows it when out of memory.
if holders > 0 then
  found = call('MGET', unpack(KEYS, 1, lastHeld)) -- unlike GET, it accepts a key of any type
  waiting = found[1] and byte(found[1]) == WAITING
  local freed, count, to = {}, 0, 1
  for op = 1, holders do
    local kind, locks = byte(plan, 2 * op + 3, 2 * op + 4)
    local token, from = ARGV[op + 2], to + 1
    to = to + locks
    if kind == RAISE then
      fenced = true
    elseif kind ~= RENEW and kind ~= RELEASE and kind ~= WITHDRAW then
      contended = true
    end
    for k = from, to do
      if found[k] ~= token then
        unfinished = true
      elseif kind == RENEW then
        call('PEXPIRE', KEYS[k], lease)
      elseif kind == RELEASE or kind == WITHDRAW or kind == VOID or kind == YIELD then
        count = count + 1
        freed[count] = KEYS[k]
      end
    end
  end
  if count > 0 then
    call('DEL', unpack(freed))
  end
end

-- The fence is the time in microseconds, or one more than the counter if that is greater.
-- One is enough for a batch, which grants no lock to two writers. Even a replay writes it,
-- so that a WAIT after the call has something to wait for.
local fence, time = 0, nil
local voided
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
local young = false -- a node that has restarted may have forgotten votes that still count
-- LASTSAVE is much cheaper than INFO, and never earlier than the node's start.
if leastUptime and holders < operations
  and (ARGV[operations + 5] == '1' or time[1] - (tonumber(redis.pcall('LASTSAVE')) or time[1]) < tonumber(leastUptime)) then
  local info = call('INFO', 'server')
  local id = string.find(info, 'run_id:', 1, true) + 7
  local uptime = string.find(info, 'uptime_in_seconds:', id, true)
  young = tonumber(string.match(info, '%-?%d+', uptime)) < tonumber(leastUptime)
  reply = { fence, 0, tonumber(string.sub(info, id, id + 6), 16) * 2 ^ 24 + tonumber(string.sub(info, id + 7, id + 12), 16), 0, 0 }
end

-- Take write locks that nobody holds or waits for. An error, as from a key of another type,
-- only defers its own operation.
local deferred -- the acquires that are left, unless all are
if not contended and not young then
  local try, to, first = redis.pcall, lastHeld, holders + 1
  local unit, expiry = 'PX', lease
  if #KEYS > lastHeld + 2 and fenced then
    -- Redis would otherwise rewrite each command to this form, for its replicas.
    unit, expiry = 'PXAT', string.format('%d', time[1] * 1000 + math.floor(time[2] / 1000) + lease)
  end

  -- From Redis 8.4, one command takes the locks of the whole batch, if all are free and distinct.
  if #KEYS > lastHeld + 1 and (redis.REDIS_VERSION_NUM or 0) >= 0x080400 then
    local args, seen, n, k = {}, {}, 0, lastHeld
    for op = first, operations do
      local kind, locks = byte(plan, 2 * op + 3, 2 * op + 4)
      local token = ARGV[op + 2]
      if kind ~= GRAB or voided and voided[op - holders] then
        seen = nil
      end
      for _ = 1, seen and locks or 0 do
        k = k + 1
        local name = KEYS[k]
        if seen[name] then
          seen = nil
          break
        end
        seen[name], args[n + 1], args[n + 2], n = true, name, token, n + 2
      end
    end
    if seen and n > 2 then
      args[n + 1], args[n + 2], args[n + 3] = 'NX', unit, expiry
      if try('MSETEX', n / 2, unpack(args)) == 1 then
        first = operations + 1
      end
    end
  end

  for op = first, operations do
    local kind, locks = byte(plan, 2 * op + 3, 2 * op + 4)
    local token, from = ARGV[op + 2], to + 1
    local k = from
    to = to + locks
    if kind == GRAB and not (voided and voided[op - holders]) then
      -- With GET, success is a nil, which costs Lua less than an OK.
      while k <= to and not try('SET', KEYS[k], token, 'NX', unit, expiry, 'GET') do
        k = k + 1
      end
    end
    if k <= to then
      if k > from then
        call('DEL', unpack(KEYS, from, k - 1))
      end
      deferred = deferred or {}
      deferred[op] = true
    end
  end
  if not unfinished and not deferred then
    return reply
  end
end

time = time or call('TIME')
local millis = time[1] * 1000 + math.floor(time[2] / 1000)
local base = string.sub(KEYS[1], 1, -6)
local READERS = 'lv1:readers'
