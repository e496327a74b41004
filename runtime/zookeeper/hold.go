package zookeeper

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-zookeeper/zk"

	"github.com/lockvet/lockvet/internal/store"
)

var errNodeGone = fmt.Errorf("%w: its ZooKeeper session expired, or its node was deleted", store.ErrLost)

// Fence is the zxid that created the node. Writers get a key in the order of their nodes.
func (c *claim) Fence(i int) int64 { return c.nodes[i].zxid }

func (c *claim) Expiry() time.Time { return c.expiry }

func (c *claim) Renew() (time.Time, error) { return c.confirm(c.life) }

// confirm checks the nodes in a transaction, because a follower that is cut off from the
// leader still answers reads.
func (c *claim) confirm(ctx context.Context) (expiry time.Time, err error) {
	var sent time.Time
	checks := c.checks()
	err = retry(ctx, func() error {
		sent = time.Now()
		_, err := c.conn.Multi(checks...)
		return err
	})
	switch {
	case errors.Is(err, zk.ErrNoNode):
		return time.Time{}, errNodeGone
	case err != nil:
		return time.Time{}, err
	}
	return c.expiryFrom(sent, sent), nil
}

// checks returns operations for zk.Conn.Multi that fail if one of the nodes is gone.
func (c *claim) checks() (ops []any) {
	for _, n := range c.nodes {
		ops = append(ops, &zk.CheckVersionRequest{Path: n.path, Version: anyVersion})
	}
	return ops
}

func (c *claim) expiryFrom(granted, confirmed time.Time) time.Time {
	return granted.Add(min(c.req.Lease, c.validity()-granted.Sub(confirmed)))
}

func (c *claim) Release() error {
	defer c.leave()
	for i, n := range c.nodes {
		if released, ok := c.watched.Load(n.path); ok && !c.req.Keys[i].Read {
			released.(*atomic.Bool).Store(true)
		}
	}
	err := await(c.life, c.clear)
	if errors.Is(err, zk.ErrNoNode) {
		return errNodeGone
	}
	return err
}

// withdraw clears the claim in the background, and closes the channel when it has.
func (c *claim) withdraw() <-chan struct{} {
	done := make(chan struct{})
	go func() {
		defer close(done)
		c.writes.Wait()
		_ = c.clear() // it does not matter whether the nodes were still there
	}()
	return done
}

// clear removes the claim's nodes, and keeps trying for as long as the session lives,
// since they would too. It returns zk.ErrNoNode if one was certainly gone already.
func (c *claim) clear() error {
	for _, queue := range c.made {
		defer c.dropLater(queue)
	}
	var first error
	if !c.unsure {
		if first = c.remove(c.nodes); first == nil {
			return nil
		}
	}
	err := c.sweep()
	for isDisconnect(err) && pause(c.life, reconnectPause) {
		err = c.sweep()
	}
	if errors.Is(first, zk.ErrNoNode) {
		return first
	}
	return err
}

// remove deletes all of nodes or none.
func (c *claim) remove(nodes []node) error {
	switch len(nodes) {
	case 0:
		return nil
	case 1:
		return c.conn.Delete(nodes[0].path, anyVersion)
	}
	var ops []any
	for _, n := range nodes {
		ops = append(ops, &zk.DeleteRequest{Path: n.path, Version: anyVersion})
	}
	_, err := c.conn.Multi(ops...)
	return err
}

// sweep finds the claim's nodes by their id, for a lost reply took their names with it.
func (c *claim) sweep() error {
	// The server may be a new one, which has not yet seen the write.
	if _, err := c.conn.Sync(c.root); err != nil {
		return err
	}
	for i, queue := range c.queues {
		nodes, _, err := c.conn.Children(queue)
		for _, name := range nodes {
			if strings.HasPrefix(name, nodePrefix(c.id, c.req.Keys[i].Read)) {
				err = c.conn.Delete(queue+"/"+name, anyVersion)
			}
		}
		if err := ignore(err, zk.ErrNoNode); err != nil {
			return err
		}
	}
	return nil
}
