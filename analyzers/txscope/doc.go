// Package txscope defines an Analyzer that reports transactions that outlast
// their lock, stay open, are bypassed, or are used after their end.
//
// Its rules are early-unlock, lock-in-tx, tx-leak, tx-bypass, tx-after-end and
// tx-goroutine. "lockvet explain RULE" describes each.
package txscope
