-- Deletes KEYS[1] if it is still the string ARGV[1] and still has no expiry.
local key = KEYS[1]
if redis.call('PTTL', key) == -1 and redis.pcall('GET', key) == ARGV[1] then
  return redis.call('DEL', key)
end
return 0
