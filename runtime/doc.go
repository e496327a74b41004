// Package runtime takes distributed locks in Redis: several keys at once, all or none,
// in one order, renewed while they are held, and fenced.
//
// The standard library has a package of the same name, so import this one as lockrt:
//
//	lease, err := locks.MultiLock(ctx, "coupon:"+code, "stock:"+sku)
//	if err != nil {
//		return err
//	}
//	defer lease.Release(ctx)
//	return checkout(lease.Context())
//
// Work under a lease should use [Lease.Context], which ends before anybody else can
// have the keys. The guarantees and their limits are in docs/runtime.md.
package runtime
