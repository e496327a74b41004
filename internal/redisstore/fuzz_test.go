package redisstore

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"
)

// A reply is either refused, or gives each op the status that it lists for that op.
func FuzzReply(f *testing.F) {
	f.Add([]byte{9})
	f.Add([]byte{9, 2, 2, 4, 6})
	f.Add([]byte{9, 0, 8, 0, 0, 6, 2, 0, 0})
	f.Add([]byte{9, 1, 2})
	f.Fuzz(func(t *testing.T, data []byte) {
		var reply []any
		for n, size := binary.Varint(data); size > 0; n, size = binary.Varint(data) {
			reply, data = append(reply, n), data[size:]
		}
		c := call{ops: []*op{{}, {}}, cmd: redis.NewCmdResult(reply, nil)}
		if c.decode(&server{}) != nil {
			return
		}
		want := map[int64]status{}
		for report := range slices.Chunk(reply[1:], 4) {
			want[report[0].(int64)] = status(report[1].(int64))
		}
		for i, o := range c.ops {
			if o.status != want[int64(i+1)] || o.fence != reply[0] {
				t.Errorf("%v gives op %d status %d and fence %d", reply, i+1, o.status, o.fence)
			}
		}
	})
}

// Anybody can publish on a client's channel. Only a message that names a waiter may wake it.
func FuzzMessage(f *testing.F) {
	for _, message := range []string{"", "g7 lv1:c#1", "gx lv1:c#1", "ylv1:c#1", "clv1:c#1 fw 1:k", "clv1:c#2 fw 1:k", "c  "} {
		f.Add(message)
	}
	f.Fuzz(func(t *testing.T, message string) {
		mail, c, w := newMailroom(), &claim{}, newWaiter()
		mail.client = "c"
		mail.open(c, w, false)
		stray := mail.deliver(message)
		if len(w.wake) > 0 && !strings.Contains(message, c.token) {
			t.Errorf("%q woke the waiter", message)
		}
		if fence := c.offered.Load(); fence != 0 && !strings.HasSuffix(message, fmt.Sprintf("%d %s", max(fence, -fence), c.token)) {
			t.Errorf("%q offered fence %d", message, fence)
		}
		if stray != nil && (stray.token == c.token || len(stray.keys) == 0) {
			t.Errorf("%q would dequeue %q with keys %v", message, stray.token, stray.keys)
		}
	})
}
