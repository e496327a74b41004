package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/redis/go-redis/v9"

	"github.com/lockvet/lockvet/internal/storetest"
	lockrt "github.com/lockvet/lockvet/runtime"
)

// onMiniredis returns a scene, its server, and a client with the default options and opts.
func onMiniredis(t *testing.T, opts ...lockrt.Option) (*storetest.Scene, *miniredis.Miniredis, *lockrt.Client) {
	server := miniredis.RunT(t)
	rdb := redis.NewClient(&redis.Options{Addr: server.Addr()})
	s := storetest.NewScene(t, storetest.Store{})
	client, err := lockrt.New(rdb, opts...)
	s.Want(err, nil)
	t.Cleanup(func() {
		_ = client.Close() // the test may have closed it
		s.Want(rdb.Close(), nil)
	})
	return s, server, client
}

func wantMention(t *testing.T, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(fmt.Sprint(err), word) {
			t.Errorf("error %q does not mention %q", err, word)
		}
	}
}

func TestNewRefusesUnsafeClients(t *testing.T) {
	node := redis.NewClient(&redis.Options{Addr: miniredis.RunT(t).Addr()})
	pipeliner, err := node.AutoPipeline()
	if err != nil {
		t.Fatal(err)
	}
	open := []redis.UniversalClient{
		redis.NewRing(&redis.RingOptions{}),
		redis.NewClusterClient(&redis.ClusterOptions{ReadOnly: true}),
		redis.NewClusterClient(&redis.ClusterOptions{RouteByLatency: true}),
		redis.NewClusterClient(&redis.ClusterOptions{RouteRandomly: true}),
		pipeliner,
	}
	for _, rdb := range append(open, nil, (*redis.Client)(nil), (*redis.ClusterClient)(nil)) {
		if _, err := lockrt.New(rdb); !errors.Is(err, lockrt.ErrInvalid) {
			t.Errorf("New(%T) = %v, want ErrInvalid", rdb, err)
		}
	}
	for _, rdb := range append(open, node) {
		if err := rdb.Close(); err != nil {
			t.Error(err)
		}
	}
}

func TestBadOptionsAreRefused(t *testing.T) {
	s, server, client := onMiniredis(t)
	rdb := redis.NewClient(&redis.Options{Addr: server.Addr()})
	defer func() { s.Want(rdb.Close(), nil) }()
	for _, opt := range []lockrt.Option{
		nil,
		lockrt.WithLease(0), lockrt.WithLease(30), lockrt.WithLease(-time.Second), lockrt.WithFixedLease(48 * time.Hour),
		lockrt.WithMaxWait(0), lockrt.WithMaxKeys(0), lockrt.WithMaxKeys(251), lockrt.WithReplicas(-1),
		lockrt.WithNodeTimeout(0), lockrt.WithOrder(lockrt.Class{Name: "a"}, lockrt.Class{Name: "a"}),
	} {
		_, err := lockrt.New(rdb, opt)
		s.Want(err, lockrt.ErrInvalid)
		_, err = client.With(opt).With(lockrt.WithMaxKeys(2)).Lock(s.Ctx, "k")
		s.Want(err, lockrt.ErrInvalid)
	}
	for _, opt := range []lockrt.Option{lockrt.WithPrefix("p"), lockrt.WithReplicas(1), lockrt.WithOrder(), lockrt.WithNodeTimeout(time.Second)} {
		_, err := client.With(opt).Lock(s.Ctx, "k")
		s.Want(err, lockrt.ErrInvalid)
	}
	if n := server.CommandCount(); n != 0 {
		t.Errorf("Redis saw %d commands", n)
	}
}

