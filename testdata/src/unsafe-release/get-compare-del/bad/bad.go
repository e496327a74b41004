// Package bad shows a release method that compares and deletes in two commands.
package bad

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/redis/go-redis/v9"
)

type Boards struct{ rdb redis.UniversalClient }

func boardKey(id string) string { return "lock:board:" + id }

func (b *Boards) lock(ctx context.Context, id string) (string, error) {
	token := rand.Text()
	ok, err := b.rdb.SetNX(ctx, boardKey(id), token, 5*time.Second).Result()
	if err != nil {
		return "", err
	}
	if !ok {
		return "", errors.New("board is being edited")
	}
	return token, nil
}

func (b *Boards) unlock(ctx context.Context, id, token string) error {
	holder, err := b.rdb.Get(ctx, boardKey(id)).Result()
	if err != nil {
		return err
	}
	if holder != token {
		return errors.New("lock was lost")
	}
	return b.rdb.Del(ctx, boardKey(id)).Err() // BUG: the lock can change hands after the GET // want `^lock:board:\*.*\(unsafe-release\)$`
}

func (b *Boards) Edit(ctx context.Context, id string, change func(context.Context) error) error {
	token, err := b.lock(ctx, id)
	if err != nil {
		return err
	}
	defer b.unlock(ctx, id, token)
	return change(ctx)
}
