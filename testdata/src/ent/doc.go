// Package ent is the client that ent v0.14.6 generates from ./schema, for the fixtures that use ent.
// Its migration, hook and test packages are left out, which keeps Atlas out of this module.
package ent
