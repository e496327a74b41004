package zookeeper

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-zookeeper/zk"

	"github.com/lockvet/lockvet/internal/store"
)

const anyVersion = -1

// errStartAgain means that a claim must be withdrawn, and a new one may succeed.
var errStartAgain = errors.New("start again")

// A claim is one attempt at a request, and then its hold. It joins all of its queues
// at once. If it has to wait in one, it leaves those after it, so that it only ever
// waits while holding keys that come earlier in the order.
type claim struct {
	*zkStore
	req    store.Request
	id     string
	queues []string

	nodes     []node    // in the first len(nodes) queues
	confirmed time.Time // when a write was sent that showed the session alive
	expiry    time.Time
	unsure    bool // a write has failed, so there may be more nodes than these

	writes sync.WaitGroup // a write may outlast the wait for it
	made   []string       // queues that are this claim's to remove; a write may add to it
}

type node struct {
	path  string
	zxid  int64
	alone bool // its queue was empty
}

func (c *claim) take(ctx context.Context) error {
	if c.req.Fixed && c.req.Lease > c.validity() {
		return store.Invalidf("a fixed lease of %v is longer than %v, half the ZooKeeper session timeout", c.req.Lease, c.validity())
	}
	for i := range c.queues {
		if i == len(c.nodes) {
			if err := c.enqueue(ctx); err != nil {
				return err
			}
		}
		if !c.nodes[i].alone {
			if err := c.awaitTurn(ctx, i); err != nil {
				return err
			}
		}
	}
	// After a short wait, the write that joined the queue still vouches for the session.
	c.expiry = c.expiryFrom(time.Now(), c.confirmed)
	if age := time.Since(c.confirmed); age < c.validity()/10 && (!c.req.Fixed || age+c.req.Lease <= c.validity()) {
		return nil
	}
	var err error
	if c.expiry, err = c.confirm(ctx); errors.Is(err, store.ErrLost) {
		return errStartAgain
	}
	return err
}

// enqueue joins, in one transaction, the queues that the claim is not in. Writing to
// each queue's own node returns its length and the transaction's zxid.
func (c *claim) enqueue(ctx context.Context) error {
	first := len(c.nodes)
	ops := c.checks()
	for i, queue := range c.queues[first:] {
		ops = append(ops,
			&zk.CreateRequest{Path: queue + "/" + nodePrefix(c.id, c.req.Keys[first+i].Read), Acl: c.acl, Flags: zk.FlagEphemeralSequential},
			&zk.SetDataRequest{Path: queue, Version: anyVersion})
	}
	var results []zk.MultiResponse
	sent := time.Now()
	err := c.write(ctx, func() (err error) {
		for {
			if results, err = c.conn.Multi(ops...); !errors.Is(err, zk.ErrNoNode) {
				return err
			}
			failed := slices.IndexFunc(results, func(r zk.MultiResponse) bool { return r.Error != nil })
			if failed < first {
				return errStartAgain
			}
			if err := c.makeQueues(c.queues[first+(failed-first)/2:]); err != nil {
				return err
			}
		}
	})
	if err != nil {
		return err
	}
	c.confirmed = sent
	for pair := range slices.Chunk(results[first:], 2) {
		created, queue := pair[0].String, pair[1].Stat
		c.nodes = append(c.nodes, node{path: created, zxid: queue.Mzxid, alone: queue.NumChildren == 1})
		if _, ok := sequenceOf(created); !ok {
			c.made = append(c.made, path.Dir(created))
			err = store.Unavailable(fmt.Errorf("%s has run out of sequence numbers, and starts anew once it is empty", path.Dir(created)))
		}
	}
	return err
}

