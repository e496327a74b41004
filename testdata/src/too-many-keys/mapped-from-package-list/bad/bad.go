// Package bad shows keys built from a package's list of regions.
package bad

import (
	"context"

	lockrt "github.com/lockvet/lockvet/runtime"
)

var regions = []string{"af", "an", "as", "eu", "na", "oc", "sa"}

func Rollout(ctx context.Context, locks *lockrt.Client, fn func(context.Context) error) error {
	var keys []string
	for _, r := range regions {
		keys = append(keys, "region:"+r)
	}
	return locks.Do(ctx, keys, fn) // BUG: seven keys // want `^7 keys in one multi-lock.*\(too-many-keys\)$`
}
