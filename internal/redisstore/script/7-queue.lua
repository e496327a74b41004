-- A waiter has the same entry in the queue of each lock that it wants, scored by its ticket.
-- Once it heads all of them, its locks are kept for it as they come free; until then others
-- may pass. The oldest waiter always heads all of its queues, so nobody starves.
--
-- An entry names locks that the call did not declare. On Cluster, where that is not allowed,
-- clients queue for one lock at a time.
local function newQueues()
  local RESERVATION = '3000' -- milliseconds that a grant waits to be confirmed; also in Go
  local QUEUE_LIFE = '30000' -- milliseconds; longer than any client's patience
  local PASSERS = '64' -- how far down a queue to look for a waiter who can pass
  local CHANNEL = 'lockvet:1:wake:'
  local READ = byte('r')
  local BLOCKED, UNANNOUNCED = 1, 2

  local find, match, sub = string.find, string.match, string.sub
  local prefix = base .. 'q:'
  local clients = base .. 'clients'
  local clustered = find(prefix, '{', 1, true)
  local values, heads, waiters, living = {}, {}, {}, {} -- what this call has read so far
  local stirred = {} -- locks that may have become available to a waiter
  local scratch, queues = {}, {}

  -- value returns false for a free lock. A key of another type counts as held.
  local function value(name)
    local held = values[name]
    if held == nil then
      held = redis.pcall('GET', name)
      if type(held) == 'table' then
        held = ''
      end
      values[name] = held
    end
    return held
  end

  -- parse returns a waiter, whose array part is its locks. If it is only wanted as a passer,
  -- parse gives up at the first lock that a writer has, as it does for most entries.
  local function parse(entry, passer)
    local w = waiters[entry]
    if not w then
      local at, n = find(entry, ' ', find(entry, ' ', 1, true) + 1, true) + 1, 0
      while at <= #entry do
        local length, from = match(entry, '^(%d+):()', at)
        at, n = from + length, n + 1
        scratch[n] = sub(entry, from, at - 1)
        local held = passer and value(scratch[n])
        if held and held ~= READERS then
          return nil
        end
      end
      local token, client, nesting, modes = match(entry, '^(lv1:([^#]*)#[^ ]*) (.)(%a+)')
      w = { entry = entry, token = token, client = client, nesting = nesting, modes = modes, unpack(scratch, 1, n) }
      waiters[entry] = w
    end
    return w
  end

  -- A client's score is when its waiters expire. An odd one promises that it is subscribed,
  -- so that the end of its connection gives away its death at once.
  local function alive(client)
    if living[client] == nil then
      local expiry = tonumber(call('ZSCORE', clients, client)) or 0
      living[client] = expiry > millis
        and (expiry % 2 == 0 or redis.pcall('PUBSUB', 'NUMSUB', CHANNEL .. client)[2] ~= 0)
    end
    return living[client]
  end

  -- A waiter who is not told finds out by its timer, so a refusal must not fail the batch.
  local function tell(client, message)
    redis.pcall('PUBLISH', CHANNEL .. client, message)
  end

  local function stir(w)
    for i = 1, #w do
      stirred[#stirred + 1] = w[i]
    end
  end

  local function dequeue(w)
    for i = 1, #w do
      call('ZREM', prefix .. w[i], w.entry)
      if heads[w[i]] == w then
        heads[w[i]] = nil
      end
    end
    stir(w)
  end

  local function register(member, expiry)
    if call('ZADD', clients, 'GT', string.format('%d', expiry), member) == 1 then
      call('ZREMRANGEBYSCORE', clients, '-inf', string.format('%d', millis))
    end
    call('PEXPIRE', clients, QUEUE_LIFE)
    if not waiting then
      waiting = true
      call('SET', KEYS[1], 'w' .. fence, 'KEEPTTL')
    end
  end

  local function enqueue(w, ticket, patience)
    local score = string.format('%d', ticket)
    for i = 1, #w do
      call('ZADD', prefix .. w[i], score, w.entry)
      call('PEXPIRE', prefix .. w[i], QUEUE_LIFE)
      heads[w[i]] = nil
    end
    register(w.client, millis - millis % 2 + patience)
    living[w.client] = true
  end

  -- head returns a lock's first live waiter, or false.
  local function head(name)
    while heads[name] == nil do
      local entry = call('ZRANGE', prefix .. name, '0', '0')[1]
      local w = entry and parse(entry) or false
      if w and not alive(w.client) then
        dequeue(w)
      else
        heads[name] = w
      end
    end
    return heads[name]
  end

  -- open reports whether the present holders of w's i'th lock leave room for w.
  local function open(w, i)
    local held = value(w[i])
    return not held or held == w.token or (held == READERS and byte(w.modes, i) == READ)
  end

  local function allOpen(w)
    for i = 1, #w do
      if not open(w, i) then
        return false
      end
    end
    return true
  end

  -- keeps reports whether first, a queue's head, keeps that lock from a request so nested.
  -- Against a holder of earlier locks ('n') it keeps only what it would have by now had it
  -- locked one by one, and against a holder of later ones ('x') nothing: it may be waiting
  -- for that very holder.
  local function keeps(first, name, nesting)
    if nesting == 'x' then
      return false
    end
    local earlier = nesting == 'n'
    for i = 1, #first do
      earlier = earlier and first[i] ~= name
      if head(first[i]) ~= first or (earlier and not open(first, i)) then
        return false
      end
    end
    return true
  end

  local function eligible(w)
    if not allOpen(w) then
      return false
    end
    for i = 1, #w do
      local first = head(w[i])
      if first and first ~= w and keeps(first, w[i], w.nesting) then
        return false
      end
    end
    return true
  end

  local function owns(w)
    for i = 1, #w do
      local held = value(w[i])
      if held ~= w.token and not (held == READERS and isReader(w[i], w.token)) then
        return false
      end
    end
    return true
  end

  local function take(w, life)
    for i = 1, #w do
      if byte(w.modes, i) == READ then
        addReader(w[i], w.token, life, not value(w[i]))
        values[w[i]] = READERS
      else
        call('SET', w[i], w.token, 'PX', life)
        values[w[i]] = w.token
      end
    end
  end

  -- offer gives w its turn at a lock, and reports whether there may be room for another.
  local function offer(w, name)
    if leastUptime then
      -- One node's grant would be a stray vote, so a quorum's waiter is called to ask them all.
      if not w.present then
        tell(w.client, 'c' .. w.entry)
      end
      return false
    end
    take(w, RESERVATION)
    tell(w.client, 'g' .. fence .. ' ' .. w.token)
    dequeue(w)
    return values[name] == READERS
  end

  local function promote(name)
    local held = value(name)
    if held and held ~= READERS then
      return
    end
    local first = head(name)
    while first and eligible(first) do
      if not offer(first, name) then
        return
      end
      first = head(name)
    end
    if not first or #first == 1 then
      return
    end
    local kept = keeps(first, name, 'f')
    for _, entry in ipairs(call('ZRANGE', prefix .. name, '1', PASSERS)) do
      local w = (not kept or find(entry, '^[^ ]* [nx]')) and parse(entry, true)
      if w and eligible(w) and alive(w.client) then
        if not offer(w, name) then
          return
        end
      elseif w and #w == 1 and not open(w, 1) then
        return -- a writer whom only readers hold up is not passed by more of them
      end
    end
  end

  -- settle serves the waiters of every stirred lock, which may stir others.
  local function settle()
    local i = 1
    while stirred[i] do
      promote(stirred[i])
      i = i + 1
    end
    stirred = {}
  end

  local details

  -- request returns an operation as a waiter, with its ticket and its client's patience.
  local function request(op, from, to)
    if not details then
      details = {}
      for detail in string.gmatch(sub(plan, 2 * operations + 5), '([^;]*);') do
        details[#details + 1] = detail
      end
    end
    local modes, ticket, patience = match(details[op], '(%a+) (%d+) (%d+)')
    local entry = ARGV[op + 2] .. ' ' .. modes .. ' '
    for k = from, to do
      entry = entry .. #KEYS[k] .. ':' .. KEYS[k]
    end
    return parse(entry), tonumber(ticket), tonumber(patience)
  end

  -- recall asks for a lock back from holders who may be waiting, in other slots, for a lock
  -- that the asker has. It reports whether there were any.
  local function recall(name)
    local held, any = value(name), false
    for _, token in ipairs(held == READERS and call('ZRANGE', base .. 'r:' .. name, '0', PASSERS) or { held or nil }) do
      local client = match(token, '^lv1:([^#]*)#.*%+$')
      if client then
        tell(client, 'y' .. token)
        any = true
      end
    end
    return any
  end

  -- outlook tells the first in a queue when to look again: at the holder's expiry, and
  -- sooner if the holder is another library's and will announce nothing.
  local function outlook(w)
    for i = 1, #w do
      if not open(w, i) and call('ZRANK', prefix .. w[i], w.entry) == 0 then
        local ours = sub(value(w[i]), 1, 4) == 'lv1:'
        return ours and BLOCKED or UNANNOUNCED, call('PTTL', w[i]) + 1
      end
    end
    return BLOCKED, 0
  end

  -- acquire grants, confirms or queues a request. Unless it grants, it returns the status,
  -- the ticket and the outlook. A request with no patience is a try.
  function queues.acquire(op, from, to)
    local w, ticket, patience = request(op, from, to)
    local queued = ticket > 0
    w.present = true
    if not owns(w) then
      if queued then
        enqueue(w, ticket, patience) -- it may have been taken for dead, or Redis restarted
      end
      if queued or allOpen(w) then
        stir(w) -- a lock that expired has not been offered to anybody
        settle()
      end
    end
    if owns(w) or eligible(w) then
      take(w, lease)
      if patience > 0 and head(w[1]) then
        dequeue(w)
      end
      settle()
      return nil
    end
    if patience == 0 then
      return BLOCKED, 0, 0
    end
    local recalling = clustered and w.nesting == 'x'
    if recalling and recall(w[1]) then
      ticket = 1 -- the waiters ahead may be as stuck as that holder
      enqueue(w, ticket, patience)
    elseif not queued then
      -- A request that is sent again keeps the place that it got the first time.
      ticket = tonumber(call('ZSCORE', prefix .. w[1], w.entry)) or fence + op
      enqueue(w, ticket, patience)
    end
    local status, left = outlook(w)
    return recalling and UNANNOUNCED or status, ticket, left
  end

  -- leave takes a request out of the queues. If a copy of its acquire may still be on the
  -- way, its token joins the clients for a while, as a sign to refuse it.
  function queues.leave(op, from, to, void)
    local w = request(op, from, to)
    dequeue(w)
    if void then
      register(w.token, millis + QUEUE_LIFE)
    end
  end

  -- rejoin puts a quorum's waiter back in its place, after it won too few votes.
  function queues.rejoin(op, from, to)
    local w, ticket, patience = request(op, from, to)
    w.present = true
    enqueue(w, ticket, patience)
    stir(w)
  end

  -- released notes an operation's locks, of which it has freed those that had its token.
  function queues.released(token, from, to)
    for k = from, to do
      if found[k] == token then
        values[KEYS[k]] = false
      end
      stirred[#stirred + 1] = KEYS[k]
    end
  end

  queues.settle = settle
  return queues
end
