package keyclass_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/lockvet/lockvet/internal/keyclass"
)

func TestTemplateAndItsKeysShareAClass(t *testing.T) {
	for template, want := range map[string]string{
		"lock:stock:*":     "stock",
		"{stock}:*":        "stock",
		"stock_lock:*":     "stock",
		"stock_*":          "stock",
		"stock_lock_*":     "stock",
		"Mutex-SKU-*:hold": "stock",
		"/locks/points/*":  "asset",
		"coupon:*:wallet":  "coupon",
		"stockholm:*":      "",
		"stock_report:*":   "",
		"*":                "",
	} {
		name := func(rank int, ok bool) string {
			if !ok {
				return ""
			}
			return keyclass.Default.Classes()[rank].Name
		}
		if got := name(keyclass.Default.OfTemplate(template)); got != want {
			t.Errorf("class of template %q = %q, want %q", template, got, want)
		}
		key := strings.ReplaceAll(template, "*", "a7-f")
		if got := name(keyclass.Default.OfKey(key)); got != want {
			t.Errorf("class of key %q = %q, want %q", key, got, want)
		}
	}
}

func TestNewOrderRefusesAmbiguity(t *testing.T) {
	for want, classes := range map[string][]keyclass.Class{
		"no name":        {{}},
		"declared twice": {{Name: "seat"}, {Name: "seat"}},
		"in both":        {{Name: "seat"}, {Name: "row", Words: []string{"Seat"}}},
		`write "seat"`:   {{Name: "seat_lock"}},
		"must not":       {{Name: "seat", Words: []string{"a:b"}}},
	} {
		if _, err := keyclass.NewOrder(classes); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("NewOrder(%v) = %v, want an error with %q", classes, err, want)
		}
	}
}

// FuzzTemplate checks that the runtime puts every key of a template in the class that the analyzer sees.
func FuzzTemplate(f *testing.F) {
	f.Add("lock:stock:*", uint64(7))
	f.Add("Mutex-SKU-*:hold", uint64(0))
	f.Add("stock_v2:coupon:*", uint64(42))
	f.Fuzz(func(t *testing.T, template string, id uint64) {
		rank, ok := keyclass.Default.OfTemplate(template)
		if classes := len(keyclass.Default.Classes()); ok != (rank < classes) || rank < 0 || rank > classes {
			t.Fatalf("%q has rank %d, %v", template, rank, ok)
		}
		key := strings.ReplaceAll(template, "*", strconv.FormatUint(id, 10))
		if got, _ := keyclass.Default.OfKey(key); ok && got != rank {
			t.Errorf("%q has rank %d, but %q has %d", template, rank, key, got)
		}
		if got, _ := keyclass.Default.OfTemplate("shop:{" + template); got != rank {
			t.Errorf("%q has rank %d, but %d behind a prefix", template, rank, got)
		}
	})
}