func (c *claim) makeQueues(queues []string) error {
	for _, queue := range queues {
		made, err := c.makeQueue(queue)
		if made || err != nil { // a failed request may have run
			c.made = append(c.made, queue)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// write runs a request that is not safe to repeat.
func (c *claim) write(ctx context.Context, request func() error) error {
	c.writes.Add(1)
	err := await(ctx, func() error {
		defer c.writes.Done()
		return request()
	})
	c.unsure = c.unsure || err != nil
	if isDisconnect(err) && ctx.Err() == nil {
		return errStartAgain
	}
	return err
}

// awaitTurn returns when nothing is ahead of the claim in its i'th queue.
func (c *claim) awaitTurn(ctx context.Context, i int) error {
	var yield <-chan struct{}
	for waited := false; ; waited = true {
		ahead, err := c.ahead(ctx, i)
		switch {
		case err != nil || len(ahead) == 0:
			return err
		case c.req.Try:
			return store.ErrTaken
		case !waited:
			var stop context.CancelFunc
			if yield, stop, err = c.settleIn(ctx, i, ahead); err != nil {
				return err
			}
			defer stop()
		}
		if first, err := c.outwait(ctx, i, ahead, yield); first || err != nil {
			return err
		}
	}
}

// outwait waits for the nearest node ahead to change or go, and reports whether the claim is then certainly first.
func (c *claim) outwait(ctx context.Context, i int, ahead []string, yield <-chan struct{}) (first bool, err error) {
	nearest := c.queues[i] + "/" + ahead[0]
	released, _ := c.watched.LoadOrStore(nearest, new(atomic.Bool))
	defer c.watched.Delete(nearest)
	gone, _, err := c.watch(ctx, nearest)
	if err != nil {
		return false, ignore(err, zk.ErrNoNode)
	}
	select {
	case event := <-gone:
		// Nobody can have joined ahead of the claim, and nobody was ahead of a writer that had the key.
		return event.Type == zk.EventNodeDeleted && (len(ahead) == 1 || released.(*atomic.Bool).Load()), nil
	case <-yield:
		return false, errStartAgain
	case <-ctx.Done():
		return false, context.Cause(ctx)
	}
}

func (c *claim) ahead(ctx context.Context, i int) ([]string, error) {
	var queue []string
	own := path.Base(c.nodes[i].path)
	err := retry(ctx, func() (err error) {
		queue, _, err = c.conn.Children(c.queues[i])
		return ignore(err, zk.ErrNoNode)
	})
	if err != nil {
		return nil, err
	}
	if !slices.Contains(queue, own) {
		return nil, errStartAgain // the session has expired
	}
	return blockers(queue, own), nil
}

// watch returns a channel that is closed when node changes or goes, or the session expires.
func (c *claim) watch(ctx context.Context, node string) (changed <-chan zk.Event, version int32, err error) {
	var events <-chan zk.Event
	var stat *zk.Stat
	if err := retry(ctx, func() (err error) {
		_, stat, events, err = c.conn.GetW(node)
		return err
	}); err != nil {
		return nil, 0, err
	}
	return events, stat.Version, nil
}

// settleIn prepares to wait in the i'th queue, and returns a channel that says when to
// give up the earlier keys. A caller that is out of order may hold what those ahead of
// it wait for, so it asks them to yield by writing to their nodes. Holders take no notice.
func (c *claim) settleIn(ctx context.Context, i int, ahead []string) (yield <-chan struct{}, stop context.CancelFunc, err error) {
	if later := c.nodes[i+1:]; len(later) > 0 {
		if err := c.write(ctx, func() error { return c.remove(later) }); errors.Is(err, zk.ErrNoNode) {
			return nil, nil, errStartAgain
		} else if err != nil {
			return nil, nil, err
		}
		c.nodes = c.nodes[: i+1 : i+1]
	}
	if c.req.Nesting == store.OutOfOrder {
		for _, other := range ahead {
			if err := retry(ctx, func() error {
				_, err := c.conn.Set(c.queues[i]+"/"+other, nil, anyVersion)
				return ignore(err, zk.ErrNoNode)
			}); err != nil {
				return nil, nil, err
			}
		}
	}
	return c.watchHeld(ctx, c.nodes[:i])
}

func (c *claim) watchHeld(ctx context.Context, held []node) (yield <-chan struct{}, stop context.CancelFunc, err error) {
	watching, stop := context.WithCancel(context.Background())
	for _, n := range held {
		changed, version, err := c.watch(ctx, n.path)
		if errors.Is(err, zk.ErrNoNode) || version > 0 {
			err = errStartAgain
		}
		if err != nil {
			stop()
			return nil, nil, err
		}
		go func() {
			select {
			case <-changed:
				stop()
			case <-watching.Done():
			}
		}()
	}
	return watching.Done(), stop, nil
}
