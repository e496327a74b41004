-- Readers share a lock by leaving READERS at its name, which keeps out every writer, and
-- their tokens in a sorted set, scored by expiry. Both keys expire with the last reader.

time = time or call('TIME')
local millis = time[1] * 1000 + math.floor(time[2] / 1000)
local base = string.sub(KEYS[1], 1, -6)
local READERS = 'lv1:readers'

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
  local set, expiry = base .. 'r:' .. name, string.format('%d', millis + life + 1)
  if first then
    call('DEL', set)
    call('ZADD', set, expiry, token)
    expireAfter(name, life + 2)
  else
    call('ZADD', set, expiry, token)
    expireWithLastReader(name)
  end
end

local function removeReader(name, token)
  call('ZREM', base .. 'r:' .. name, token)
  expireWithLastReader(name)
end
