package testserver

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const zooKeeperJar = "/usr/share/java/zookeeper.jar"

// zooKeeperConfig allows sessions from 200 ms to two minutes.
const zooKeeperConfig = `dataDir=data
clientPortAddress=%s
clientPort=%s
tickTime=100
maxSessionTimeout=120000
maxClientCnxns=0
forceSync=no
preAllocSize=1024
admin.enableServer=false
4lw.commands.whitelist=*
`

// ZooKeeper is one running ZooKeeper server.
type ZooKeeper struct {
	*Process
	// Addr is the server's host and port.
	Addr string

	t         testing.TB
	java, dir string
}

// StartZooKeeper starts a standalone server, which looks for empty containers every 200 ms.
func StartZooKeeper(t testing.TB) *ZooKeeper {
	t.Helper()
	z := &ZooKeeper{t: t, java: zooKeeper.require(t), dir: tempDir(t)}
	port := reservePort(t)
	z.Addr = address(port)
	must(t, os.WriteFile(filepath.Join(z.dir, "zoo.cfg"), fmt.Appendf(nil, zooKeeperConfig, loopback, port), 0o600))
	z.launch()
	t.Cleanup(func() { z.Stop() }) // the process of the last restart
	return z
}

// Restart stops the server if it is running, and starts it on the same port with the same data.
func (z *ZooKeeper) Restart() {
	z.t.Helper()
	z.Stop()
	z.launch()
}

func (z *ZooKeeper) launch() {
	z.t.Helper()
	cmd := command(z.dir, z.java, "-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData",
		"-Dznode.container.checkIntervalMs=200", "-Dznode.container.maxPerMinute=1000000",
		"-cp", zooKeeperJar, "org.apache.zookeeper.server.ZooKeeperServerMain", "./zoo.cfg")
	z.Process = serve(z.t, cmd, func() bool { return strings.Contains(z.Ask("srvr"), "Mode:") })
}

// Ask returns the answer to one of ZooKeeper's four-letter commands, or "" if there is none.
func (z *ZooKeeper) Ask(word string) string {
	var answer []byte
	converse(z.Addr, word, func(conn io.Reader) (err error) {
		answer, err = io.ReadAll(conn)
		return err
	})
	return string(answer)
}
