package spelling

import "testing"

func TestDistance(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want int
	}{{"", "", 0}, {"", "abc", 3}, {"spin", "SPIN", 0}, {"kitten", "sitting", 3}, {"max_keys", "max-keys", 1}, {"cylce", "cycle", 2}} {
		if got := Distance(c.a, c.b); got != c.want {
			t.Errorf("Distance(%q, %q) = %d, want %d", c.a, c.b, got, c.want)
		}
	}
}

func TestUnknown(t *testing.T) {
	if got, want := Unknown("rule", "cylce", []string{"spin", "cycle"}), `unknown rule "cylce"; the nearest is "cycle"`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got, want := Unknown("lock", "mu", nil), `unknown lock "mu"`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
