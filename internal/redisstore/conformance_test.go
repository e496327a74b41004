package redisstore_test

import (
	"testing"
	"time"

	"github.com/lockvet/lockvet/internal/storetest"
	"github.com/lockvet/lockvet/internal/testserver"
)

func TestConformanceOnMiniredis(t *testing.T) {
	t.Parallel()
	store := storeOn(startMiniredis(t))
	store.CrowdLease = time.Minute
	storetest.Run(t, store)
}

func TestConformanceOnOneNode(t *testing.T) {
	t.Parallel()
	testserver.EachRedis(t, func(t *testing.T, build testserver.RedisBuild) {
		t.Parallel()
		storetest.Run(t, storeOn(build.Start(t).Client(t)))
	})
}

func TestConformanceUnderSentinel(t *testing.T) {
	t.Parallel()
	storetest.Run(t, storeOn(testserver.AnyRedis(t).StartSentinel(t).Client(t)))
}

func TestConformanceOnCluster(t *testing.T) {
	t.Parallel()
	testserver.EachRedis(t, func(t *testing.T, build testserver.RedisBuild) {
		t.Parallel()
		storetest.Run(t, storeOn(build.StartCluster(t).Client(t)))
	})
}

func TestConformanceOnAQuorum(t *testing.T) {
	t.Parallel()
	storetest.Run(t, quorumOn(clientsOf(t, startVoters(t))))
}
