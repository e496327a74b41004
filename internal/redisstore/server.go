package redisstore

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/lockvet/lockvet/internal/store"
)

// A server is one Redis as a client sees it: a node, a Sentinel's primary or a Cluster.
type server struct {
	lane     *lane   // nil for a Cluster
	router   *router // nil unless a Cluster
	mail     *mailroom
	replicas replicaPolicy

	// These are for the nodes of a quorum.
	leastUptime int64        // seconds that it must have run to vote; 0 outside a quorum
	counter     atomic.Int64 // its fence counter is known to have reached this
	runID       atomic.Int64 // identifies the process, whatever its address
	runIDRead   atomic.Int64 // when it last gave that, in Unix seconds
	slow        atomic.Bool  // it has missed a timeout and not answered since

	outstanding atomic.Int64  // ops sent and not finished
	drained     chan struct{} // signalled when none is left

	life context.Context // ends at close
	end  context.CancelFunc
}

func newServer(rdb redis.UniversalClient, mail *mailroom, replicas int) (*server, error) {
	s := &server{mail: mail, drained: make(chan struct{}, 1)}
	s.life, s.end = context.WithCancel(context.Background())
	s.replicas.fixed = replicas
	switch rdb := rdb.(type) {
	case *redis.Client:
		if rdb != nil {
			s.lane = newLane(s, rdb)
			return s, nil
		}
	case *redis.ClusterClient:
		if rdb != nil {
			if opt := rdb.Options(); opt.ReadOnly || opt.RouteByLatency || opt.RouteRandomly {
				return nil, store.Invalidf("the Redis client reads from replicas; give locks a client without ReadOnly, RouteByLatency and RouteRandomly")
			}
			s.router = &router{server: s, cluster: rdb}
			return s, nil
		}
	case *redis.Ring:
		return nil, store.Invalidf("a Ring moves keys when a shard is down, which would make two holders; use one node, Sentinel or Cluster")
	case nil:
	default:
		return nil, store.Invalidf("a %T hides which connection a command takes; pass the *redis.Client or *redis.ClusterClient itself", rdb)
	}
	return nil, store.Invalidf("nil Redis client")
}

func (s *server) route(o *op) {
	if s.router != nil {
		s.router.route(o)
	} else {
		s.lane.add(o)
	}
}

// close ends the subscriptions and gives clean-ups until deadline to get through,
// since the Redis client is likely to be closed next. Ops can still be sent afterwards.
func (s *server) close(deadline time.Time) {
	s.end()
	timeout := time.After(time.Until(deadline))
	for s.outstanding.Load() > 0 {
		select {
		case <-s.drained:
		case <-timeout:
			return
		}
	}
}
