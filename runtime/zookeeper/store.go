package zookeeper

import (
	"context"
	"crypto/rand"
	"errors"
	"path"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-zookeeper/zk"

	"github.com/lockvet/lockvet/internal/store"
)

const (
	// withdrawalWait is how long a cancelled acquire waits to see its nodes go.
	withdrawalWait = 100 * time.Millisecond
	// queueLinger spares a key in steady use the making of its queue for every lock.
	queueLinger = time.Second
)

type zkStore struct {
	*session
	root   string
	id     string
	claims atomic.Uint64
	// watched maps each node that a waiter here watches to an *atomic.Bool, which is set if a writer here releases it.
	watched sync.Map
}

func newStore(config Config) (*zkStore, error) {
	if err := config.complete(); err != nil {
		return nil, err
	}
	s, err := connect(config)
	if err != nil {
		return nil, err
	}
	return &zkStore{session: s, root: config.Root, id: rand.Text()[:13]}, nil
}

func (s *zkStore) Close() error {
	s.leave()
	return nil
}

func (s *zkStore) Acquire(ctx context.Context, req store.Request) (store.Hold, error) {
	ctx, cancel := req.Context(ctx)
	defer cancel()
	for {
		if err := s.awaitConnection(ctx); err != nil {
			return nil, err
		}
		c := s.newClaim(req)
		err := c.take(ctx)
		if err == nil {
			s.join()
			return c, nil
		}
		withdrawn := c.withdraw()
		if ctx.Err() != nil || errors.Is(err, errNoAnswer) {
			select {
			case <-withdrawn:
			case <-time.After(withdrawalWait):
			}
			return nil, err
		}
		failure := await(ctx, func() error { <-withdrawn; return nil })
		if !errors.Is(err, errStartAgain) {
			return nil, err
		}
		if failure != nil {
			return nil, failure
		}
	}
}

func (s *zkStore) newClaim(req store.Request) *claim {
	c := &claim{zkStore: s, req: req, id: s.id + strconv.FormatUint(s.claims.Add(1), 36)}
	for _, key := range req.Keys {
		c.queues = append(c.queues, s.root+"/"+queueName(key.Name))
	}
	return c
}

// makeQueue reports whether it was this call that made the queue, and the root if need be.
func (s *zkStore) makeQueue(queue string) (made bool, err error) {
	_, err = s.conn.CreateContainer(queue, nil, zk.FlagContainer, s.acl)
	if errors.Is(err, zk.ErrNoNode) {
		if err = s.makeNode(s.root); err == nil {
			return s.makeQueue(queue)
		}
	}
	return err == nil, ignore(err, zk.ErrNodeExists)
}

func (s *zkStore) makeNode(node string) error {
	_, err := s.conn.Create(node, nil, zk.FlagPersistent, s.acl)
	if errors.Is(err, zk.ErrNoNode) {
		if err = s.makeNode(path.Dir(node)); err == nil {
			return s.makeNode(node)
		}
	}
	return ignore(err, zk.ErrNodeExists)
}

// dropLater removes a queue if it is empty in a while. The servers remove empty ones
// too, but by default only 10,000 a minute, which keys such as order ids outrun.
func (s *zkStore) dropLater(queue string) {
	time.AfterFunc(queueLinger, func() {
		if s.life.Err() == nil {
			_ = s.conn.Delete(queue, anyVersion) // one that is in use is left to the servers
		}
	})
}

func ignore(err, harmless error) error {
	if errors.Is(err, harmless) {
		return nil
	}
	return err
}
