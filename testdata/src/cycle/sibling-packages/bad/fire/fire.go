// Package fire takes the recruit first.
package fire

import (
	"fmt"

	"github.com/go-redsync/redsync/v4"
)

func Run(rs *redsync.Redsync, id string) error {
	a, b := rs.NewMutex(fmt.Sprintf("recruit:%s", id)), rs.NewMutex(fmt.Sprintf("squad:%v", id))
	if err := a.Lock(); err != nil {
		return err
	}
	defer a.Unlock()
	if err := b.Lock(); err != nil {
		return err
	}
	defer b.Unlock()
	return nil
}
