// Package lock holds the process's locker.
package lock

var Default interface {
	Lock(string) (func() (bool, error), error)
}
