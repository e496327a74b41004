package main

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
)

type remark struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Message string `json:"message"`
}

type finding struct {
	remark
	Rule  string   `json:"rule"`
	Steps []remark `json:"steps"`
}

func (f finding) same(other finding) bool { return f.Rule == other.Rule && f.remark == other.remark }

func (f finding) String() string {
	return fmt.Sprintf("%s %s:%d: %s", f.Rule, f.File, f.Line, f.Message)
}

// runLockvet fails unless every package was analysed: a partial run would count as misses.
func runLockvet(binary, dir string) ([]finding, error) {
	binary, err := exec.LookPath(binary)
	if err != nil {
		return nil, err
	}
	if binary, err = filepath.Abs(binary); err != nil {
		return nil, err
	}
	var stderr strings.Builder
	cmd := exec.Command(binary, "-format=json", "-test=false", "./...")
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	// Exit code 1 means findings.
	if err != nil && cmd.ProcessState.ExitCode() != 1 {
		return nil, fmt.Errorf("lockvet: %w\n%s", err, &stderr)
	}
	var report struct {
		Findings []finding `json:"findings"`
	}
	if err := json.Unmarshal(out, &report); err != nil {
		return nil, fmt.Errorf("reading lockvet's report: %w\n%s", err, &stderr)
	}
	return report.Findings, nil
}
