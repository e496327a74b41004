// Package handoverhand shows a walk that locks each node but the one it started from.
package handoverhand

import "sync"

type Rope struct {
	mu          sync.Mutex
	left, right *Rope
	text        string
}

func (r *Rope) Pieces() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.collect(nil)
}

func (r *Rope) collect(pieces []string) []string {
	at := r
	for at.right != nil {
		pieces = append(pieces, at.right.text)
		next := at.left
		if at != r {
			at.mu.Unlock()
		}
		next.mu.Lock()
		at = next
	}
	pieces = append(pieces, at.text)
	if at != r {
		at.mu.Unlock()
	}
	return pieces
}
