package zookeeper

import (
	"slices"
	"testing"

	"github.com/lockvet/lockvet/internal/storetest"
	"github.com/lockvet/lockvet/internal/testserver"
	lockrt "github.com/lockvet/lockvet/runtime"
)

func TestConformance(t *testing.T) {
	t.Parallel()
	s := newSite(t, testserver.StartZooKeeper(t))
	t.Cleanup(func() {
		testserver.Await(t, "every queue to be removed", func() bool { return len(s.children(s.root)) == 0 })
	})
	storetest.Run(t, storetest.Store{
		NewClient: func(_ *testing.T, opts ...lockrt.Option) (*lockrt.Client, error) {
			return New(Config{Servers: []string{s.server.Addr}, Root: s.root}, opts...)
		},
		Waiting: func(_ *testing.T, key string) int {
			queue := s.queue(key)
			return len(slices.DeleteFunc(slices.Clone(queue), func(node string) bool { return len(blockers(queue, node)) == 0 }))
		},
	})
}
