// Package fake is an implementation that only tests use.
package fake

import "example.com/fixtures/regress/test-imports/hook"

type recorder struct{}

func New() hook.Hook { return recorder{} }

func (recorder) Saved() {
	hook.Mu.Lock()
	defer hook.Mu.Unlock()
}
