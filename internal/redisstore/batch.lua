
-- The kinds of operation, which op.go explains. A batch has those that acquire last.
local RENEW, RELEASE, VOID, YIELD, DEQUEUE, RAISE, ACQUIRE, GRAB = string.byte('nrvydfag', 1, -1)
local REFUSED, TOO_YOUNG = 1, 3

local function report(op, status, ticket, left)
  local n = #reply
  reply[n + 1], reply[n + 2], reply[n + 3], reply[n + 4] = op, status, ticket, left
end

local firstAcquire, lastHeldKey, lastKey = operations + 1, 2, 2
for op = 1, operations do
  local kind = plan[2 * op - 1]
  lastKey = lastKey + plan[2 * op]
  if kind ~= GRAB and kind ~= ACQUIRE then
    lastHeldKey = lastKey
  elseif op < firstAcquire then
    firstAcquire = op
  end
end

-- Most batches meet no waiter, and learn so from one or two commands.
local contended, voided = false, nil
if lastKey > 2 and call('EXISTS', KEYS[2]) == 1 then
  local prefix, names = string.sub(KEYS[1], 1, -6) .. 'q:', {}
  for k = 3, lastKey do
    names[k - 2] = prefix .. KEYS[k]
  end
  contended = call('EXISTS', unpack(names)) > 0
  voided = firstAcquire <= operations and call('ZMSCORE', KEYS[2], unpack(ARGV, firstAcquire + 3, operations + 3))
end

local readers, queues
local to = 2

-- Renew and free. MGET, unlike GET, does not fail on a key of another type.
if firstAcquire > 1 then
  local values = lastHeldKey > 2 and call('MGET', unpack(KEYS, 3, lastHeldKey))
  local freed, count = {}, 0
  for op = 1, firstAcquire - 1 do
    local kind, token, from = plan[2 * op - 1], ARGV[op + 3], to + 1
    local whole = true
    to = to + plan[2 * op]
    if kind == RAISE then
      fence()
    elseif kind ~= DEQUEUE then
      for k = from, to do
        local held = values[k - 2]
        if held == token then
          if kind == RENEW then
            call('PEXPIRE', KEYS[k], lease)
          else
            count = count + 1
            freed[count] = KEYS[k]
          end
        else
          readers = readers or held == READERS and newReaders()
          if held ~= READERS or not readers.has(KEYS[k], token) then
            whole = false
          elseif kind == RENEW then
            readers.add(KEYS[k], token, lease)
          else
            readers.remove(KEYS[k], token)
          end
        end
      end
    end
    if not whole then
      report(op, REFUSED, 0, 0)
    end
    if kind == YIELD or kind == VOID or contended and kind ~= RENEW then
      readers = readers or newReaders()
      queues = queues or newQueues(readers)
      if kind == YIELD then
        queues.rejoin(op, from, to)
      elseif kind == RELEASE then
        for k = from, to do
          queues.freed(KEYS[k])
        end
      elseif kind ~= RAISE then
        queues.leave(op, from, to, kind == VOID)
      end
    end
  end
  if count > 0 then
    call('DEL', unpack(freed))
  end
  if queues then
    contended = true
    queues.settle()
  end
end

if firstAcquire > operations then
  return reply
end

-- A node that restarted may have forgotten votes that still count.
local young = false
if leastUptime then
  local info = call('INFO', 'server')
  local id = string.find(info, 'run_id:', 1, true) + 7
  young = tonumber(string.match(info, 'uptime_in_seconds:(%-?%d+)', id)) < tonumber(leastUptime)
  report(0, tonumber(string.sub(info, id, id + 5), 16) * 2 ^ 24 + tonumber(string.sub(info, id + 6, id + 11), 16), 0, 0)
end

-- Even a replay writes the counter, so that a WAIT after it has something to wait for.
fence()

for op = firstAcquire, operations do
  local token, from = ARGV[op + 3], to + 1
  local k = from
  to = to + plan[2 * op]
  if young then
    report(op, TOO_YOUNG, 0, 0)
  elseif voided and voided[op - firstAcquire + 1] then
    report(op, REFUSED, 0, 0)
  else
    if not contended and plan[2 * op - 1] == GRAB then
      while k <= to and call('SET', KEYS[k], token, 'NX', 'PX', lease) do
        k = k + 1
      end
    end
    if k <= to then
      if k > from then
        call('DEL', unpack(KEYS, from, k - 1))
      end
      -- From here on the queues remember what they read, so nothing may go behind their back.
      contended = true
      readers = readers or newReaders()
      queues = queues or newQueues(readers)
      local status, ticket, left = queues.acquire(op, from, to)
      if status then
        report(op, status, ticket, left)
      end
    end
  end
end
return reply
