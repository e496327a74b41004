package baseline

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lockvet/lockvet/internal/finding"
	"github.com/lockvet/lockvet/internal/source"
	"github.com/lockvet/lockvet/internal/sourcetext"
)

// version1 must match the findings of cart in every later release. It is never edited.
const version1 = "testdata/version1.json"

const cart = `package cart

var reset = func() {
	mu.Lock()
}

func (c *Cart[T]) Checkout(sku string) error {
	if err := c.lock("stock: <é>" + sku, 2); err != nil { // a comment
		return err
	}
	return err
}
`

func writeFile(t *testing.T, name string, text []byte) string {
	file := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(file, text, 0o666); err != nil {
		t.Fatal(err)
	}
	return file
}

func TestVersion1StillMatches(t *testing.T) {
	known, err := Read(version1)
	if err != nil {
		t.Fatal(err)
	}
	file := writeFile(t, "cart.go", []byte(cart))
	at := func(rule string, line int) finding.Finding {
		return finding.Finding{Rule: rule, At: source.Pos{File: file, Line: line}}
	}
	fresh := func(findings ...finding.Finding) (lines []int) {
		entries := Identify(findings, sourcetext.Files{}, func(string) string { return "example.com/shop/cart/cart.go" })
		for _, f := range known.New(findings, entries) {
			lines = append(lines, f.At.Line)
		}
		return lines
	}
	if got := fresh(at("relock", 4), at("class-order", 8), at("lock-leak", 9), at("lock-leak", 11)); got != nil {
		t.Errorf("the known findings at %v are new", got)
	}
	if got := fresh(at("cycle", 4), at("relock", 4), at("class-order", 9)); !slices.Equal(got, []int{4, 9}) {
		t.Errorf("another rule and another line: new are %v", got)
	}
	if got := fresh(at("lock-leak", 9), at("lock-leak", 11), at("lock-leak", 11)); len(got) != 3 {
		t.Errorf("three where two are known: new are %v", got)
	}
}

// FuzzEntry checks that a finding on any line is known once it is recorded, also if the line is indented anew.
func FuzzEntry(f *testing.F) {
	f.Add(`if err := c.lock("stock:" + sku); err != nil { // why`)
	f.Add("\x1b`raw \xff")
	f.Fuzz(func(t *testing.T, line string) {
		if strings.ContainsAny(line, "\n\ufeff") {
			t.Skip()
		}
		var out bytes.Buffer
		if err := Write(&out, []Entry{{Code: tokens(line)}}); err != nil {
			t.Fatal(err)
		}
		known, err := Read(writeFile(t, "b.json", out.Bytes()))
		if err != nil || known[Entry{Code: tokens("\t /* moved */ " + line)}] != 1 {
			t.Errorf("%q is not known from %s: %v", line, &out, err)
		}
	})
}

// FuzzRead checks that a file is refused by its name, or else loses nothing when it is written again.
func FuzzRead(f *testing.F) {
	sample, err := os.ReadFile(version1)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(sample)
	f.Fuzz(func(t *testing.T, text []byte) {
		file := writeFile(t, "b.json", text)
		known, err := Read(file)
		if err != nil {
			if !strings.HasPrefix(err.Error(), file+":") {
				t.Errorf("no file in %q", err)
			}
			return
		}
		var entries []Entry
		for entry, count := range known {
			entries = append(entries, slices.Repeat([]Entry{entry}, count)...)
		}
		var out bytes.Buffer
		if err := Write(&out, entries); err != nil {
			t.Fatal(err)
		}
		if again, err := Read(writeFile(t, "b.json", out.Bytes())); err != nil || !maps.Equal(again, known) {
			t.Errorf("read again as %v, %v; want %v", again, err, known)
		}
	})
}
