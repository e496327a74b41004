package interp

import (
	"slices"
	"strings"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/model"
	"github.com/lockvet/lockvet/internal/observe"
	"github.com/lockvet/lockvet/internal/value"
)

// claimUse is what the paths of a run do with a key that SET NX has claimed.
type claimUse struct {
	releasedOnSuccess, keptOnSuccess bool
	// compared says that a release checks the owner, as only a lock's does.
	compared bool
}

// isLock tells a lock from a marker, a throttle or a cache fill.
func (a *acquisition) isLock() bool {
	return !a.handMade || a.isRetried() ||
		a.releasedOnSuccess && (!a.keptOnSuccess || a.compared || containsFold(a.keys[0].ID, "lock", "mutex") || soundsLikeAcquire(a.fn))
}

// noteFailing marks the claims on a path that has just found an error, since deleting a marker there makes it no lock.
func (r *run) noteFailing(s *state, cond *value.Value, holds bool) {
	if cond.Form == value.Not {
		cond, holds = cond.A, !holds
	}
	if cond.Kind != flow.Error || holds == (cond.Form == value.Equal && cond.B.Form == value.Nil) {
		return
	}
	for i := range s.holds {
		s.holds[i].failing = s.holds[i].handMade
	}
}

// redisNil is how go-redis says that SET NX did not set.
var redisNil = value.Term{Form: value.Box, Name: "github.com/redis/go-redis/internal/proto.RedisError"}

func (r *run) claim(s *state, c call, row *model.Row) []*state {
	ttl, takenErr := c.operand(row, row.TTL), r.Nil
	if row.Field != "" {
		options := ttl
		if mode := r.loadField(s, options, row.Field, flow.Text); mode.Form != value.Text || !strings.EqualFold(mode.Name, "nx") {
			r.command(s, c, row)
			return r.finish(s, c)
		}
		ttl = r.loadField(s, options, model.SetTTL, flow.Duration)
		if s.env.Get(r.Find(value.Term{Form: value.Field, Name: model.SetExpireAt, A: options})) != nil {
			ttl = r.unknown(c.site, nil)
		}
		term := redisNil
		term.A = r.Text("redis: nil")
		takenErr = r.Make(term)
		takenErr.Kind = flow.Error
	}
	a := r.acquisitionAt(s, c.site, r.lockOf(s, c, row))
	a.handMade, a.try, a.owner = true, true, c.operand(row, row.Value).Unbox()
	a.context = c.context()
	r.depend(r.List(a.id, ttl))
	r.noteNoExpiry(s, a, ttl)
	earlier := r.tryAgain(s, a)
	r.beforeTaking(s, a)
	broken := r.Make(value.Term{Form: value.Failure, N: r.here(c.site)})
	out := []*state{
		s,
		r.fail(s, c, earlier, attemptState{acquisition: a, err: r.Nil, cause: causeTaken}),
		r.fail(s, c, earlier, attemptState{acquisition: a, err: broken, cause: causeBroken}),
	}
	r.hold(s, a)
	for i, err := range []*value.Value{r.Nil, takenErr, broken} {
		out[i].result = r.Make(value.Term{Form: value.Reply, A: r.Bool(i == 0), B: err})
	}
	return out
}

func (r *run) noteNoExpiry(s *state, a *acquisition, ttl *value.Value) {
	known := r.duration(s, ttl)
	if !known.Is(value.Duration, value.Int) || known.N > 0 || r.root.fn.Has(flow.Test) || !r.first(seenKey{what: "expiry", a: a}) {
		return
	}
	r.atEnd(func() {
		t, depth := trailTo(a.site), a.depth
		for depth > 0 && slices.Contains(t[depth].args, ttl) {
			depth--
		}
		r.log.Claims = append(r.log.Claims, observe.Claim{Place: t.place(r.owned(t, depth)), Lock: r.describe(a, a.keys[0])})
	}, a)
}

func (r *run) reply(s *state, c call, command *value.Value) {
	r.shape(s, c, func(kind flow.Kind) *value.Value {
		switch {
		case command.Form != value.Reply:
			return nil
		case kind == flow.Error:
			return command.B
		case kind == flow.Bool:
			return command.A
		case command.A == r.True:
			return r.Text("OK")
		}
		return r.Text("")
	})
}

