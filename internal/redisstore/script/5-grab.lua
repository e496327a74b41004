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
