package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/alicebob/miniredis/v2"
	"github.com/redis/go-redis/v9"
)

func TestBreakerShedsARushAndMetricsShowIt(t *testing.T) {
	shop, err := newShop(redis.NewClient(&redis.Options{Addr: miniredis.RunT(t).Addr()}))
	if err != nil {
		t.Fatal(err)
	}
	request := func(method, path string) *httptest.ResponseRecorder {
		response := httptest.NewRecorder()
		shop.ServeHTTP(response, httptest.NewRequest(method, path, nil))
		return response
	}
	if got := request(http.MethodPost, "/buy/secret").Code; got != http.StatusOK {
		t.Fatalf("a lone buyer got status %d", got)
	}
	var rush sync.WaitGroup
	for range 12 {
		rush.Go(func() { request(http.MethodPost, "/buy/secret") })
	}
	rush.Wait()
	if got := request(http.MethodPost, "/buy/secret").Code; got != http.StatusServiceUnavailable {
		t.Fatalf("after the rush a buyer got status %d", got)
	}

	metrics := request(http.MethodGet, "/metrics").Body.String()
	if !strings.Contains(metrics, `outcome="shed"`) || strings.Contains(metrics, "secret") {
		t.Errorf("want a shed acquire and no key in\n%s", metrics)
	}
	alerts, err := os.ReadFile("alerts.yml")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range regexp.MustCompile(`lockvet_\w+`).FindAllString(string(alerts), -1) {
		if !strings.Contains(metrics, name+`{class="stock"`) {
			t.Errorf("an alert reads %s, which is not served", name)
		}
	}
}
