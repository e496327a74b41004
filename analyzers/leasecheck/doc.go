// Package leasecheck defines an Analyzer that reports Redis locks that never
// expire or whose release can free another holder's lock.
//
// Its rules are no-expiry, unsafe-release and the strict release-context and
// coarse-key. "lockvet explain RULE" describes each.
package leasecheck
