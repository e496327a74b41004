// Package schema describes the one entity of the generated client.
package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
)

type Wallet struct{ ent.Schema }

func (Wallet) Fields() []ent.Field { return []ent.Field{field.Int("cents")} }
