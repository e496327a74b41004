-- What is left: readers, refusals, and whatever has to do with a queue.
local REFUSED, TOO_YOUNG = 1, 3
local DEQUEUE = 100

local function report(op, status, ticket, left)
  if type(reply) ~= 'table' then
    reply = { fence }
  end
  local n = #reply
  reply[n + 1], reply[n + 2], reply[n + 3], reply[n + 4] = op, status, ticket, left
end

local queues = (contended or deferred) and newQueues()
local to = 1

for op = 1, holders do
  local kind, locks = byte(plan, 2 * op + 3, 2 * op + 4)
  local token, from = ARGV[op + 2], to + 1
  local whole = true
  to = to + locks
  for k = from, to do
    if found[k] == token or kind == DEQUEUE then
      -- There is nothing more to do to the lock itself.
    elseif found[k] ~= READERS or not isReader(KEYS[k], token) then
      whole = false
    elseif kind == RENEW then
      addReader(KEYS[k], token, lease)
    elseif kind ~= RAISE then
      removeReader(KEYS[k], token)
    end
  end
  if not whole then
    report(op, REFUSED, 0, 0)
  end
  if contended and kind ~= RENEW and kind ~= RAISE then
    if kind == RELEASE then
      queues.released(token, from, to)
    elseif kind == YIELD then
      queues.rejoin(op, from, to)
    else
      queues.leave(op, from, to, kind == VOID)
    end
  end
end
if contended then
  queues.settle()
end

for op = holders + 1, operations do
  local from = to + 1
  to = to + byte(plan, 2 * op + 4)
  if young then
    report(op, TOO_YOUNG, 0, 0)
  elseif voided and voided[op - holders] then
    report(op, REFUSED, 0, 0)
  elseif contended or deferred and deferred[op] then
    local status, ticket, left = queues.acquire(op, from, to)
    if status then
      report(op, status, ticket, left)
    end
  end
end
return reply
