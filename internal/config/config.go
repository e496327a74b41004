// Package config holds a project's settings, which are the same for every driver.
package config

import (
	"time"

	"github.com/lockvet/lockvet/internal/keyclass"
	"github.com/lockvet/lockvet/internal/model"
	"github.com/lockvet/lockvet/internal/rules"
)

// A Config is a project's checked settings.
type Config struct {
	Order *keyclass.Order
	// LocalClasses puts local locks, named "import/path.Type.field" or "import/path.variable", in a class of Order.
	LocalClasses map[string]string
	MaxKeys      int
	// SpinThreshold is the shortest fixed pause that is no spin.
	SpinThreshold time.Duration
	// Include holds patterns of packages whose bodies are read although they are not the user's.
	Include []string
	// Models describe in-house lock and transaction functions.
	Models []model.Row

	// Strict turns on the strict rules, but for those that Rules turns off.
	Strict bool
	// Rules holds the rules that were turned on or off by name.
	Rules map[string]bool
	// Exclude holds patterns of files, relative to Dir, whose findings are left out.
	Exclude []string
	Dir     string
	// Origins says where each function of Models and each lock of LocalClasses was written, for errors.
	Origins map[string]string
	// File and Text are what the settings were read from. Both are empty for the defaults.
	File string
	Text []byte
}

// Default returns the settings of a project that has none of its own.
func Default() *Config {
	return &Config{Order: keyclass.Default, MaxKeys: keyclass.DefaultMaxKeys, SpinThreshold: time.Second}
}

// Enabled reports whether the rule with that id is on.
func (c *Config) Enabled(id string) bool {
	if on, named := c.Rules[id]; named {
		return on
	}
	rule, err := rules.Named(id)
	return err == nil && (c.Strict || !rule.Strict)
}

// A Source gives the settings for the package in a directory.
type Source func(dir string) (*Config, error)

// Fixed returns a source that gives every package the same settings.
func Fixed(c *Config) Source {
	return func(string) (*Config, error) { return c, nil }
}
