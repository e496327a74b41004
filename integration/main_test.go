package integration

import (
	"errors"
	"fmt"
	"testing"

	"github.com/alicebob/miniredis/v2"
	"github.com/go-sql-driver/mysql"
	"github.com/redis/go-redis/v9"
	"go.uber.org/goleak"

	"github.com/lockvet/lockvet/internal/testserver"
	lockrt "github.com/lockvet/lockvet/runtime"
)

func TestMain(m *testing.M) {
	// `go test ./...` hides skips, so this speaks for the root module's tests too.
	for _, server := range testserver.Missing() {
		fmt.Printf("SKIPPED in every module: the tests that need %s, which is not installed\n", server)
	}
	_ = mysql.SetLogger(&mysql.NopLogger{}) // it fails only on nil
	goleak.VerifyTestMain(m)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantErr(t testing.TB, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got error %v, want %v", err, want)
	}
}

// closing closes a resource when the test ends.
func closing[C interface{ Close() error }](t testing.TB, resource C) C {
	t.Cleanup(func() { must(t, resource.Close()) })
	return resource
}

func newLocks(t testing.TB, rdb redis.UniversalClient, opts ...lockrt.Option) *lockrt.Client {
	t.Helper()
	locks, err := lockrt.New(rdb, opts...)
	must(t, err)
	return closing(t, locks)
}

func embeddedRedis(t testing.TB) *redis.Client {
	return closing(t, redis.NewClient(&redis.Options{Addr: miniredis.RunT(t).Addr()}))
}
