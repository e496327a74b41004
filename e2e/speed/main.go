//go:build unix

// Speed measures lockvet and its peers on a module whose packages are compiled already.
//
//	go -C e2e run ./speed [-runs=5] [-only=standalone] [-warm] [-edit=FILE] DIRECTORY [PACKAGES]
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
	// command is the command line. TOOL is the program, SCRATCH a directory, and NONCE a word that makes go vet miss its cache.
	// With -json, findings do not fail go vet, so that any failure is a run that did not finish.
	command string
}

var contenders = []contender{
	{"standalone", "..", "./cmd/lockvet", "TOOL"},
	{"baseline", "..", "./cmd/lockvet", "TOOL baseline -o=SCRATCH/baseline.json"},
	{"graph", "..", "./cmd/lockvet", "TOOL graph"},
	{"vettool", "..", "./cmd/lockvet", "go vet -json -vettool=TOOL -include=none.invalid/NONCE"},
	{"plugin", ".", "./gcl", "TOOL run --config=SCRATCH/golangci.yml --enable-only=lockvet --allow-parallel-runners"},
	{"idle", ".", "./speed/idle", "go vet -json -vettool=TOOL -idle.run=NONCE"},
	{"vet", "", "", "go vet -json -printf.funcs=noneNONCE"},
	{"staticcheck", ".", "honnef.co/go/tools/cmd/staticcheck", "TOOL"},
}

// A trial is what the contenders are measured on.
type trial struct {
	dir, scratch string
	patterns     []string
	// warm keeps the results of analysis from run to run, and edit names a file that changes before each.
	warm bool
	edit string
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
	var t trial
	flag.BoolVar(&t.warm, "warm", false, "keep cached results of analysis between runs")
	flag.StringVar(&t.edit, "edit", "", "add a function to this Go `file` of the module for each run")
	flag.Parse()
	chosen := slices.DeleteFunc(contenders, func(c contender) bool {
		return *only != "" && !slices.Contains(strings.Split(*only, ","), c.name)
	})
	if flag.NArg() == 0 || *runs < 1 || len(chosen) == 0 {
		log.Fatal("usage: speed [flags] DIRECTORY [PACKAGES]; -only takes standalone, baseline, graph, vettool, plugin, idle, vet and staticcheck")
	}
	if t.dir, t.patterns = flag.Arg(0), flag.Args()[1:]; len(t.patterns) == 0 {
		t.patterns = []string{"./..."}
	}
	if err := t.compare(chosen, *runs); err != nil {
		log.Fatal(err)
	}
}

func (t trial) compare(chosen []contender, runs int) (err error) {
	if t.scratch, err = os.MkdirTemp("", "lockvet-speed"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(t.scratch)) }()
	settings, err := os.ReadFile("../golangci/.golangci.yml")
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(t.scratch, "golangci.yml"), settings, 0o666); err != nil {
		return err
	}
	for _, c := range chosen {
		if c.program == "" {
			continue
		}
		if out, err := exec.Command("go", "build", "-C", c.module, "-o", filepath.Join(t.scratch, c.name), c.program).CombinedOutput(); err != nil {
			return fmt.Errorf("building %s: %w\n%s", c.program, err, out)
		}
	}
	// The contenders take turns, so that other load hits all alike. The first round only fills caches.
	costs := make([][]cost, len(chosen))
	for round := range runs + 1 {
		for i, c := range chosen {
			used, err := t.measure(c)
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
		fmt.Printf("| %s | %.2f s | %.2f to %.2f s | %d MB |\n", c.name, all[runs/2].cpu.Seconds(), all[0].cpu.Seconds(), all[runs-1].cpu.Seconds(), peak/1e6)
	}
	return nil
}

func (t trial) measure(c contender) (_ cost, err error) {
	nonce := rand.Text()
	if t.edit != "" {
		file := filepath.Join(t.dir, t.edit)
		original, readErr := os.ReadFile(file)
		if readErr != nil {
			return cost{}, readErr
		}
		defer func() { err = errors.Join(err, os.WriteFile(file, original, 0o666)) }()
		if err := os.WriteFile(file, fmt.Appendf(slices.Clip(original), "\nfunc Added%s() {}\n", nonce), 0o666); err != nil {
			return cost{}, err
		}
	}
	if t.warm {
		nonce = "warm"
	}
	placeholders := strings.NewReplacer("TOOL", filepath.Join(t.scratch, c.name), "SCRATCH", t.scratch, "NONCE", nonce)
	var args []string
	for word := range strings.FieldsSeq(c.command) {
		args = append(args, placeholders.Replace(word))
	}
	var complaints strings.Builder
	cmd := exec.Command(args[0], append(args[1:], t.patterns...)...)
	cmd.Dir, cmd.Stderr = t.dir, &complaints
	cache := filepath.Join(t.scratch, c.name+nonce)
	cmd.Env = append(cmd.Environ(), "STATICCHECK_CACHE="+cache, "GOLANGCI_LINT_CACHE="+cache)
	if err := cmd.Run(); err != nil && (args[0] == "go" || cmd.ProcessState.ExitCode() != 1) {
		return cost{}, fmt.Errorf("%s: %w\n%s", c.name, err, &complaints)
	}
	peak := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	return cost{cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), peak}, nil
}
