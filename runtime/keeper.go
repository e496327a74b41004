package runtime

import (
	"container/heap"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/lockvet/lockvet/internal/store"
)

// A keeper looks after all of a client's grants with one timer: it renews them,
// declares them lost at their deadline, and frees those that nobody released.
type keeper struct {
	store    store.Store
	prefix   string
	closing  chan struct{}
	acquires sync.WaitGroup // calls that are in the store; added to under mu while not closed

	mu       sync.Mutex // guards the rest, and the changing parts of every grant and lease
	closed   bool
	schedule schedule
	timer    *time.Timer
	armedFor time.Time // zero if the timer is not running
	losses   []*Lease  // whose watchers are yet to be told
}

// A grant is one hold in the store. Re-entry makes several leases share it.
type grant struct {
	hold  store.Hold
	keys  []store.Key // without the prefix
	lease time.Duration

	leases     []*Lease
	firstLease [1]*Lease // saves most grants an allocation
	expiry     time.Time // when somebody else may have the keys
	deadline   time.Time // when the holder is told so
	due        time.Time // when the keeper next looks
	index      int       // in the schedule; negative once the hold is being released
	renews     bool
	abandoned  bool // to be freed at its expiry and no sooner
	lost       bool
	failure    error // of the last renewal
}

// unlock unlocks mu, and then reports the losses that were found under it.
func (k *keeper) unlock() {
	losses := k.losses
	k.losses = nil
	k.mu.Unlock()
	for _, lease := range losses {
		lease.relay.end(lease.ended)
	}
}

func (k *keeper) close() error {
	k.mu.Lock()
	if k.closed {
		k.unlock()
		return ErrClosed
	}
	k.closed = true
	close(k.closing)
	k.unlock()
	k.acquires.Wait()
	return k.store.Close()
}

// start makes lease live. Its hold is nil if it only re-enters.
func (k *keeper) start(lease *Lease, r *relay, hold store.Hold, keys []store.Key, s *settings) error {
	var g *grant
	if hold != nil {
		g = &lease.own
		*g = grant{hold: hold, keys: keys, lease: s.lease, renews: !s.fixed}
		g.leases = g.firstLease[:0]
	}
	now := time.Now()
	k.mu.Lock()
	defer k.unlock()
	if g != nil {
		g.shareLocked(lease)
		g.extendLocked(hold.Expiry(), now)
		heap.Push(&k.schedule, g)
		k.armLocked()
	}
	if err := lease.errLocked(); err != nil {
		return err
	}
	lease.relay = r
	return nil
}

func (g *grant) shareLocked(lease *Lease) {
	g.leases = append(g.leases, lease)
	lease.grants = append(lease.grants, g)
}

// extendLocked sets the times that follow from a new expiry.
func (g *grant) extendLocked(expiry, now time.Time) {
	left := expiry.Sub(now)
	// The margin covers a store's clock that runs fast and a timer that fires late.
	g.expiry, g.deadline = expiry, expiry.Add(-left/20-10*time.Millisecond)
	if left < g.lease/4 {
		g.due = now.Add(left / 10) // a short reservation has little time to spare
	} else {
		g.due = now.Add(max(left-g.lease*2/3, left/4))
	}
}

// leaveLocked takes lease off g, and reports whether the caller must now release g's hold.
func (k *keeper) leaveLocked(g *grant, lease *Lease) bool {
	g.leases = slices.DeleteFunc(g.leases, func(l *Lease) bool { return l == lease })
	if len(g.leases) > 0 || g.abandoned || g.index < 0 {
		return false
	}
	heap.Remove(&k.schedule, g.index)
	return true
}

func (k *keeper) expireLocked(g *grant) {
	if g.failure != nil {
		k.loseLocked(g, fmt.Errorf("%w: it expired while renewal was failing (%s)", ErrLost, g.failure.Error()))
	} else {
		k.loseLocked(g, fmt.Errorf("%w: it expired", ErrLost))
	}
}

func (k *keeper) loseLocked(g *grant, cause error) {
	g.lost = true
	for _, lease := range g.leases {
		if lease.endLocked(withKeys(cause, g.keys)) && lease.relay != nil {
			k.losses = append(k.losses, lease)
		}
	}
}

// armLocked makes sure that the timer fires no later than the first grant is due.
// It leaves an early timer alone, so that most acquires and releases never touch it.
func (k *keeper) armLocked() {
	if len(k.schedule) == 0 {
		return
	}
	due := k.schedule[0].due
	if !k.armedFor.IsZero() && !due.Before(k.armedFor) {
		return
	}
	k.armedFor = due
	if k.timer == nil {
		k.timer = time.AfterFunc(time.Until(due), k.tick)
	} else {
		k.timer.Reset(time.Until(due))
	}
}

func (k *keeper) tick() {
	k.mu.Lock()
	defer k.unlock()
	k.armedFor = time.Time{}
	now := time.Now()
	for len(k.schedule) > 0 {
		g := k.schedule[0]
		renewable := g.renews && !g.lost && !k.closed
		// A renewal that is nearly due goes now, to share a round trip with this one.
		early := renewable && g.due.Before(g.deadline) && g.due.Sub(now) < g.lease/100
		if g.due.After(now) && !early {
			break
		}
		if !g.lost && !now.Before(g.deadline) {
			k.expireLocked(g)
		}
		switch {
		case !now.Before(g.expiry):
			heap.Pop(&k.schedule)
			// Nobody is left to hear of a failure, and the keys have expired in any case.
			go func() { _ = g.hold.Release() }()
		case g.lost:
			k.rescheduleLocked(g, g.expiry)
		default:
			k.rescheduleLocked(g, g.deadline)
			if renewable {
				go k.renew(g)
			}
		}
	}
	k.armLocked()
}

func (k *keeper) rescheduleLocked(g *grant, due time.Time) {
	if g.due = due; !g.lost && due.After(g.deadline) {
		g.due = g.deadline
	}
	heap.Fix(&k.schedule, g.index)
}

func (k *keeper) renew(g *grant) {
	expiry, err := g.hold.Renew()
	k.mu.Lock()
	if g.index < 0 || g.lost {
		k.unlock()
		return
	}
	switch now := time.Now(); {
	case !now.Before(g.deadline):
		k.expireLocked(g)
	case err == nil:
		g.failure = nil
		g.extendLocked(expiry, now)
		k.rescheduleLocked(g, g.due)
	case errors.Is(err, ErrLost):
		k.loseLocked(g, err)
	default:
		g.failure = err
		k.rescheduleLocked(g, now.Add(min(g.lease/30, max(g.deadline.Sub(now)/4, 10*time.Millisecond))))
	}
	k.armLocked()
	var relays []*relay
	for _, lease := range g.leases {
		if lease.relay != nil {
			relays = append(relays, lease.relay)
		}
	}
	k.unlock()
	for _, r := range relays {
		r.renewed(err)
	}
}

// A schedule is a heap of grants, the soonest due first.
type schedule []*grant

func (s schedule) Len() int           { return len(s) }
func (s schedule) Less(i, j int) bool { return s[i].due.Before(s[j].due) }

func (s schedule) Swap(i, j int) {
	s[i], s[j] = s[j], s[i]
	s[i].index, s[j].index = i, j
}

func (s *schedule) Push(x any) {
	g := x.(*grant)
	g.index = len(*s)
	*s = append(*s, g)
}

func (s *schedule) Pop() any {
	last := len(*s) - 1
	g := (*s)[last]
	(*s)[last], g.index = nil, -1
	*s = (*s)[:last]
	return g
}
