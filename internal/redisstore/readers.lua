
-- Readers share a lock by leaving READERS at its name, which keeps out every writer, and
-- their tokens in a sorted set, scored by expiry. Both keys expire with the last reader.

local function expireAfter(name, life)
  life = string.format('%d', life)
  call('SET', name, READERS, 'PX', life)
  call('PEXPIRE', base .. 'r:' .. name, life)
end

local function expireWithLastReader(name)
  local set = base .. 'r:' .. name
  call('ZREMRANGEBYSCORE', set, '-inf', string.format('(%d', millis))
  local last = call('ZRANGE', set, '-1', '-1', 'WITHSCORES')[2]
  if last then
    expireAfter(name, last - millis + 1)
  else
    call('DEL', name)
  end
end

local function isReader(name, token)
  local expiry = call('ZSCORE', base .. 'r:' .. name, token)
  return expiry and tonumber(expiry) >= millis
end

-- addReader also renews. The first reader clears out any whose lock was deleted under them.
local function addReader(name, token, life, first)
  if first then
    call('DEL', base .. 'r:' .. name)
  end
  call('ZADD', base .. 'r:' .. name, string.format('%d', millis + life + 1), token)
  if first then
    expireAfter(name, life + 2)
  else
    expireWithLastReader(name)
  end
end

local function removeReader(name, token)
  call('ZREM', base .. 'r:' .. name, token)
  expireWithLastReader(name)
end
