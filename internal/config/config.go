// Package config holds a project's settings, which are the same for every driver.
package config

import (
	"time"

	"github.com/lockvet/lockvet/internal/keyclass"
	"github.com/lockvet/lockvet/internal/model"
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
}

// Default returns the settings of a project that has none of its own.
func Default() *Config {
	return &Config{Order: keyclass.Default, MaxKeys: keyclass.DefaultMaxKeys, SpinThreshold: time.Second}
}
