package stored

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

type list struct {
	Header
	Items []string
}

var newest = Header{Kind: "list", Version: 2}

func TestRead(t *testing.T) {
	file := filepath.Join(t.TempDir(), "f")
	for text, want := range map[string]string{
		`{"kind": "list", "version": 1, "items": ["a"]}`:                         "",
		"\ufeff{\r\n\"items\": [\"a\"], \"kind\": \"list\", \"version\": 2}\r\n": "",
		`{"kind": "list", "version": 2, "items": ["a"], "later": true}`:          "",
		`{"kind": "list", "version": 3, "items": {}}`:                            "f: this lockvet reads version 2, not 3",
		`{"kind": "map", "version": 1}`:                                          `f: not a list: its "kind" is "map"`,
		"{\"kind\": \"list\", \"version\": 1,\n\"items\": [\n3]}":                "f:3: not a list",
		"{\n<<<<<<< ours":              "f:2: not a list",
		"":                             "f:1: not a list",
		strings.Repeat("[", 1_000_000): "f:1: not a list",
	} {
		if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		got, err := Read[list](file, newest)
		if want == "" && (err != nil || len(got.Items) != 1) || want != "" && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%.60q: got %v, %v; want %q", text, got, err, want)
		}
	}
}

func TestTheLimitHoldsBothWays(t *testing.T) {
	const want = "larger than the limit of 64 MiB"
	if err := Write(io.Discard, list{newest, []string{strings.Repeat("a", maxSize)}}); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("writing: %v", err)
	}
	file := filepath.Join(t.TempDir(), "f")
	if err := os.WriteFile(file, make([]byte, maxSize+1), 0o666); err != nil {
		t.Fatal(err)
	}
	if _, err := Read[list](file, newest); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("reading: %v", err)
	}
}
