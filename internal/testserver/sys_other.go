//go:build !linux

package testserver

import "syscall"

// Only Linux ends a child with its parent, so elsewhere every server counts as missing.
const (
	supported    = false
	pauseSignal  = syscall.Signal(0)
	resumeSignal = syscall.Signal(0)
)

func childAttributes(bool) *syscall.SysProcAttr { return nil }
