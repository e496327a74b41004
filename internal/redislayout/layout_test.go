package redislayout_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/lockvet/lockvet/internal/redislayout"
	"github.com/lockvet/lockvet/internal/store"
	"github.com/lockvet/lockvet/internal/testserver"
)

func TestSlotAgreesWithRedis(t *testing.T) {
	node := testserver.AnyRedis(t).Start(t, "cluster-enabled yes")
	for _, key := range []string{"123456789", "a}b", "{u}:x", "{}", "{}{a}", "{{a}}", "}{a", "a{b", "\x00\xff{\xfe}", "stock:42"} {
		want, err := node.Admin.ClusterKeySlot(t.Context(), key).Result()
		if got := redislayout.Slot(key); err != nil || int64(got) != want {
			t.Errorf("Slot(%q) = %d; Redis says %d, %v", key, got, want, err)
		}
	}
}

func TestHelpersLiveInTheirSlot(t *testing.T) {
	for slot := range 16384 {
		queue := redislayout.SlotHelpers(slot).Queue("{a}}b")
		if got := redislayout.Slot(queue); got != slot {
			t.Fatalf("%q is in slot %d, want %d", queue, got, slot)
		}
		if key, ok := redislayout.QueueOf(queue); !ok || key != "{a}}b" {
			t.Fatalf("QueueOf(%q) = %q, %t", queue, key, ok)
		}
	}
}

// Clients of different releases must find each other's helpers.
func TestNamesAreFixed(t *testing.T) {
	for got, want := range map[string]string{
		redislayout.NodeHelpers.Fence():                                "lockvet:1:fence",
		redislayout.NodeHelpers.Clients():                              "lockvet:1:clients",
		redislayout.NodeHelpers.Queue("k"):                             "lockvet:1:q:k",
		redislayout.SlotHelpers(redislayout.Slot("{a}x")).Readers("k"): "lockvet:1:{a}:r:k",
		redislayout.Channel("c"):                                       "lockvet:1:wake:c",
		redislayout.Token("c", 36, true):                               "lv1:c#10+",
		redislayout.StoredName("lockvet:1:fence"):                      "lockvet:1:key:lockvet:1:fence",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func FuzzParseWaiter(f *testing.F) {
	f.Add("a:b", "1:c ")
	f.Add("t fw 9:", "t fw -1:")
	f.Fuzz(func(t *testing.T, first, second string) {
		redislayout.ParseWaiter(first) // no entry may cause a panic
		redislayout.ParseWaiter(second)

		keys := []store.Key{{Name: first}, {Name: second, Read: true}}
		entry := fmt.Sprintf("lv1:c#1 %s %d:%s%d:%s", redislayout.AppendModes(nil, store.InOrder, keys), len(first), first, len(second), second)
		waiter, ok := redislayout.ParseWaiter(entry)
		if !ok || waiter.Token != "lv1:c#1" || waiter.Nesting != store.InOrder || !slices.Equal(waiter.Keys, keys) {
			t.Errorf("ParseWaiter(%q) = %+v, %t", entry, waiter, ok)
		}
	})
}
