
-- Readers share a lock by leaving READERS at its name, which keeps out every writer, and
-- their tokens in a sorted set, scored by expiry. Both keys expire with the last reader.
-- Lua builds a function each time it passes one, so these wait inside another until needed.
local function newReaders()
  local prefix = string.sub(KEYS[1], 1, -6) .. 'r:'
  local millis = math.floor(clock() / 1000)
  local readers = {}

  local function expireWithLast(name)
    local set = prefix .. name
    call('ZREMRANGEBYSCORE', set, '-inf', string.format('(%d', millis))
    local last = call('ZRANGE', set, '-1', '-1', 'WITHSCORES')[2]
    if last then
      local left = string.format('%d', last - millis + 1)
      call('SET', name, READERS, 'PX', left)
      call('PEXPIRE', set, left)
    else
      call('DEL', name)
    end
  end

  function readers.has(name, token)
    local expiry = call('ZSCORE', prefix .. name, token)
    return expiry and tonumber(expiry) >= millis
  end

  function readers.list(name, limit)
    return call('ZRANGE', prefix .. name, 0, limit - 1)
  end

  -- add also renews. The first reader clears out any whose lock was deleted under them.
  function readers.add(name, token, life, first)
    if first then
      call('DEL', prefix .. name)
    end
    call('ZADD', prefix .. name, string.format('%d', millis + life + 1), token)
    expireWithLast(name)
  end

  function readers.remove(name, token)
    call('ZREM', prefix .. name, token)
    expireWithLast(name)
  end

  return readers
end
