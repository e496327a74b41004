// Package project finds the one configuration of a run, and checks it against the program.
package project

import (
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/lockvet/lockvet/internal/config"
)

// ConfigVariable is the environment variable that names a configuration file outright.
const ConfigVariable = "LOCKVET_CONFIG"

// Settings reads the configuration of a run in the working directory,
// and checks the functions and locks that it names.
func Settings() (*config.Config, error) {
	file := os.Getenv(ConfigVariable)
	if file == "" {
		var err error
		if file, err = config.Find("."); err != nil {
			return nil, err
		}
	}
	cfg, err := config.Load(file)
	if err != nil {
		return nil, err
	}
	return cfg, CheckNames(cfg)
}

// CheckGoverns returns an error if the module in dir has a configuration that is not the run's.
// Its packages would otherwise be judged, silently, by settings that their authors did not write.
func CheckGoverns(cfg *config.Config, dir string) error {
	if os.Getenv(ConfigVariable) != "" {
		return nil
	}
	file, err := config.Find(dir)
	if err != nil || file == "" || sameFile(file, cfg.File) {
		return err
	}
	return fmt.Errorf("%s does not apply to a run from this directory: run from its module, keep one file for the workspace beside go.work, or name one in %s", file, ConfigVariable)
}

func sameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

// ModuleDirs returns the directories of the user's modules, of which a workspace has several.
func ModuleDirs() []string {
	// Outside a module there is nothing to list, and loading the packages reports a broken one.
	out, _ := exec.Command("go", "list", "-m", "-f", "{{.Dir}}").Output()
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == '\n' || r == '\r' })
}
