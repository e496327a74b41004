// Package bad shows two keys of no class locked in opposite orders, spelled in different ways.
package bad

import (
	"context"
	"fmt"

	"github.com/go-redsync/redsync/v4"
)

type Tree interface {
	Attach(ctx context.Context, folder, doc string) error
	Detach(ctx context.Context, folder, doc string) error
}

type Library struct {
	rs   *redsync.Redsync
	tree Tree
}

func (l *Library) File(ctx context.Context, folder, doc string) error {
	folderMu, docMu := l.rs.NewMutex("folder:"+folder), l.rs.NewMutex("doc:"+doc)
	if err := folderMu.LockContext(ctx); err != nil {
		return err
	}
	defer folderMu.UnlockContext(ctx)
	if err := docMu.LockContext(ctx); err != nil {
		return err
	}
	defer docMu.UnlockContext(ctx)
	return l.tree.Attach(ctx, folder, doc)
}

func (l *Library) Trash(ctx context.Context, folder, doc string) error {
	docMu := l.rs.NewMutex(fmt.Sprintf("doc:%s", doc))
	folderMu := l.rs.NewMutex(fmt.Sprintf("folder:%s", folder))
	if err := docMu.LockContext(ctx); err != nil {
		return err
	}
	defer docMu.UnlockContext(ctx)
	if err := folderMu.LockContext(ctx); err != nil { // BUG: doc then folder; File does the reverse // want `^folder:\* locked while doc:\* is held.*\(cycle\)$`
		return err
	}
	defer folderMu.UnlockContext(ctx)
	return l.tree.Detach(ctx, folder, doc)
}
