// Package bad shows a package's pool reached through a getter inside its own transaction.
package bad

import "xorm.io/xorm"

var engine *xorm.Engine

func Init(e *xorm.Engine) { engine = e }

func DB() *xorm.Engine { return engine }

func count(table string) (int64, error) { return DB().Table(table).Count() }

func Add(v any) error {
	s := DB().NewSession()
	defer s.Close()
	if err := s.Begin(); err != nil {
		return err
	}
	if n, err := count("tags"); err != nil || n > 9 { // BUG: goes to the pool // want `^a statement goes to the pool while a transaction from it is open.*\(tx-bypass\)$`
		return err
	}
	if _, err := s.Insert(v); err != nil {
		return err
	}
	return s.Commit()
}
