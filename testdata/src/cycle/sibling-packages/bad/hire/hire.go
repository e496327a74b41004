// Package hire takes the team first.
package hire

import "github.com/go-redsync/redsync/v4"

func Run(rs *redsync.Redsync, id string) error {
	a, b := rs.NewMutex("squad:"+id), rs.NewMutex("recruit:"+id)
	if err := a.Lock(); err != nil {
		return err
	}
	defer a.Unlock()
	if err := b.Lock(); err != nil { // BUG: fire does the reverse // wired `^recruit:\* locked while squad:\* is held.*\(cycle\)$`
		return err
	}
	defer b.Unlock()
	return nil
}
