package model

import (
	"go/token"
	"slices"
	"strings"
	"sync"
)

// A Table finds the row of a function.
type Table struct{ own map[string]*Row }

// NewTable returns the built-in rows together with a project's own, which win.
func NewTable(own []Row) *Table { return &Table{index(own)} }

var builtin = sync.OnceValue(func() map[string]*Row {
	return index(slices.Concat(lockRows, runtimeRows, redisRows, transactionRows, concurrencyRows, valueRows))
})

func index(rows []Row) map[string]*Row {
	byName := make(map[string]*Row, 8*len(rows))
	for i := range rows {
		for _, name := range expand(rows[i].Func) {
			byName[name] = &rows[i]
		}
	}
	return byName
}

func expand(pattern string) []string {
	before, rest, ok := strings.Cut(pattern, "{")
	if !ok {
		return []string{pattern}
	}
	choices, after, _ := strings.Cut(rest, "}")
	var names []string
	tails := expand(after)
	for choice := range strings.SplitSeq(choices, ",") {
		for _, tail := range tails {
			names = append(names, before+choice+tail)
		}
	}
	return names
}

// Lookup returns the row for a function, or nil.
func (t *Table) Lookup(name string) *Row {
	name = Name(name)
	if row := t.own[name]; row != nil {
		return row
	}
	rows := builtin()
	if row := rows[name]; row != nil {
		return row
	}
	owner, method := cutLast(name)
	if !token.IsExported(method) {
		return nil
	}
	if row := rows[owner+".*"]; row != nil {
		return row
	}
	if pkg, _ := cutLast(owner); pkg != "" {
		if row := rows[pkg+".*."+method]; row != nil {
			return row
		}
		return rows[pkg+".*.*"]
	}
	return nil
}

func cutLast(name string) (before, after string) {
	i := strings.LastIndexByte(name, '.')
	return name[:max(i, 0)], name[i+1:]
}

// Name drops the major version from an import path, or from a function's name that begins with one.
func Name(name string) string {
	for from := 0; ; {
		i := strings.Index(name[from:], "/v")
		if i < 0 {
			break
		}
		start := from + i
		rest := strings.TrimLeft(name[start+2:], "0123456789")
		if len(rest) < len(name)-start-2 && (rest == "" || rest[0] == '/' || rest[0] == '.') {
			name = name[:start] + rest
			break
		}
		from = start + 2
	}
	for _, moved := range formerPaths {
		if rest, ok := strings.CutPrefix(name, moved.old); ok && (rest == "" || rest[0] == '.') {
			return moved.now + rest
		}
	}
	return name
}

var formerPaths = []struct{ old, now string }{
	{"github.com/go-redis/redis", goRedis},
	{"github.com/samuel/go-zookeeper/zk", zookeeper},
	{"github.com/jinzhu/gorm", gorm},
	{"github.com/go-xorm/xorm", xorm},
	{"go.etcd.io/etcd/clientv3/concurrency", etcd},
}
