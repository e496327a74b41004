package vettool

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/lockvet/lockvet/internal/config"
	"github.com/lockvet/lockvet/internal/project"
)

// A note carries the configuration from the one call that runs in the go command's directory,
// -V=full, to the calls for each package. Those run in the package's directory, which for a
// dependency says nothing about the project. Their common parent process is the only link.
type note struct {
	File string
	Text []byte
}

// noteLifetime is longer than any run.
const noteLifetime = 24 * time.Hour

// notePath returns the note of the calling go command, which always sets GOCACHE. The
// host's name is part of it because containers can share a cache and a process id.
func notePath() (string, error) {
	cache := os.Getenv("GOCACHE")
	if !filepath.IsAbs(cache) {
		return "", errors.New("not started by the go command")
	}
	host, err := os.Hostname()
	return filepath.Join(cache, "lockvet-runs", fmt.Sprintf("%s-%d-%s", host, os.Getppid(), startTime(os.Getppid()))), err
}

// startTime tells a process from earlier ones with its id, whose notes may still be there. It is empty without Linux's /proc.
func startTime(pid int) string {
	const field = 19 // counted from the end of the command's name, which may hold spaces
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:]); len(fields) > field {
		return string(fields[field])
	}
	return ""
}

// startRun answers -V=full with an id that changes whenever the tool or the configuration does.
func startRun(out io.Writer) error {
	cfg, err := project.Settings()
	if err != nil {
		return err
	}
	text, err := json.Marshal(note{cfg.File, cfg.Text})
	if err != nil {
		return err
	}
	// A package that finds no note copes, or says what to do.
	_ = leaveNote(text)

	executable, err := os.Executable()
	if err != nil {
		return err
	}
	tool, err := os.ReadFile(executable)
	if err != nil {
		return err
	}
	id := sha256.Sum256(fmt.Appendf(nil, "%x %q %q", sha256.Sum256(tool), text, workspaceConfigs()))
	_, err = fmt.Fprintf(out, "lockvet version devel buildID=%x\n", id)
	return err
}

// workspaceConfigs lists the configuration file of each module, so that a new one is noticed in spite of the cache.
func workspaceConfigs() []string {
	var files []string
	for _, dir := range project.ModuleDirs() {
		if file, err := config.Find(dir); file != "" || err != nil {
			files = append(files, dir, file)
		}
	}
	return files
}

func leaveNote(text []byte) error {
	path, err := notePath()
	if err != nil {
		return err
	}
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	old, _ := os.ReadDir(dir) // Tidying up is best effort.
	for _, entry := range old {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > noteLifetime {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
	return os.WriteFile(path, text, 0o666)
}

// settings returns the configuration of the run. certain is false if it had to assume the defaults,
// as it must when a wrapper script or -toolexec stands between the go command and the tool.
func settings(u *unitConfig) (cfg *config.Config, certain bool, err error) {
	if n, ok := readNote(); ok {
		if n.File == "" {
			return config.Default(), true, nil
		}
		cfg, err = config.Parse(n.File, n.Text)
		return cfg, true, err
	}
	if file := os.Getenv(project.ConfigVariable); file != "" {
		if !filepath.IsAbs(file) {
			return nil, false, fmt.Errorf("%s must be an absolute path when go vet does not start lockvet directly", project.ConfigVariable)
		}
		cfg, err = config.Load(file)
		return cfg, true, err
	}
	if u.describe().Own {
		file, err := config.Find(u.Dir)
		if err != nil {
			return nil, false, err
		}
		if file != "" {
			return nil, false, fmt.Errorf("go vet did not start lockvet directly, so dependencies cannot find the configuration: set %s=%s", project.ConfigVariable, file)
		}
	}
	return config.Default(), false, nil
}

func readNote() (n note, ok bool) {
	path, err := notePath()
	if err != nil {
		return n, false
	}
	text, err := os.ReadFile(path)
	return n, err == nil && json.Unmarshal(text, &n) == nil
}
