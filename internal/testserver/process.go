package testserver

import (
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"
)

const (
	loopback = "127.0.0.1"
	nobody   = 65534

	// patience is long because it only decides how soon a broken test gives up.
	patience     = 90 * time.Second
	pollInterval = 10 * time.Millisecond
)

// A Process is a child that ends with the test.
type Process struct {
	t          testing.TB
	cmd        *exec.Cmd
	stopSignal os.Signal
	exited     chan struct{}
	exit       error // set before exited is closed
}

// StartProcess starts cmd and kills it when the test ends.
func StartProcess(t testing.TB, cmd *exec.Cmd) *Process {
	t.Helper()
	p := launch(t, cmd)
	t.Cleanup(p.Stop)
	return p
}

func launch(t testing.TB, cmd *exec.Cmd) *Process {
	t.Helper()
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = childAttributes(false)
	}
	must(t, cmd.Start())
	p := &Process{t: t, cmd: cmd, stopSignal: os.Kill, exited: make(chan struct{})}
	go func() {
		defer close(p.exited)
		p.exit = cmd.Wait()
	}()
	return p
}

// Stop ends the process without warning and waits until it is gone.
func (p *Process) Stop() {
	p.signal(p.stopSignal)
	p.Resume()
	<-p.exited
}

// Wait waits for the process to end, and returns an error unless it succeeded.
func (p *Process) Wait() error {
	<-p.exited
	return p.exit
}

// Pause freezes the process. Its connections stay open and get no answer.
func (p *Process) Pause() { p.signal(pauseSignal) }

// Resume undoes Pause.
func (p *Process) Resume() { p.signal(resumeSignal) }

func (p *Process) signal(signal os.Signal) {
	if err := p.cmd.Process.Signal(signal); err != nil && !errors.Is(err, os.ErrProcessDone) {
		p.t.Errorf("signalling %s: %v", p.cmd.Path, err)
	}
}

// serve starts a server, which the caller must stop, and returns once ready says yes.
func serve(t testing.TB, cmd *exec.Cmd, ready func() bool) *Process {
	t.Helper()
	log, err := os.Create(filepath.Join(cmd.Dir, "output.log"))
	must(t, err)
	cmd.Stdout, cmd.Stderr = log, log
	p := launch(t, cmd)
	must(t, log.Close())
	Await(t, cmd.Path+" to start", func() bool {
		select {
		case <-p.exited:
			output, err := os.ReadFile(log.Name())
			must(t, err)
			t.Fatalf("%s ended as it started:\n%s", cmd, output)
		default:
		}
		return ready()
	})
	return p
}

// answers reports whether the server at addr sends anything in return for request.
func answers(addr, request string) bool {
	return converse(addr, request, func(conn io.Reader) error {
		_, err := conn.Read(make([]byte, 1))
		return err
	})
}

// converse sends request on a connection of its own, and reports whether read then succeeds.
func converse(addr, request string, read func(io.Reader) error) bool {
	conn, err := net.Dial("tcp", addr)
	if err != nil {
		return false
	}
	defer func() { _ = conn.Close() }()
	if conn.SetDeadline(time.Now().Add(5*time.Second)) != nil {
		return false
	}
	_, err = io.WriteString(conn, request)
	return err == nil && read(conn) == nil
}

// run runs a set-up command to its end.
func run(t testing.TB, cmd *exec.Cmd) {
	t.Helper()
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, output)
	}
}

// Await returns once done says yes, and fails the test if that takes 90 seconds.
func Await(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(pollInterval) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// reservePort returns a TCP port that stays this test's even while its server is
// stopped. It lies below the range that the kernel hands out, and other tests pass
// over it because its UDP twin is held.
func reservePort(t testing.TB) string {
	t.Helper()
	const first, count = 12000, 20000
	var port string
	Await(t, "a free port", func() bool {
		port = strconv.Itoa(first + rand.IntN(count))
		twin, err := net.ListenPacket("udp", address(port))
		if err != nil {
			return false
		}
		t.Cleanup(func() { must(t, twin.Close()) })
		listener, err := net.Listen("tcp", address(port))
		return err == nil && listener.Close() == nil
	})
	return port
}

func address(port string) string { return net.JoinHostPort(loopback, port) }

// tempDir is shorter than t.TempDir, for socket names, and another user can reach it.
func tempDir(t testing.TB) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "lockvet")
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(dir)) })
	return dir
}

func command(dir, path string, args ...string) *exec.Cmd {
	cmd := exec.Command(path, args...)
	cmd.Dir = dir
	return cmd
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
