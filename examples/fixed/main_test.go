package main

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/lockvet/lockvet/internal/testserver"
)

func wantSoldOut(t *testing.T, redisAddr, postgresURL string) {
	t.Helper()
	var out strings.Builder
	if err := run(t.Context(), &out, redisAddr, postgresURL); err != nil {
		t.Fatalf("%v\n%s", err, &out)
	}
	if want := "sold 25, left 0, charged 25000 cents, coupon used 25 times\n"; !strings.Contains(out.String(), want) {
		t.Fatalf("got\n%swant the line %q", &out, want)
	}
}

func TestSaleOnEmbeddedServers(t *testing.T) { wantSoldOut(t, "", "") }

func TestTwoSalesOnRealServers(t *testing.T) {
	redis, postgres := testserver.AnyRedis(t).Start(t), testserver.StartPostgres(t)
	for range 2 {
		wantSoldOut(t, redis.Addr, postgres.DSN())
	}
}

func TestAuditNoticesAnOrderThatTookNoStock(t *testing.T) {
	ctx := context.Background()
	pool, err := openPool("")
	if err != nil {
		t.Fatal(err)
	}
	sale, err := openSale(ctx, pool)
	if err == nil {
		_, err = pool.Exec("INSERT INTO shop_orders VALUES ('request', 'buyer', $1, 0)", sale.name)
	}
	if err := errors.Join(err, sale.audit(ctx, io.Discard), pool.Close()); !errors.Is(err, errBooksWrong) {
		t.Fatalf("got %v, want %v", err, errBooksWrong)
	}
}
