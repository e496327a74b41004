package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/redis/go-redis/v9"
)

// errBadURL says no more, because the parsers' own errors quote the URL.
const errBadURL = usageError("the -redis URL is not valid; in a password, write / ? # @ % as %2F %3F %23 %40 %25")

// A target is a parsed URL.
type target struct {
	node     *redis.Options         // for any data node, given its address
	sentinel *redis.FailoverOptions // nil unless the URL is a sentinel's
}

func parseURL(rawURL string) (target, error) {
	u, err := url.Parse(rawURL)
	// A stray @ means that a password was cut short, and its start taken for the host.
	if err != nil || strings.Contains(u.Fragment+u.RawQuery+u.Opaque+u.Path, "@") || u.Scheme != "unix" && u.Hostname() == "" {
		return target{}, errBadURL
	}
	var t target
	if !u.Query().Has("master_name") {
		t.node, err = redis.ParseURL(rawURL)
	} else if t.sentinel, err = redis.ParseFailoverURL(rawURL); err == nil {
		t.node = &redis.Options{Username: t.sentinel.Username, Password: t.sentinel.Password, DB: t.sentinel.DB, TLSConfig: t.sentinel.TLSConfig}
	}
	if err != nil {
		return target{}, errBadURL
	}
	return t, nil
}

// redact is for errors, since Redis repeats the arguments of a command that it does not know.
func (t target) redact(text string) string {
	passwords := []string{t.node.Password}
	if t.sentinel != nil {
		passwords = append(passwords, t.sentinel.SentinelPassword)
	}
	for _, password := range passwords {
		if password != "" {
			text = strings.ReplaceAll(text, password, "***")
		}
	}
	return text
}

// dial returns a client for the data node at addr.
func (t target) dial(addr string) *redis.Client {
	options := *t.node
	if addr != options.Addr {
		options.Network, options.Addr = "tcp", addr
	}
	return redis.NewClient(&options)
}

// A deployment is one server, the primary behind a sentinel, or a Cluster.
type deployment struct {
	target
	// client finds the node for any key.
	client    redis.UniversalClient
	primaries []*redis.Client // in order of address; closed with client
}

func connect(ctx context.Context, t target) (*deployment, error) {
	addr := t.node.Addr
	if t.sentinel != nil {
		var err error
		if addr, err = primaryOf(ctx, t.sentinel); err != nil {
			return nil, err
		}
	}
	first := t.dial(addr)
	info, err := readInfo(ctx, first)
	if err != nil {
		return nil, errors.Join(err, first.Close())
	}
	switch info["redis_mode"] {
	case "sentinel":
		return nil, errors.Join(fmt.Errorf("%s is a sentinel: add ?master_name=NAME to the URL", addr), first.Close())
	case "cluster":
		if err := first.Close(); err != nil {
			return nil, err
		}
		return connectCluster(ctx, t, addr)
	}
	return &deployment{t, first, []*redis.Client{first}}, nil
}

func primaryOf(ctx context.Context, o *redis.FailoverOptions) (addr string, err error) {
	for _, sentinelAddr := range o.SentinelAddrs {
		sentinel := redis.NewSentinelClient(&redis.Options{Addr: sentinelAddr, Username: o.SentinelUsername, Password: o.SentinelPassword, TLSConfig: o.TLSConfig})
		primary, failure := sentinel.Master(ctx, o.MasterName).Result()
		if failure = errors.Join(failure, sentinel.Close()); failure == nil {
			return net.JoinHostPort(primary["ip"], primary["port"]), nil
		}
		err = errors.Join(err, fmt.Errorf("sentinel %s: %w", sentinelAddr, failure))
	}
	return "", err
}

func connectCluster(ctx context.Context, t target, addr string) (*deployment, error) {
	cluster := redis.NewClusterClient(&redis.ClusterOptions{Addrs: []string{addr}, Username: t.node.Username, Password: t.node.Password, TLSConfig: t.node.TLSConfig})
	d := &deployment{target: t, client: cluster}
	var mu sync.Mutex // guards d.primaries
	if err := cluster.ForEachMaster(ctx, func(_ context.Context, primary *redis.Client) error {
		mu.Lock()
		defer mu.Unlock()
		d.primaries = append(d.primaries, primary)
		return nil
	}); err != nil {
		return nil, errors.Join(err, cluster.Close())
	}
	slices.SortFunc(d.primaries, func(a, b *redis.Client) int { return cmp.Compare(a.Options().Addr, b.Options().Addr) })
	return d, nil
}

// readInfo returns the fields of all of INFO's sections.
func readInfo(ctx context.Context, node *redis.Client) (map[string]string, error) {
	sections, err := node.InfoMap(ctx).Result()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", node.Options().Addr, err)
	}
	info := map[string]string{}
	for _, section := range sections {
		maps.Copy(info, section)
	}
	return info, nil
}
