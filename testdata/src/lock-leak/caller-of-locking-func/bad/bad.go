// Package bad shows a caller that misses one release of a lock which another package hands it.
package bad

import (
	"fmt"

	"example.com/fixtures/lock-leak/caller-of-locking-func/bad/pager"
)

type Editor struct{ pages *pager.Table }

func (e *Editor) Patch(id, offset int, data []byte) error {
	page, err := e.pages.Checkout(id)
	if err != nil {
		return err
	}
	if offset < 0 || offset+len(data) > len(page.Data) {
		return fmt.Errorf("patch outside page %d", id) // BUG: the page stays locked // want `^returns with pager\.Page\.mu held.*\(lock-leak\)$`
	}
	copy(page.Data[offset:], data)
	page.Done()
	return nil
}
