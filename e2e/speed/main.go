//go:build unix

// Speed measures lockvet and its peers on a module, with compiled packages cached and analysis results not.
//
//	go -C e2e run ./speed [-runs=5] [-only=standalone] DIRECTORY [PACKAGES]
package main

import (
	"cmp"
	"crypto/rand"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// A contender is one way to check a module.
type contender struct {
	name string
	// program is the package to build, as seen from the directory module.
	module, program string
	// command gives the command line. A flag that holds the nonce makes go vet miss its cache.
	command func(tool, nonce string) []string
}

var contenders = []contender{
	{"standalone", "..", "./cmd/lockvet", func(tool, _ string) []string { return []string{tool} }},
	{"vettool", "..", "./cmd/lockvet", func(tool, nonce string) []string {
		return []string{"go", "vet", "-vettool=" + tool, "-include=none.invalid/" + nonce}
	}},
	{"idle", ".", "./speed/idle", func(tool, nonce string) []string {
		return []string{"go", "vet", "-vettool=" + tool, "-idle.run=" + nonce}
	}},
	{"vet", "", "", func(_, nonce string) []string { return []string{"go", "vet", "-printf.funcs=none" + nonce} }},
	{"staticcheck", ".", "honnef.co/go/tools/cmd/staticcheck", func(tool, _ string) []string { return []string{tool} }},
}

// A cost is what a command and its children used. peak is the memory of the largest process, in bytes.
type cost struct {
	cpu  time.Duration
	peak int64
}

func main() {
	log.SetFlags(0)
	runs := flag.Int("runs", 5, "how many runs to take the median of")
	only := flag.String("only", "", "measure only these contenders, separated by commas")
	flag.Parse()
	chosen := slices.DeleteFunc(contenders, func(c contender) bool {
		return *only != "" && !slices.Contains(strings.Split(*only, ","), c.name)
	})
	if flag.NArg() == 0 || *runs < 1 || len(chosen) == 0 {
		log.Fatal("usage: speed [-runs=N] [-only=standalone,vettool,idle,vet,staticcheck] DIRECTORY [PACKAGES]")
	}
	patterns := flag.Args()[1:]
	if len(patterns) == 0 {
		patterns = []string{"./..."}
	}
	if err := compare(chosen, flag.Arg(0), patterns, *runs); err != nil {
		log.Fatal(err)
	}
}

func compare(chosen []contender, dir string, patterns []string, runs int) (err error) {
	scratch, err := os.MkdirTemp("", "lockvet-speed")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	for _, c := range chosen {
		if c.program == "" {
			continue
		}
		if out, err := exec.Command("go", "build", "-C", c.module, "-o", filepath.Join(scratch, c.name), c.program).CombinedOutput(); err != nil {
			return fmt.Errorf("building %s: %w\n%s", c.program, err, out)
		}
	}
	// The contenders take turns, so that other load hits all alike. The first round only fills the compiler's cache.
	costs := make([][]cost, len(chosen))
	for round := range runs + 1 {
		for i, c := range chosen {
			used, err := c.measure(scratch, dir, patterns)
			if err != nil {
				return err
			}
			if round > 0 {
				costs[i] = append(costs[i], used)
			}
		}
	}
	fmt.Println("| contender | median CPU | least to most | peak memory |\n|---|---|---|---|")
	for i, c := range chosen {
		all := costs[i]
		slices.SortFunc(all, func(a, b cost) int { return cmp.Compare(a.cpu, b.cpu) })
		peak := slices.MaxFunc(all, func(a, b cost) int { return cmp.Compare(a.peak, b.peak) }).peak
		fmt.Printf("| %s | %.1f s | %.1f to %.1f s | %d MB |\n", c.name, all[runs/2].cpu.Seconds(), all[0].cpu.Seconds(), all[runs-1].cpu.Seconds(), peak/1e6)
	}
	return nil
}

func (c contender) measure(scratch, dir string, patterns []string) (cost, error) {
	nonce := rand.Text()
	args := append(c.command(filepath.Join(scratch, c.name), nonce), patterns...)
	if args[0] == "go" {
		// With -json, findings do not fail go vet, so that any failure is a run that did not finish.
		args = slices.Insert(args, 2, "-json")
	}
	var complaints strings.Builder
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Stderr = dir, &complaints
	cmd.Env = append(cmd.Environ(), "STATICCHECK_CACHE="+filepath.Join(scratch, nonce))
	if err := cmd.Run(); err != nil && (args[0] == "go" || cmd.ProcessState.ExitCode() != 1) {
		return cost{}, fmt.Errorf("%s: %w\n%s", c.name, err, &complaints)
	}
	peak := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	return cost{cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), peak}, nil
}
