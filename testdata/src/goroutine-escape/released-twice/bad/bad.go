// Package bad shows a distributed lock released by both the starter and its goroutine.
package bad

import (
	"context"
	"log/slog"
	"time"

	"github.com/bsm/redislock"
)

type Encoder interface {
	Encode(ctx context.Context, video string) error
}

type Studio struct {
	locks   *redislock.Client
	encoder Encoder
}

func (s *Studio) StartEncoding(ctx context.Context, video string) error {
	lock, err := s.locks.Obtain(ctx, "video:"+video, time.Hour, nil)
	if err != nil {
		return err
	}
	defer lock.Release(ctx) // BUG: the goroutine releases it too
	background := context.WithoutCancel(ctx)
	go func() { // want `^video:\*.*\(goroutine-escape\)$`
		defer lock.Release(background)
		if err := s.encoder.Encode(background, video); err != nil {
			slog.Error("encode", "video", video, "err", err)
		}
	}()
	return nil
}
