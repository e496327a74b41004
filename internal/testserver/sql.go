package testserver

import (
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
)

// Postgres is a running PostgreSQL server.
type Postgres struct {
	// Addr is the server's host and port.
	Addr string
}

// StartPostgres starts a server with an empty database.
func StartPostgres(t testing.TB) Postgres {
	t.Helper()
	bin := filepath.Dir(postgres.require(t))
	dir, port := tempDir(t), reservePort(t)
	isRoot := os.Geteuid() == 0 // as whom PostgreSQL refuses to run
	if isRoot {
		must(t, os.Chown(dir, nobody, nobody))
	}
	tool := func(name string, args ...string) *exec.Cmd {
		cmd := command(dir, filepath.Join(bin, name), args...)
		cmd.SysProcAttr = childAttributes(isRoot)
		return cmd
	}
	run(t, tool("initdb", "-D", "data", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"))
	server := serve(t, tool("postgres", "-D", "data", "-h", loopback, "-p", port, "-k", "", "-F", "-N", "200"), func() bool {
		return tool("pg_isready", "-h", loopback, "-p", port, "-U", "postgres").Run() == nil
	})
	server.stopSignal = syscall.SIGQUIT // a kill would leave its children and shared memory behind
	t.Cleanup(server.Stop)
	return Postgres{Addr: address(port)}
}

// DSN is the URL of the database.
func (p Postgres) DSN() string { return "postgres://postgres@" + p.Addr + "/postgres?sslmode=disable" }

// MariaDB is a running MariaDB server.
type MariaDB struct {
	// Addr is the server's host and port.
	Addr string
}

// StartMariaDB starts a server with an empty database.
func StartMariaDB(t testing.TB) MariaDB {
	t.Helper()
	path := mariaDB.require(t)
	dir, port := tempDir(t), reservePort(t)
	tool := func(name string, args ...string) *exec.Cmd {
		common := []string{
			"--no-defaults", "--datadir=" + filepath.Join(dir, "data"), "--tmpdir=" + dir, "--skip-name-resolve",
			"--innodb-log-file-size=8M", "--innodb-flush-log-at-trx-commit=0", "--debug-no-sync",
		}
		if os.Geteuid() == 0 {
			common = append(common, "--user=root")
		}
		return command(dir, name, append(common, args...)...)
	}
	run(t, tool("mariadb-install-db", "--auth-root-authentication-method=normal"))
	cmd := tool(path, "--bind-address="+loopback, "--port="+port, "--socket="+filepath.Join(dir, "socket"), "--character-set-server=utf8mb4")
	t.Cleanup(serve(t, cmd, func() bool { return answers(address(port), "") }).Stop)
	return MariaDB{Addr: address(port)}
}

// DSN names the database for go-sql-driver/mysql.
func (m MariaDB) DSN() string { return "root@tcp(" + m.Addr + ")/test" }
