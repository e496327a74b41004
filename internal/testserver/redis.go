package testserver

import (
	"context"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"
)

// A RedisBuild is one installed redis-server.
type RedisBuild struct{ path string }

// EachRedis runs test on the redis-server of the PATH (7.0 on Debian) and on Redis 8.
func EachRedis(t *testing.T, test func(t *testing.T, build RedisBuild)) {
	t.Helper()
	t.Run("redis", func(t *testing.T) { test(t, RedisBuild{redisOnPath.require(t)}) })
	t.Run("redis8", func(t *testing.T) { test(t, RedisBuild{redis8.require(t)}) })
}

// AnyRedis returns Redis 8 if it is installed, and otherwise the one on the PATH.
func AnyRedis(t testing.TB) RedisBuild {
	t.Helper()
	if redis8.installed() {
		return RedisBuild{redis8.require(t)}
	}
	return RedisBuild{redisOnPath.require(t)}
}

// Redis is one running redis-server. It keeps nothing on disk.
type Redis struct {
	*Process
	// Addr is the server's host and port.
	Addr string
	// Admin is a client for the test's own commands.
	Admin *redis.Client

	t               testing.TB
	path, dir, port string
	flags           []string
}

// Start starts a server. Each of config is a line of redis.conf.
func (b RedisBuild) Start(t testing.TB, config ...string) *Redis {
	t.Helper()
	return b.start(t, nil, append([]string{
		`save ""`,
		"repl-diskless-sync-delay 0",
		"repl-diskless-load swapdb",
		"enable-debug-command local",
	}, config...))
}

func (b RedisBuild) start(t testing.TB, flags, config []string) *Redis {
	t.Helper()
	r := &Redis{t: t, path: b.path, dir: tempDir(t), port: reservePort(t), flags: flags}
	r.Addr = address(r.port)
	config = append(config, "bind "+loopback, "port "+r.port, "")
	must(t, os.WriteFile(filepath.Join(r.dir, "redis.conf"), []byte(strings.Join(config, "\n")), 0o600))
	r.launch()
	t.Cleanup(func() { r.Stop() }) // the process of the last restart
	r.Admin = r.Client(t)
	return r
}

func (r *Redis) launch() {
	r.t.Helper()
	cmd := command(r.dir, r.path, append([]string{filepath.Join(r.dir, "redis.conf")}, r.flags...)...)
	r.Process = serve(r.t, cmd, func() bool { return answers(r.Addr, "PING\r\n") })
}

// RestartEmpty stops the server if it is running, and starts it on the same port with no data.
func (r *Redis) RestartEmpty() {
	r.t.Helper()
	r.Stop()
	must(r.t, os.RemoveAll(filepath.Join(r.dir, "dump.rdb")))
	r.launch()
}

// Client returns a new client with go-redis's defaults, which is closed when the test ends.
func (r *Redis) Client(t testing.TB) *redis.Client {
	return closeAfter(t, redis.NewClient(&redis.Options{Addr: r.Addr}))
}

func closeAfter[C interface{ Close() error }](t testing.TB, client C) C {
	t.Cleanup(func() { _ = client.Close() }) // the test may have closed it
	return client
}

// StartReplicated starts a primary and one replica that is in step with it.
func (b RedisBuild) StartReplicated(t testing.TB) (primary, replica *Redis) {
	t.Helper()
	primary, replica = b.Start(t), b.Start(t)
	replica.Follow(primary.Addr)
	primary.AwaitReplicas(1)
	return primary, replica
}

// Follow makes the server a replica of the one at addr, which may be a Proxy.
func (r *Redis) Follow(addr string) {
	r.t.Helper()
	host, port, err := net.SplitHostPort(addr)
	must(r.t, err)
	must(r.t, r.Admin.Do(context.Background(), "REPLICAOF", host, port).Err())
}

// Promote makes a replica a primary.
func (r *Redis) Promote() {
	r.t.Helper()
	must(r.t, r.Admin.Do(context.Background(), "REPLICAOF", "NO", "ONE").Err())
}

// AwaitReplicas returns once count replicas acknowledge what the server sends them.
func (r *Redis) AwaitReplicas(count int) {
	r.t.Helper()
	Await(r.t, "the replicas of "+r.Addr, func() bool {
		// A replica is listed as online up to a second before it is sent anything.
		// A message is replicated as a write is, and leaves no key.
		ctx := context.Background()
		pipe := r.Admin.Pipeline()
		pipe.Eval(ctx, "return redis.call('PUBLISH', 'testserver', '')", nil)
		acknowledged := pipe.Do(ctx, "WAIT", count, 100)
		_, err := pipe.Exec(ctx)
		got, _ := acknowledged.Int()
		return err == nil && got >= count
	})
}

// IsPrimary reports whether the server is running as a primary.
func (r *Redis) IsPrimary() bool { return r.replicationHas("role:master") }

func (r *Redis) replicationHas(line string) bool {
	select {
	case <-r.exited:
		return false
	default:
		return strings.Contains(r.Admin.Info(context.Background(), "replication").Val(), line+"\r\n")
	}
}

// follows reports whether the server is a replica in step with primary.
func (r *Redis) follows(primary *Redis) bool {
	return r.replicationHas("master_port:"+primary.port) && r.replicationHas("master_link_status:up")
}
