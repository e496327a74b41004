// Package bad shows ZooKeeper locks that a constructor keeps in fields.
package bad

import "github.com/go-zookeeper/zk"

type Job struct{ first, second *zk.Lock }

func NewJob(c *zk.Conn, item, user string) *Job {
	acl := zk.WorldACL(zk.PermAll)
	return &Job{
		first:  zk.NewLock(c, "/locks/stock/"+item, acl),
		second: zk.NewLock(c, "/locks/funds/"+user, acl),
	}
}

func (j *Job) Run(work func() error) error {
	if err := j.first.Lock(); err != nil {
		return err
	}
	defer j.first.Unlock()
	if err := j.second.Lock(); err != nil { // BUG: funds after stock // want `^/locks/funds/\* locked while /locks/stock/\* is held.*\(class-order\)$`
		return err
	}
	defer j.second.Unlock()
	return work()
}
