// Package money keeps wallets.
package money

import "example.com/fixtures/class-order/two-packages-own-lockers/bad/lock"

type Service struct{ locks lock.Locker }

func New(l lock.Locker) *Service { return &Service{lock.Prefixed(l, "wallet:")} }

func (s *Service) Credit(id string) error { return s.locks.Do(id, func() error { return nil }) }
