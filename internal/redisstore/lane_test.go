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
