// Package lockorder defines an Analyzer that reports locks taken in a dangerous
// order, taken twice, kept, or outlived by a goroutine.
//
// Its rules are class-order, cycle, same-class, relock, lock-leak,
// unchecked-lock, goroutine-escape, too-many-keys and the strict
// manual-multilock. "lockvet explain RULE" describes each.
package lockorder
