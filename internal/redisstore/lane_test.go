package redisstore

import (
	"errors"
	"testing"
	"time"

	"github.com/lockvet/lockvet/internal/store"
)

// stuckLane returns a lane whose workers are all waiting for Redis.
func stuckLane(leastUptime int64) *lane {
	s := &server{leastUptime: leastUptime}
	s.lane = newLane(s, nil)
	s.lane.working = maxStalledFlights
	return s.lane
}

func (l *lane) sendKind(k kind, began time.Time) *op {
	o := &op{kind: k, claim: &claim{keys: make([]store.Key, 1)}, server: l.server, began: began}
	o.send()
	return o
}

func TestRenewalsLeaveFirst(t *testing.T) {
	l := stuckLane(0)
	for range 2 * maxBatchOps {
		l.sendKind(grab, time.Now())
		l.sendKind(release, time.Now())
	}
	renewal := l.sendKind(renew, time.Now())
	if batch := l.take(nil); len(batch) != maxBatchOps || batch[0] != renewal {
		t.Errorf("a batch of %d starts with %c", len(batch), batch[0].kind)
	}
}

func TestBacklogOfAStuckQuorumNodeIsBounded(t *testing.T) {
	l, began := stuckLane(1), time.Now()
	for range 2 * maxBacklog {
		if o := l.sendKind(withdraw, began); o.err != nil {
			t.Fatalf("a burst was refused: %v", o.err)
		}
	}
	if o := l.sendKind(withdraw, began.Add(2*maxBacklogAge)); !errors.Is(o.err, store.ErrUnavailable) {
		t.Errorf("got error %v", o.err)
	}
}

// Lua's unpack fails near 8,000 values, and the plan has a byte for the number of ops.
func TestBatchFitsTheScript(t *testing.T) {
	for _, size := range []int{1, store.MaxKeys} {
		l := stuckLane(0)
		for range 1000 {
			l.sendKind(release, time.Now()).claim.keys = make([]store.Key, size)
		}
		if n := len(l.take(nil)); n > 255 || n*size > 4000 {
			t.Errorf("a batch has %d ops of %d keys", n, size)
		}
	}
}
