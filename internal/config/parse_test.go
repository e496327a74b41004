package config

import (
	"bytes"
	_ "embed"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/lockvet/lockvet/internal/keyclass"
	"github.com/lockvet/lockvet/internal/model"
)

// sample is a file of version 1, which every later release must read. It is never edited.
//
//go:embed testdata/version1.yml
var sample string

func utf16LE(text string) string {
	var b []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		b = append(b, byte(unit), byte(unit>>8))
	}
	return string(b)
}

func TestParseReadsEveryKeyHoweverTheFileWasSaved(t *testing.T) {
	for name, text := range map[string]string{
		"clean":            sample,
		"CRLF":             strings.ReplaceAll(sample, "\n", "\r\n"),
		"byte-order mark":  "\ufeff" + sample,
		"UTF-16":           utf16LE(sample),
		"no final newline": strings.TrimSpace(sample),
		"document markers": "# ours\n---\n" + sample + "---\n",
		"loose spelling":   strings.NewReplacer("250ms", "250 ms", "try: true", "try: Yes", "max-keys: 3", `max-keys: "3"`).Replace(sample),
	} {
		t.Run(name, func(t *testing.T) {
			got, err := Parse("/p/.lockvet.yml", []byte(text))
			if err != nil {
				t.Fatal(err)
			}
			order, _ := keyclass.NewOrder([]keyclass.Class{{Name: "user", Words: []string{"user", "member"}}, {Name: "order"}})
			want := &Config{
				Order:         order,
				LocalClasses:  map[string]string{"example.com/shop.Registry.mu": "user"},
				MaxKeys:       3,
				SpinThreshold: 250 * time.Millisecond,
				Include:       []string{"example.com/locks/..."},
				Models: []model.Row{
					{Func: "example.com/locks.Client.Grab", Does: model.Acquire, Key: model.Arg(1), Traits: model.Try},
					{Func: "example.com/locks.Held.Drop", Does: model.Release, On: model.Receiver},
					{Func: "example.com/locks.Share", Does: model.Acquire, On: model.Arg(0), Traits: model.Shared | model.Local},
					{Func: "example.com/store.DB.Atomically", Does: model.Begin, On: model.Receiver, Callback: model.Arg(1)},
					{Func: "example.com/store.Tx.Save", Does: model.Commit, On: model.Receiver},
					{Func: "example.com/store.Tx.Drop", Does: model.Rollback, On: model.Receiver},
				},
				Strict:  true,
				Rules:   map[string]bool{"coarse-key": true, "spin": false},
				Exclude: []string{"legacy/"},
				Dir:     got.Dir, Origins: got.Origins, File: got.File, Text: got.Text,
			}
			if !reflect.DeepEqual(got, want) {
				t.Errorf("got  %+v\nwant %+v", got, want)
			}
		})
	}
}

func TestAnEmptyFileGivesTheDefaults(t *testing.T) {
	for _, text := range []string{"", "\n", "\ufeff", "# nothing yet\r\n", "---\n", "order:\nexclude:\n", "{}"} {
		got, err := Parse("f", []byte(text))
		if err != nil {
			t.Errorf("%q: %v", text, err)
		} else if got.Order != keyclass.Default || got.MaxKeys != 5 || got.SpinThreshold != time.Second || !got.Enabled("spin") {
			t.Errorf("%q: got %+v", text, got)
		}
	}
}

func TestErrorsNameTheLineAndTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"strict: true\nmax_keys: 3":                         `f:2: unknown key "max_keys"; the nearest is "max-keys"`,
		"disable:\n  - spin\n  - lockleak":                  `f:3: unknown rule "lockleak"; the nearest is "lock-leak"`,
		"disable: spin, cycle":                              `f:1: "spin, cycle" is more than one name`,
		"enable: spin\ndisable: spin":                       `f:2: rule "spin" is both enabled and disabled`,
		"max-keys: 3\nmax-keys: 4":                          `f:2: key "max-keys" is given twice`,
		"max-keys: 0":                                       `f:1: want a whole number from 1 to`,
		"max-keys: 10001":                                   `f:1: want a whole number from 1 to 10000`,
		"functions: {func: a.B, does: acquire, key: 201}":   `f:1: want a whole number from 0 to 200`,
		"strict: true\norder: &a [*a]":                      `f:2: aliases make the settings larger than the limit`,
		"max-keys: 2.5":                                     `f:1: want a whole number`,
		"spin-threshold: 500":                               `f:1: want a duration above zero with its unit`,
		"strict: maybe":                                     `f:1: want true or false`,
		"version: 2\nnovelty: 1":                            `f:1: this lockvet reads version 1, not "2"; upgrade it`,
		"version: one":                                      `f:1: want version 1, not "one"`,
		"order:\n  - a\n  - b\n  - a":                       `f:4: class "a" is declared twice`,
		"order:\n  - a\n  - {class: b, words: a}":           `f:3: word "a" is in both`,
		"order:\n  - words: [a]":                            `f:2: a class has no name`,
		"order: [" + strings.Repeat("a,", 999) + "]":        `f:1: 999 classes are more than the limit`,
		"include: ./vendor/...":                             `f:1: include takes import paths`,
		"exclude: ['[a']":                                   `f:1: "[a" is not a path pattern`,
		"exclude: ['_gen\\.go$']":                           `is not a path pattern`,
		"functions:\n  - func: Lock\n    does: acquire":     `f:2: "Lock" lacks its package`,
		"functions:\n  - func: a.B\n    does: acqire":       `f:3: unknown action "acqire"; the nearest is "acquire"`,
		"functions:\n  - func: a.B":                         `f:2: a function needs both`,
		"functions:\n  - {func: a.B, does: commit, key: 0}": `f:2: "key", "try", "shared" and "local" are only for`,
		"max-keys: 3\n---\nmax-keys: 4":                     `f: line 2: a second document`,
		"max-keys 3":                                        `f:1: want lines of the form "key: value"`,
		"order:\n\t- a":                                     `line 2 is indented with a tab`,
		"order:\u00a0a\nmax-keys: 3":                        `line 1 has a no-break space`,
		"exclude:\n  - **/*_mock.go":                        `line 2 has a value that starts with *`,
	} {
		if _, err := Parse("f", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %s", text, err, want)
		}
	}
}

func TestEnabled(t *testing.T) {
	for text, want := range map[string][2]bool{
		"":                                  {true, false},
		"strict: true":                      {true, true},
		"strict: true\ndisable: coarse-key": {true, false},
		"enable: coarse-key\ndisable: spin": {false, true},
	} {
		c, err := Parse("f", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		if got := [2]bool{c.Enabled("spin"), c.Enabled("coarse-key")}; got != want {
			t.Errorf("%q: spin and coarse-key are %v, want %v", text, got, want)
		}
	}
}

// Configurations and ignore comments name rules, so an id can never be taken back.
func TestTheRulesOfVersion1AreKnown(t *testing.T) {
	c, err := Load(filepath.Join("testdata", "version1-rules.yml"))
	if err != nil || len(c.Rules) != 24 {
		t.Fatalf("got %+v, %v", c, err)
	}
}

func TestAnOversizedFileIsRefused(t *testing.T) {
	file := filepath.Join(t.TempDir(), FileName)
	if err := os.WriteFile(file, bytes.Repeat([]byte("#"), maxFileSize+1), 0o666); err != nil {
		t.Fatal(err)
	}
	if _, err := Load(file); err == nil || !strings.Contains(err.Error(), "larger than the limit of 1 MiB") {
		t.Errorf("got %v", err)
	}
}