func TestBadCallsTouchNothing(t *testing.T) {
	s, server, client := onMiniredis(t)
	cancelled, cancel := context.WithCancel(s.Ctx)
	cancel()
	var noContext context.Context
	var noClient *lockrt.Client
	var noLease *lockrt.Lease
	errOf := func(_ *lockrt.Lease, err error) error { return err }

	s.Want(errOf(client.MultiLock(s.Ctx)), lockrt.ErrInvalid)
	s.Want(errOf(client.LockSet(s.Ctx, lockrt.KeySet{})), lockrt.ErrInvalid)
	s.Want(errOf(client.TryLock(s.Ctx, "")), lockrt.ErrInvalid)
	s.Want(errOf(client.RLock(s.Ctx, "")), lockrt.ErrInvalid)
	s.Want(errOf(client.MultiLock(s.Ctx, "a", "")), lockrt.ErrInvalid)
	s.Want(errOf(client.Lock(noContext, "a")), lockrt.ErrInvalid)
	s.Want(errOf(noClient.Lock(s.Ctx, "a")), lockrt.ErrInvalid)
	s.Want(errOf(noClient.With().Lock(s.Ctx, "a")), lockrt.ErrInvalid)
	s.Want(errOf(new(lockrt.Client).Lock(s.Ctx, "a")), lockrt.ErrInvalid)
	s.Want(noClient.Close(), lockrt.ErrInvalid)
	s.Want(client.Do(s.Ctx, []string{"a"}, nil), lockrt.ErrInvalid)
	s.Want(noLease.Release(s.Ctx), lockrt.ErrInvalid)
	s.Want(errOf(client.Lock(cancelled, "a")), context.Canceled)

	s.Want(client.Close(), nil)
	s.Want(client.With().Close(), lockrt.ErrClosed)
	s.Want(errOf(client.Lock(s.Ctx, "a")), lockrt.ErrClosed)
	if n := server.CommandCount(); n != 0 {
		t.Errorf("Redis saw %d commands", n)
	}
}

func TestKeysSortByClassThenBytes(t *testing.T) {
	s, _, client := onMiniredis(t, lockrt.WithMaxKeys(7))
	lease := s.Held(client.MultiLock(s.Ctx, "b", "coupon:1", "stock:9", "a", "sku:1", "wallet:1", "stock:10", "a"))
	want := []string{"wallet:1", "sku:1", "stock:10", "stock:9", "coupon:1", "a", "b"}
	if got := lease.Keys().Write; !slices.Equal(got, want) {
		t.Errorf("keys are %q, want %q", got, want)
	}
}

func TestOwnOrderAndPrefix(t *testing.T) {
	s, server, client := onMiniredis(t, lockrt.WithPrefix("row:"),
		lockrt.WithOrder(lockrt.Class{Name: "seat", Words: []string{"seat", "berth"}}, lockrt.Class{Name: "row"}))
	lease := s.Held(client.MultiLock(s.Ctx, "a", "row:1", "berth:1"))
	if got, want := lease.Keys().Write, []string{"berth:1", "row:1", "a"}; !slices.Equal(got, want) {
		t.Errorf("keys are %q, want %q", got, want)
	}
	if !server.Exists("row:a") || server.Exists("a") || lease.Fence("a") == 0 {
		t.Errorf("Redis has %q, and the fence is %d", server.Keys(), lease.Fence("a"))
	}
	_, err := client.Lock(lease.Context(), "seat:1")
	s.Want(err, lockrt.ErrOrder)
}

func TestSixthKeyIsRefused(t *testing.T) {
	s, server, client := onMiniredis(t)
	_, err := client.MultiLock(s.Ctx, "a", "b", "c", "d", "e", "f")
	s.Want(err, lockrt.ErrTooManyKeys)
	wantMention(t, err, `"f"`, "WithMaxKeys")

	outer := s.Held(client.MultiLock(s.Ctx, "a", "b", "c", "a", "b", "c"))
	inner := s.Held(client.MultiLock(outer.Context(), "c", "d", "e"))
	s.Held(client.Lock(inner.Context(), "a"))
	_, err = client.RLock(inner.Context(), "f")
	s.Want(err, lockrt.ErrTooManyKeys)
	wantMention(t, err, `"a"`, `"f"`)
	if server.Exists("f") {
		t.Error("the sixth key was taken")
	}
	s.Held(client.With(lockrt.WithMaxKeys(6)).Lock(inner.Context(), "f"))
}

func TestNestingAgainstTheOrderIsRefused(t *testing.T) {
	s, server, client := onMiniredis(t)
	outer := s.Held(client.MultiLock(s.Ctx, "stock:5", "job"))
	_, err := client.MultiLock(outer.Context(), "coupon:1", "wallet:1")
	s.Want(err, lockrt.ErrOrder)
	wantMention(t, err, `"wallet:1" (funds)`, `"stock:5" (stock)`, "MultiLock")
	if server.Exists("coupon:1") {
		t.Error("a key was taken")
	}
	for _, key := range []string{"stock:1", "coupon:1", "anything"} {
		s.Release(s.Held(client.Lock(outer.Context(), key)))
	}
	// A key that is already held is not new, whatever its class.
	inner := s.Held(client.Lock(outer.Context(), "coupon:1"))
	s.Held(client.Lock(inner.Context(), "stock:5")) //lockvet:ignore class-order the order is what is tested
}

