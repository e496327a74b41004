-- Renew and free write locks. This comes first since Redis allows it when out of memory.
local found -- the values of KEYS[1..lastHeld], as they were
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
