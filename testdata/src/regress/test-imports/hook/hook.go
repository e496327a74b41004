// Package hook declares what the store calls under its lock.
package hook

import "sync"

type Hook interface{ Saved() }

var Mu sync.Mutex
