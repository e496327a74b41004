// Package bad shows a returned unlock function that one path never calls.
package bad

import (
	"context"
	"errors"

	"github.com/go-zookeeper/zk"
)

type Profiles interface {
	Email(ctx context.Context, user string) (string, error)
	SetEmail(ctx context.Context, user, email string) error
}

type Service struct {
	conn     *zk.Conn
	profiles Profiles
}

func (s *Service) lockProfile(user string) (func() error, error) {
	l := zk.NewLock(s.conn, "/locks/profile/"+user, zk.WorldACL(zk.PermAll))
	if err := l.Lock(); err != nil {
		return nil, err
	}
	return l.Unlock, nil
}

func (s *Service) ChangeEmail(ctx context.Context, user, email string) error {
	unlock, err := s.lockProfile(user)
	if err != nil {
		return err
	}
	current, err := s.profiles.Email(ctx, user)
	if err != nil {
		return errors.Join(err, unlock())
	}
	if current == email {
		return nil // BUG: returns without calling unlock // want `^returns with /locks/profile/\* held.*\(lock-leak\)$`
	}
	defer unlock()
	return s.profiles.SetEmail(ctx, user, email)
}