func TestReentryIsCounted(t *testing.T) {
	s, server, client := onMiniredis(t)
	outer := s.Held(client.MultiLock(s.Ctx, "a", "b"))
	commands := server.CommandCount()
	inner, reader := s.Held(client.TryLock(outer.Context(), "a")), s.Held(client.TryRLock(outer.Context(), "a"))
	s.Release(reader)
	s.Release(outer)
	if server.CommandCount() != commands {
		t.Error("re-entry went to Redis")
	}
	s.Want(inner.Context().Err(), nil)
	s.Taken(client.TryLock(s.Ctx, "a"))
	s.Release(s.Held(client.TryLock(inner.Context(), "b")))
	s.Release(inner)
	s.Held(client.TryMultiLock(s.Ctx, "a", "b"))
}

func TestFailedNestedAcquireKeepsNoShare(t *testing.T) {
	s, _, client := onMiniredis(t)
	s.Held(client.Lock(s.Ctx, "b"))
	outer := s.Held(client.Lock(s.Ctx, "a"))
	s.Taken(client.TryMultiLock(outer.Context(), "a", "b"))
	s.Release(outer)
	s.Held(client.TryLock(s.Ctx, "a"))
}

func TestEndedLeaseOwnsNothing(t *testing.T) {
	s, _, client := onMiniredis(t)
	ended := s.Held(client.Lock(s.Ctx, "coupon:1"))
	s.Release(ended)
	s.Held(client.Lock(s.Ctx, "coupon:1"))
	_, err := client.TryLock(ended.Context(), "coupon:1")
	s.Want(err, lockrt.ErrReleased)
	detached := context.WithoutCancel(ended.Context())
	s.Taken(client.TryLock(detached, "coupon:1"))
	s.Held(client.Lock(detached, "wallet:1")) //lockvet:ignore class-order an ended lease imposes no order
}

func TestOwnershipStaysWithItsClient(t *testing.T) {
	s, _, first := onMiniredis(t)
	_, elsewhere, second := onMiniredis(t)
	outer := s.Held(first.Lock(s.Ctx, "k"))
	inner := s.Held(second.Lock(outer.Context(), "k"))
	if !elsewhere.Exists("k") {
		t.Error("a lease of one client was re-entered through another")
	}
	s.Held(first.TryLock(inner.Context(), "k"))
}

func TestLeaseContextKeepsValuesOnly(t *testing.T) {
	type key struct{}
	s, _, client := onMiniredis(t)
	lease := s.Held(client.Lock(context.WithValue(s.Ctx, key{}, 7), "k"))
	ctx := lease.Context()
	if _, bounded := ctx.Deadline(); bounded || ctx.Value(key{}) != 7 || lockrt.FromContext(ctx) != lease {
		t.Errorf("context has a deadline: %t; value %v; lease %p", bounded, ctx.Value(key{}), lockrt.FromContext(ctx))
	}
	child, cancel := context.WithCancel(ctx)
	defer cancel()
	s.Release(lease)
	s.Want(context.Cause(child), lockrt.ErrReleased)
}

func TestDeadlineIsATimeout(t *testing.T) {
	s, _, client := onMiniredis(t)
	s.Held(client.Lock(s.Ctx, "k"))
	ctx, cancel := context.WithTimeout(s.Ctx, 20*time.Millisecond)
	defer cancel()
	_, err := client.Lock(ctx, "k")
	s.Want(err, lockrt.ErrTimeout)
	s.Want(err, context.DeadlineExceeded)
	wantMention(t, err, `"k"`)
}

func TestDoReleasesWhateverHappens(t *testing.T) {
	s, server, client := onMiniredis(t)
	keys, failure := []string{"k"}, errors.New("failure")
	s.Want(client.Do(s.Ctx, keys, func(context.Context) error { return failure }), failure)
	func() {
		defer func() {
			if recover() == nil {
				t.Error("the panic was swallowed")
			}
		}()
		_ = client.Do(s.Ctx, keys, func(context.Context) error { panic(failure) })
	}()
	if server.Exists("k") {
		t.Fatal("the key was not released")
	}

	ctx, cancel := context.WithCancel(s.Ctx)
	s.Want(client.Do(ctx, keys, func(ctx context.Context) error {
		cancel()
		if !server.Exists("k") || lockrt.FromContext(ctx).Context().Err() != nil {
			t.Error("cancellation ended the lease")
		}
		return ctx.Err()
	}), context.Canceled)

	s.Want(client.Do(s.Ctx, keys, func(context.Context) error {
		server.Del("k")
		return nil
	}), lockrt.ErrLost)
}
