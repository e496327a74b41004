package redisstore

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/lockvet/lockvet/internal/store"
)

const (
	maxAckWait      = time.Second
	recountInterval = time.Second
)

var errReplica = errors.New("the node is a replica, and locks need the primary")

// A replicaPolicy says how many replicas must acknowledge a grant.
type replicaPolicy struct {
	fixed int // negative: the most ever seen, since a primary that is cut off sees none

	mu sync.Mutex // guards seen, and each lane's replicaCount
	// seen is keyed by replication id, which a promoted replica inherits from its primary.
	seen map[string]int
}

// A replicaCount is the most replicas seen at one address.
type replicaCount struct {
	most    int
	counted time.Time
}

// A replicaCheck is the commands that follow the script calls of a batch with a grant.
// The zero value checks nothing.
type replicaCheck struct {
	lane   *lane
	needed int
	wait   *redis.IntCmd
	info   *redis.StringCmd
}

func (l *lane) newReplicaCheck() replicaCheck {
	ctx, policy := context.Background(), &l.server.replicas
	check := replicaCheck{lane: l, needed: policy.fixed}
	if policy.fixed < 0 {
		policy.mu.Lock()
		count := l.replicas
		policy.mu.Unlock()
		check.needed = count.most
		if count.counted.IsZero() || time.Since(count.counted) > recountInterval {
			check.info = redis.NewStringCmd(ctx, "info", "replication")
		}
	}
	if check.needed > 0 {
		patience := maxAckWait
		if read := l.rdb.Options().ReadTimeout; read > 0 {
			patience = min(patience, read/2)
		}
		// To WAIT, zero means for ever.
		check.wait = redis.NewIntCmd(ctx, "wait", check.needed, max(patience.Milliseconds(), 1))
	}
	return check
}

func (c *replicaCheck) queue(ctx context.Context, pipe redis.Pipeliner) {
	if c.wait != nil {
		_ = pipe.Process(ctx, c.wait)
	}
	if c.info != nil {
		_ = pipe.Process(ctx, c.info)
	}
}

// result reports whether the batch's grants must be sent again because there are more
// replicas than were waited for, or else why they do not count, if they do not.
func (c *replicaCheck) result() (recount bool, err error) {
	if c.info != nil {
		most, err := c.lane.countReplicas(c.info)
		if err != nil {
			return false, err
		}
		if most > c.needed {
			return true, nil
		}
	}
	if c.wait == nil {
		return false, nil
	}
	acknowledged, err := c.wait.Result()
	if err == nil && acknowledged < int64(c.needed) {
		err = fmt.Errorf("%w: %d of %d; if a replica is gone for good, set WithReplicas", store.ErrNotReplicated, acknowledged, c.needed)
	}
	return false, err
}

// countReplicas takes in the answer to INFO, and returns the most replicas seen so far.
func (l *lane) countReplicas(cmd *redis.StringCmd) (int, error) {
	info, err := cmd.Result()
	// miniredis has no replicas, and says so in its own way.
	if err != nil && !strings.Contains(err.Error(), "section (replication) is not supported") {
		return 0, fmt.Errorf("cannot count replicas (allow INFO, or set WithReplicas): %w", err)
	}
	online := 0
	var id, formerID string
	for line := range strings.Lines(info) {
		switch field, value, _ := strings.Cut(strings.TrimSpace(line), ":"); {
		case field == "role" && value != "master":
			return 0, errReplica
		case field == "master_replid":
			id = value
		case field == "master_replid2":
			formerID = value
		case strings.HasPrefix(field, "slave") && strings.Contains(value, "state=online"):
			online++
		}
	}

	policy := &l.server.replicas
	policy.mu.Lock()
	defer policy.mu.Unlock()
	most := max(online, l.replicas.most, policy.seen[id], policy.seen[formerID])
	l.replicas = replicaCount{most, time.Now()}
	if policy.seen == nil {
		policy.seen = map[string]int{}
	}
	policy.seen[id] = most
	return most, nil
}
