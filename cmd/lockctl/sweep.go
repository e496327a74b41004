package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
)

//go:embed delete.lua
var deleteIfUnchanged string

// onlyWildcards matches a Redis pattern made of nothing but *, ?, [classes] and separators.
var onlyWildcards = regexp.MustCompile(`^(?s:[*?:/.{}_-]|\[(?:\\.|[^\]]-.|[^\]])*(?:\]|$))*$`)

type sweeper struct {
	deleting  bool
	auditPath string
}

func (s *sweeper) sweep(ctx context.Context, d *deployment, pattern string, out io.Writer) (err error) {
	if onlyWildcards.MatchString(pattern) {
		return fmt.Errorf("the pattern %q could match every key; give a word from their names, as in 'lock:*'", pattern)
	}
	const noExpiry = -1
	keys, err := d.scan(ctx, pattern, "string", func(pipe redis.Pipeliner, key string) func() bool {
		left := pipe.PTTL(ctx, key)
		return func() bool { return left.Val() == noExpiry }
	})
	if err != nil {
		return err
	}
	if !s.deleting || len(keys) == 0 {
		var report strings.Builder
		for _, key := range keys {
			fmt.Fprintf(&report, "%q\n", key)
		}
		_, err := fmt.Fprintf(out, "%skeys with no expiry: %d; none deleted\n", &report, len(keys))
		return err
	}

	audit, err := os.OpenFile(s.auditPath, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, audit.Close()) }()
	deleted := 0
	for _, key := range keys {
		gone, err := deleteKey(ctx, d.client, key, func(line string) error {
			_, err := audit.WriteString(line)
			return errors.Join(err, audit.Sync())
		})
		if err != nil {
			return fmt.Errorf("deleting %q: %w", key, err)
		}
		verdict := "changed meanwhile, not deleted:"
		if gone {
			verdict = "deleted"
			deleted++
		}
		if _, err := fmt.Fprintf(out, "%s %q\n", verdict, key); err != nil {
			return err
		}
	}
	_, err = fmt.Fprintf(out, "keys with no expiry: %d; %d deleted, recorded in %q\n", len(keys), deleted, s.auditPath)
	return err
}

// deleteKey deletes key once record has stored the time and the command that restores it.
func deleteKey(ctx context.Context, rdb redis.UniversalClient, key string, record func(line string) error) (deleted bool, err error) {
	value, err := rdb.Get(ctx, key).Result()
	if isReplaced(err) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	if err := record(fmt.Sprintf("%s SET %s %s NX\n", time.Now().UTC().Format(time.RFC3339), cliQuote(key), cliQuote(value))); err != nil {
		return false, err
	}
	return rdb.Eval(ctx, deleteIfUnchanged, []string{key}, value).Bool()
}

// cliQuote quotes text for redis-cli, which knows \x but not Go's other escapes.
func cliQuote(text string) string {
	quoted := []byte{'"'}
	for _, b := range []byte(text) {
		if b < ' ' || b > '~' || b == '"' || b == '\\' {
			quoted = fmt.Appendf(quoted, `\x%02x`, b)
		} else {
			quoted = append(quoted, b)
		}
	}
	return string(append(quoted, '"'))
}
