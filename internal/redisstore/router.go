package redisstore

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/lockvet/lockvet/internal/store"
)

const (
	maxConnectionRetries = 3
	firstRetryPause      = 2 * time.Millisecond
	maxRetryPause        = 200 * time.Millisecond
)

// A router sends each op to the lane of its slot's primary. The Cluster client cannot
// do that for us, because its pipelines send WAIT to a node of their own choosing.
type router struct {
	server  *server
	cluster *redis.ClusterClient
	mapped  atomic.Bool // the Cluster client knows the slots, so asking it does not block

	mu    sync.Mutex
	lanes map[string]*lane // by address
}

func (r *router) route(o *op) {
	if r.mapped.Load() {
		r.dispatch(o)
	} else {
		go r.dispatch(o)
	}
}

func (r *router) dispatch(o *op) {
	node, err := r.cluster.MasterForKey(context.Background(), o.claim.keys[0].Name)
	if err != nil {
		o.err = store.Unavailable(err)
		o.finish()
		return
	}
	r.mapped.Store(true)

	addr := node.Options().Addr
	r.mu.Lock()
	l := r.lanes[addr]
	if l == nil || l.rdb != node {
		if r.lanes == nil {
			r.lanes = map[string]*lane{}
		}
		l = newLane(r.server, node)
		r.lanes[addr] = l
	}
	r.mu.Unlock()
	l.add(o)
}

// retry sends o again later if the Cluster may have changed under it, and reports whether
// it will. An ASK is not followed: a call always has a helper key that does not exist,
// so both nodes refuse it until the slot has moved.
func (r *router) retry(o *op, cause error) bool {
	wasRefused := isRefusal(cause)
	if wasRefused && !passing(cause) && !redis.HasErrorPrefix(cause, "UNBLOCKED") {
		return false
	}
	r.cluster.ReloadState(context.Background())
	pause := min(firstRetryPause<<min(o.retries, 10), maxRetryPause)
	if o.superseded() || time.Since(o.began)+pause > store.CallTimeout || !wasRefused && o.retries >= maxConnectionRetries {
		return false
	}
	o.retries++
	time.AfterFunc(pause, func() { r.dispatch(o) })
	return true
}
