package main

import (
	"errors"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"time"
)

func FuzzAuditLine(f *testing.F) {
	f.Add("lock:1", "owner")
	f.Add("a \"\\\n\xffé", "\x00\" NX\nFLUSHALL")
	f.Fuzz(func(t *testing.T, key, value string) {
		line := strings.TrimSuffix(auditLine(time.Time{}, key, value), "\n")
		if strings.ContainsFunc(line, func(r rune) bool { return r < ' ' || r > '~' }) {
			t.Fatalf("%q is not one line of printable ASCII", line)
		}
		// Go reads \x as redis-cli does, and no quote is left inside an argument.
		parts := strings.Split(line, `"`)
		if len(parts) != 5 || parts[0] != "0001-01-01T00:00:00Z SET " || parts[2] != " " || parts[4] != " NX" {
			t.Fatalf("%q is not one SET", line)
		}
		for i, want := range []string{key, value} {
			if got, err := strconv.Unquote(`"` + parts[1+2*i] + `"`); got != want || err != nil {
				t.Errorf("%q restores %q, %v; want %q", line, got, err, want)
			}
		}
	})
}

// A password that was not escaped must not end up in the address, which errors show.
func FuzzPasswordInURL(f *testing.F) {
	for _, password := range []string{"secret", "1/2", "1?a", "1#a", "a@b", "%zz", "1?master_name=m&"} {
		f.Add(password)
	}
	f.Fuzz(func(t *testing.T, password string) {
		const addr = "127.0.0.1:1"
		escaped := url.URL{Scheme: "redis", User: url.UserPassword("app", password), Host: addr}
		if got, err := parseURL(escaped.String()); err != nil || got.node.Password != password {
			t.Errorf("%s: got %+v, %v", &escaped, got.node, err)
		}
		got, err := parseURL("redis://app:" + password + "@" + addr)
		if !errors.Is(err, errBadURL) && (err != nil || got.node.Addr != addr) {
			t.Errorf("password %q: got %+v, %v", password, got.node, err)
		}
	})
}
