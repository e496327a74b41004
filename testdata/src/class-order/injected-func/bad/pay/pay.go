// Package pay charges wallets.
package pay

import "context"

type Service struct {
	With func(context.Context, string, func() error) error
}

func (s *Service) Charge(ctx context.Context, user string) error {
	return s.With(ctx, "wallet:"+user, func() error { return nil })
}
