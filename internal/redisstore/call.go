package redisstore

import (
	"context"
	"embed"
	"errors"
	"io/fs"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/lockvet/lockvet/internal/redislayout"
)

//go:embed script/*.lua
var scriptFiles embed.FS

var (
	scriptText = joinScript()
	scriptHash = redis.NewScript(scriptText).Hash()

	nodeFence = redislayout.NodeHelpers.Fence()
)

// joinScript has no error to return, since the files are embedded.
func joinScript() (text string) {
	names, _ := fs.Glob(scriptFiles, "script/*")
	for _, name := range names {
		part, _ := scriptFiles.ReadFile(name)
		text += string(part)
	}
	return text
}

// A call is one run of the script, for ops that share a slot and a lease.
// script/1-plan.lua describes the arguments and the reply.
type call struct {
	ops  []*op
	plan plan
	cmd  *redis.Cmd
}

// A plan is the script's first argument. It counts how often it is written to a
// connection, which is the only sign that go-redis has sent a command again.
type plan struct {
	bytes  []byte
	writes int
}

func (p *plan) MarshalBinary() ([]byte, error) {
	p.writes++
	return p.bytes, nil
}

func (p *plan) String() string { return strconv.Quote(string(p.bytes)) }

// encode builds the command, with the script's text if Redis has forgotten its hash.
// Strings go in as pointers, which become interface values without allocating.
func (c *call) encode(s *server, withText bool) {
	var keys, holders, heldKeys int
	var leastFence int64
	c.plan = plan{bytes: make([]byte, 4+2*len(c.ops), 4+20*len(c.ops))}
	for i, o := range c.ops {
		k := o.kind
		if (k == release || k == withdraw) && o.claim.doubtful.Load() {
			k = void
		}
		keys += len(o.claim.keys)
		if !k.acquires() {
			holders, heldKeys = holders+1, keys
		}
		c.plan.bytes[4+2*i], c.plan.bytes[5+2*i] = byte(k), byte(len(o.claim.keys))
		if k != renew && k != release && k != raise {
			c.plan.bytes = o.appendDetails(c.plan.bytes)
		}
		c.plan.bytes = append(c.plan.bytes, ';')
		leastFence = max(leastFence, o.fence)
	}

	copy(c.plan.bytes, []byte{byte(len(c.ops)), byte(holders), byte(heldKeys >> 8), byte(heldKeys)})

	args := make([]any, 4, 10+keys+len(c.ops))
	args[0], args[1], args[3] = "evalsha", &scriptHash, &nodeFence
	if withText {
		args[0], args[1] = "eval", &scriptText
	}
	for _, o := range c.ops {
		for i := range o.claim.keys {
			args = append(args, &o.claim.keys[i].Name)
		}
	}
	if s.router != nil {
		helpers := redislayout.SlotHelpers(c.ops[0].claim.slot)
		args[3], args = helpers.Fence(), append(args, helpers.Clients())
		for _, o := range c.ops {
			for _, key := range o.claim.keys {
				args = append(args, helpers.Queue(key.Name), helpers.Readers(key.Name))
			}
		}
	}
	args[2] = len(args) - 3

	args = append(args, &c.plan, c.ops[0].claim.lease.Milliseconds())
	for _, o := range c.ops {
		args = append(args, &o.claim.token)
	}
	if s.leastUptime > 0 {
		args = append(args, s.leastUptime, leastFence, s.runIDRead.Load() != time.Now().Unix())
	}
	c.cmd = redis.NewCmd(context.Background(), args...)
}

func (o *op) appendDetails(b []byte) []byte {
	b = append(redislayout.AppendModes(b, o.claim.nesting, o.claim.keys), ' ')
	b = append(strconv.AppendInt(b, o.ticket, 10), ' ')
	return strconv.AppendInt(b, o.patience, 10)
}

var errBadReply = errors.New("malformed reply from the lock script")

// numbers returns the reply as a list, even if it is only a fence.
func (c *call) numbers() ([]int64, error) {
	if _, list := c.cmd.Val().([]any); list {
		return c.cmd.Int64Slice()
	}
	fence, err := c.cmd.Int64()
	return []int64{fence}, err
}

// decode gives each op its result.
func (c *call) decode(s *server) error {
	reply, err := c.numbers()
	if err != nil {
		return err
	}
	if len(reply)%4 != 1 {
		return errBadReply
	}
	if s.leastUptime > 0 {
		s.slow.Store(false)
		if reply[0] > 0 {
			s.counter.Store(reply[0]) // of two flights, the lower may win, which only costs a write-back
		}
	}
	for _, o := range c.ops {
		o.status, o.fence = succeeded, reply[0]
	}
	for rest := reply[1:]; len(rest) > 0; rest = rest[4:] {
		if rest[0] == 0 {
			s.runID.Store(rest[1])
			s.runIDRead.Store(time.Now().Unix())
			continue
		}
		if rest[0] < 0 || rest[0] > int64(len(c.ops)) {
			return errBadReply
		}
		o := c.ops[rest[0]-1]
		o.status, o.holderLeft = status(rest[1]), time.Duration(rest[3])*time.Millisecond
		o.ticket = rest[2]
	}
	return nil
}
