package config

import (
	"flag"
	"strings"
)

// Flags are the settings that the command line can add to a configuration.
type Flags struct {
	strict  bool
	include []string
}

// Register declares -strict and -include.
func (f *Flags) Register(set *flag.FlagSet) {
	set.BoolVar(&f.strict, "strict", false, "turn on the strict rules")
	set.Func("include", "also read the bodies of these packages (patterns, separated by commas)", func(patterns string) error {
		f.include = append(f.include, strings.Fields(strings.ReplaceAll(patterns, ",", " "))...)
		return nil
	})
}

// Apply adds the flags to c.
func (f *Flags) Apply(c *Config) error {
	c.Strict = c.Strict || f.strict
	for _, pattern := range f.include {
		if err := c.addInclude(pattern); err != nil {
			return err
		}
	}
	return nil
}
