// Package backpointers shows a field that leads back to its parent, and one that leads to another object of that type.
package backpointers

import "sync"

type audit struct{ of *Form }

func newAudit(of *Form) *audit { return &audit{of: of} }

type derivation struct{ template *Form }

type Form struct {
	mu      sync.Mutex
	audit   *audit
	derived *derivation
	fields  int
}

func blank() *Form { return &Form{} }

func New() *Form {
	f := blank()
	f.audit = newAudit(f)
	return f
}

func (f *Form) Derive() *Form {
	copied := blank()
	copied.derived = &derivation{template: f}
	return copied
}

func (f *Form) Fields() int {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.derived != nil {
		return f.derived.template.Fields()
	}
	return f.fields
}

func (f *Form) Clear() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.fields -= f.audit.of.Fields() // want `^f\.mu locked again while it is held.*\(relock\)$`
}