// command runs a Redis command that changes keys, which releases those that are locks.
func (r *run) command(s *state, c call, row *model.Row) {
	operand := c.operand(row, row.Key).Unbox()
	keys := r.elements(s, operand)
	if operand.Form != value.List {
		keys = []*value.Value{operand}
	}
	deletes, compares := row.Does == model.Delete, c.within.watch
	if row.Does == model.Script {
		deletes, compares = r.readScript(s, c, c.operand(row, row.Value))
	}
	onLock := false
	for _, key := range keys {
		lock := lockRef{id: r.text(s, key), distributed: true}
		concerns := func(a *acquisition) bool {
			mine, theirs := differing(a.id, lock.id)
			isOther := mine.Form == value.Param && theirs.Form == value.Param
			return a.id == lock.id || a.handMade && !isOther && (a.keys[0].ID != "" && a.keys[0].ID == lock.id.Template() || lock.id.Template() == "" && a.isPairedWith(c))
		}
		if !slices.ContainsFunc(r.acquired, concerns) {
			if deletes && c.within.goroutine == nil {
				r.noteDelete(lock.id)
			}
			continue
		}
		if onLock = true; !deletes {
			continue
		}
		if a := r.release(s, c, lock); a != nil && a.handMade {
			a.compared = a.compared || compares
			r.noteWeakRelease(s, c, a, compares)
		}
	}
	if !onLock {
		r.write(s, c, nil)
	}
}

func templateBit(template string) uint64 { return 1 << (flow.Hash(template) % 64) }

// noteDelete adds to the root's summary a key that it deletes, or something from which a callee makes one.
func (r *run) noteDelete(key *value.Value) {
	if template := key.Template(); template != "" {
		r.outcome.DeletesLike |= templateBit(template)
	}
	if key.Form != value.Text && key.Form != value.Part && (key.Template() == "" || slices.ContainsFunc(key.Pieces(), func(piece *value.Value) bool {
		return piece.Form == value.Param && isSmall(r.root.fn)
	})) {
		r.outcome.DeletesBy |= key.Params
	}
}

// mayDelete reports whether a callee may release a hand-made lock.
func (r *run) mayDelete(c call, fn *flow.Func, summary *Summary, a *acquisition) bool {
	if !a.handMade || summary.DeletesLike|summary.DeletesBy == 0 {
		return false
	}
	if soundsLikeRelease(fn) || a.keys[0].ID != "" && summary.DeletesLike&templateBit(a.keys[0].ID) != 0 {
		return true
	}
	return slices.ContainsFunc(argsIn(summary.DeletesBy, c.args), func(arg *value.Value) bool {
		arg = arg.Unbox()
		tail := arg.Pieces()[len(arg.Pieces())-1]
		return arg.Is(value.Alloc, value.List, value.Some) || r.Mentions(a.id, tail) ||
			tail.Form == value.Text && tail.Name != "" && strings.Contains(a.keys[0].ID, tail.Name)
	})
}

// readScript says whether a Lua script deletes a key, and whether it looks at the key first.
func (r *run) readScript(s *state, c call, script *value.Value) (deletes, compares bool) {
	if script != nil {
		script = r.only(s, script)
	}
	if !script.Is(value.Text) {
		// A goroutine's script is more likely to renew.
		return c.within.goroutine == nil, true
	}
	calls := func(commands ...string) bool {
		return slices.ContainsFunc(commands, func(name string) bool { return containsFold(script.Name, `"`+name+`"`, `'`+name+`'`) })
	}
	return calls("del", "unlink", "getdel", "delex"), calls("get", "mget", "hget", "delex")
}

func (r *run) noteWeakRelease(s *state, c call, a *acquisition, compares bool) {
	r.noteCancellable(c, a)
	weakness, at := observe.Unconditional, c.site
	if compares {
		weakness = observe.ConstantOwner
		if r.depend(a.owner); !r.setting(s, a.owner).IsConst() {
			return
		}
	}
	if r.root.fn.Has(flow.Test) || !r.first(seenKey{what: "release", a: a, at: r.along(at)}) {
		return
	}
	r.atEnd(func() {
		// An adapter that only forwards the command is right for its other callers.
		t, depth := trailTo(at), at.depth
		for depth > commonDepth(a.site, c.site) && (compares && slices.Contains(t[depth].args, a.owner) ||
			!compares && strings.HasPrefix(flow.Last(t[depth].fn.Name), "Del")) {
			depth--
		}
		r.log.Releases = append(r.log.Releases, observe.Release{Place: t.place(r.owned(t, depth)), Lock: r.describe(a, a.keys[0]), Weakness: weakness})
	}, a)
}
