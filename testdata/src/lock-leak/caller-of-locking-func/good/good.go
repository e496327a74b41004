// Package good shows a caller that always releases the lock which another package hands it.
package good

import (
	"fmt"

	"example.com/fixtures/lock-leak/caller-of-locking-func/good/pager"
)

type Editor struct{ pages *pager.Table }

func (e *Editor) Patch(id, offset int, data []byte) error {
	page, err := e.pages.Checkout(id)
	if err != nil {
		return err
	}
	defer page.Done()
	if offset < 0 || offset+len(data) > len(page.Data) {
		return fmt.Errorf("patch outside page %d", id)
	}
	copy(page.Data[offset:], data)
	return nil
}
