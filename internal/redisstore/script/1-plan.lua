-- One call serves a batch of one client's operations, each of which is safe to run twice.
-- The script is this directory's files in order, and each sees the locals of those before it.
-- Most calls end in 5-grab.lua. Up to there it builds no function and hardly a table, because
-- Lua does so every time.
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
local unfinished = false -- something is left for 8-rest.lua
local waiting = false
local fenced = holders < operations
