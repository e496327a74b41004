// Package spinretry defines an Analyzer that reports loops that retry a lock
// too fast or for ever.
//
// Its rules are spin and endless-retry. "lockvet explain RULE" describes each.
package spinretry
