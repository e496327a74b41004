package zookeeper

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"log"
	"net"
	"sync/atomic"
	"time"

	"github.com/go-zookeeper/zk"

	"github.com/lockvet/lockvet/internal/store"
)

const reconnectPause = 20 * time.Millisecond

// A session is a connection to ZooKeeper. When the servers expire it, it goes on
// as a new session that has none of the old one's nodes.
type session struct {
	conn   *zk.Conn
	events <-chan zk.Event
	acl    []zk.ACL
	// life ends when the last user has left.
	life      context.Context
	end       context.CancelFunc
	users     atomic.Int64
	timeoutMs atomic.Int32 // as last agreed with a server
}

// connect returns a session with one user.
func connect(config Config) (*session, error) {
	s := &session{acl: zk.WorldACL(zk.PermAll)}
	s.life, s.end = context.WithCancel(context.Background())
	s.users.Store(1)
	dial := func(network, address string, timeout time.Duration) (net.Conn, error) {
		ctx, cancel := context.WithTimeout(s.life, timeout)
		defer cancel()
		conn, err := config.Dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return s.listenIn(conn), nil
	}
	var err error
	s.conn, s.events, err = zk.Connect(config.Servers, config.SessionTimeout, zk.WithDialer(dial), zk.WithLogger(log.New(io.Discard, "", 0)))
	if err != nil {
		s.end()
		return nil, store.Unavailable(err)
	}
	if config.Credentials != "" {
		s.acl = zk.AuthACL(zk.PermAll)
		if err := retry(s.life, func() error { return s.conn.AddAuth("digest", []byte(config.Credentials)) }); err != nil {
			s.leave()
			return nil, err
		}
	}
	return s, nil
}

func (s *session) join() { s.users.Add(1) }

// leave ends the session, and so removes its nodes, if nobody else uses it.
func (s *session) leave() {
	if s.users.Add(-1) > 0 {
		return
	}
	s.conn.Close()
	s.end()
	for open := true; open; {
		_, open = <-s.events // closed when the library's goroutines have ended
	}
}

// awaitConnection keeps requests from being sent during an outage, when each would
// leave a clean-up waiting for its end.
func (s *session) awaitConnection(ctx context.Context) error {
	check := func() error {
		if s.conn.State() != zk.StateHasSession {
			return zk.ErrNoServer
		}
		return nil
	}
	if check() == nil {
		return nil
	}
	return retry(ctx, check)
}

// validity is how long the session is sure to last, from the sending of a write that
// succeeded. A follower tells the leader of a client only every half tick, so the leader
// may have last heard of the ping before, a third of the timeout earlier.
func (s *session) validity() time.Duration {
	return time.Duration(s.timeoutMs.Load()) * time.Millisecond / 2
}

// A handshakeReader learns the session timeout that the server chose, which the
// library keeps to itself, from the start of the server's first packet.
type handshakeReader struct {
	net.Conn
	session *session
	head    []byte
	forget  func() bool
}

// A connect response starts with three 32-bit numbers: length, protocol version and timeout.
const timeoutStart, timeoutEnd = 8, 12

func (s *session) listenIn(conn net.Conn) net.Conn {
	closeAtEnd := context.AfterFunc(s.life, func() { _ = conn.Close() }) // only to interrupt a read
	return &handshakeReader{Conn: conn, session: s, forget: closeAtEnd}
}

func (r *handshakeReader) Read(p []byte) (int, error) {
	if len(r.head) == timeoutEnd {
		return r.Conn.Read(p)
	}
	// The library would give a silent server minutes before it tried the next one.
	if err := r.SetReadDeadline(time.Now().Add(store.CallTimeout)); err != nil {
		return 0, err
	}
	n, err := r.Conn.Read(p)
	r.head = append(r.head, p[:min(n, timeoutEnd-len(r.head))]...)
	if len(r.head) == timeoutEnd {
		if ms := int32(binary.BigEndian.Uint32(r.head[timeoutStart:])); ms > 0 {
			r.session.timeoutMs.Store(ms)
		} else {
			r.forget() // the session has expired, and the library leaves this connection to the collector
		}
	}
	return n, err
}

func (r *handshakeReader) Close() error {
	r.forget()
	return r.Conn.Close()
}

// isDisconnect reports whether a request failed with its connection, and so may or may not have run.
func isDisconnect(err error) bool {
	var network net.Error
	return errors.Is(err, zk.ErrConnectionClosed) || errors.Is(err, zk.ErrNoServer) || errors.Is(err, zk.ErrClosing) ||
		errors.Is(err, zk.ErrSessionExpired) || errors.Is(err, zk.ErrSessionMoved) || errors.As(err, &network)
}

var errNoAnswer = errors.New("ZooKeeper did not answer")

// await runs request, which cannot be interrupted, and stops waiting for it when ctx
// ends or after store.CallTimeout. Only after a nil error may the caller read its results.
func await(ctx context.Context, request func() error) error {
	done := make(chan error, 1)
	go func() { done <- request() }()
	timeout := time.NewTimer(store.CallTimeout)
	defer timeout.Stop()
	select {
	case err := <-done:
		if err != nil {
			return store.Unavailable(err)
		}
		return nil
	case <-timeout.C:
		return store.Unavailable(errNoAnswer)
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// retry is await for a request that is safe to repeat after a disconnect.
func retry(ctx context.Context, request func() error) error {
	giveUp := time.Now().Add(store.CallTimeout)
	return await(ctx, func() error {
		err := request()
		for isDisconnect(err) && time.Now().Before(giveUp) && pause(ctx, reconnectPause) {
			err = request()
		}
		return err
	})
}

// pause reports whether d passed before ctx ended.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
