// Package stock counts items.
package stock

import (
	"context"

	"github.com/go-redsync/redsync/v4"

	"example.com/fixtures/class-order/embedded-base-service/bad/base"
)

type Service struct{ base.Service }

func New(rs *redsync.Redsync) *Service { return &Service{base.New(rs, "stock")} }

func (s *Service) Take(ctx context.Context, item string) error {
	return s.Locked(ctx, item, func() error { return nil })
}
