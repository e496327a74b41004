// Package drivertest builds lockvet and modules for it to check, for tests that run the real command.
package drivertest

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// Root returns the root of the repository.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(file, "..", "..", "..")
}

// Fixtures returns the module of fixtures, which requires every library that lockvet models.
func Fixtures() string { return filepath.Join(Root(), "testdata", "src") }

// An Output is how a command ended.
type Output struct {
	Stdout, Stderr string
	Code           int
}

// Run runs a command in dir, and fails the test only if it cannot start.
func Run(t testing.TB, dir string, command ...string) Output {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		t.Fatal(err)
	}
	return Output{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// Must is Run for a command that has to succeed, and returns its standard output.
func Must(t testing.TB, dir string, command ...string) string {
	t.Helper()
	out := Run(t, dir, command...)
	if out.Code != 0 {
		t.Fatalf("%q exited with %d:\n%s%s", command, out.Code, out.Stdout, out.Stderr)
	}
	return out.Stdout
}

// Build builds the command lockvet, and returns its path.
func Build(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	Must(t, Root(), "go", "build", "-o", dir, "./cmd/lockvet")
	path, err := exec.LookPath(filepath.Join(dir, "lockvet"))
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// Write writes the files of a txtar archive below dir.
func Write(t testing.TB, dir, archive string) {
	t.Helper()
	for _, file := range txtar.Parse([]byte(archive)).Files {
		name := filepath.Join(dir, file.Name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, file.Data, 0o666)); err != nil {
			t.Fatal(err)
		}
	}
}

// InitModule makes dir the module example.com/shop, with the libraries that the fixtures have.
func InitModule(dir string) error {
	for _, name := range []string{"go.mod", "go.sum"} {
		text, err := os.ReadFile(filepath.Join(Fixtures(), name))
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, name), text, 0o666); err != nil {
			return err
		}
	}
	edit := exec.Command("go", "mod", "edit", "-module=example.com/shop", "-replace=github.com/lockvet/lockvet="+Root())
	edit.Dir = dir
	return edit.Run()
}
