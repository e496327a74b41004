package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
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

func (s *sweeper) sweep(ctx context.Context, d *deployment, pattern string, out io.Writer) error {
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
	if s.deleting && len(keys) > 0 {
		return s.delete(ctx, d.client, keys, out)
	}
	var report strings.Builder
	for _, key := range keys {
		fmt.Fprintf(&report, "%q\n", key)
	}
	_, err = fmt.Fprintf(out, "%skeys with no expiry: %d; none deleted\n", &report, len(keys))
	return err
}

func (s *sweeper) delete(ctx context.Context, rdb redis.UniversalClient, keys []string, out io.Writer) (err error) {
	audit, err := os.OpenFile(s.auditPath, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, audit.Close()) }()
	total := 0
	for page := range slices.Chunk(keys, pageSize) {
		deleted, failure := deleteKeys(ctx, rdb, page, func(lines string) error {
			_, err := audit.WriteString(lines)
			return errors.Join(err, audit.Sync())
		})
		var report strings.Builder
		for _, key := range page {
			if deleted[key] {
				total++
				fmt.Fprintf(&report, "deleted %q\n", key)
			} else if failure == nil {
				fmt.Fprintf(&report, "changed meanwhile, not deleted: %q\n", key)
			}
		}
		if _, err := io.WriteString(out, report.String()); err != nil || failure != nil {
			return errors.Join(failure, err)
		}
	}
	_, err = fmt.Fprintf(out, "keys with no expiry: %d; %d deleted, recorded in %q\n", len(keys), total, s.auditPath)
	return err
}

// deleteKeys deletes keys once record has stored their audit lines. Even after an error
// it returns those that it is known to have deleted.
func deleteKeys(ctx context.Context, rdb redis.UniversalClient, keys []string, record func(lines string) error) (deleted map[string]bool, err error) {
	pipe := rdb.Pipeline()
	values := make([]*redis.StringCmd, len(keys))
	for i, key := range keys {
		values[i] = pipe.Get(ctx, key)
	}
	if err := readStrings(ctx, pipe); err != nil {
		return nil, err
	}

	var lines strings.Builder
	now := time.Now()
	deletions := map[string]*redis.Cmd{}
	for i, key := range keys {
		if value, err := values[i].Result(); err == nil {
			lines.WriteString(auditLine(now, key, value))
			deletions[key] = pipe.Eval(ctx, deleteIfUnchanged, []string{key}, value)
		}
	}
	if err := record(lines.String()); err != nil {
		return nil, err
	}
	_, err = pipe.Exec(ctx)
	deleted = map[string]bool{}
	for key, deletion := range deletions {
		deleted[key] = deletion.Val() == int64(1)
	}
	return deleted, err
}

// auditLine is the time, and the command that restores a key.
func auditLine(now time.Time, key, value string) string {
	return fmt.Sprintf("%s SET %s %s NX\n", now.UTC().Format(time.RFC3339), cliQuote(key), cliQuote(value))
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
