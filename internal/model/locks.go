package model

const mutexes = "{sync," + deadlock + "}"

var lockRows = []Row{
	{Func: mutexes + ".{Mutex,RWMutex,Locker}.Lock", Does: Acquire, On: Receiver, Traits: Local},
	{Func: mutexes + ".{Mutex,RWMutex}.TryLock", Does: Acquire, On: Receiver, Traits: Local | Try},
	{Func: mutexes + ".RWMutex.RLock", Does: Acquire, On: Receiver, Traits: Local | Shared},
	{Func: mutexes + ".RWMutex.TryRLock", Does: Acquire, On: Receiver, Traits: Local | Shared | Try},
	{Func: mutexes + ".{Mutex,RWMutex,Locker}.Unlock", Does: Release, On: Receiver, Traits: Local},
	{Func: mutexes + ".RWMutex.RUnlock", Does: Release, On: Receiver, Traits: Local | Shared},
	{Func: mutexes + ".RWMutex.RLocker", Does: ReadView, On: Receiver},

	{Func: redsync + ".Redsync.NewMutex", Does: NewLock, Key: Arg(0), Value: Arg(1)},
	{Func: redsync + ".WithTries", Does: Tries, Value: Arg(0)},
	{Func: redsync + ".Mutex.{Lock,LockContext}", Does: Acquire, On: Receiver},
	{Func: redsync + ".Mutex.{TryLock,TryLockContext}", Does: Acquire, On: Receiver, Traits: Try},
	{Func: redsync + ".Mutex.{Unlock,UnlockContext}", Does: Release, On: Receiver},
	{Func: "{" + redsync + ".Mutex.Value," + redislock + ".Lock.Token}", Does: Inspect, On: Receiver, Traits: Chains},
	{Func: redsync + ".Mutex.{Extend,Valid}{,Context}", Does: Renew, On: Receiver},
	{Func: redsync + ".Mutex.*", Does: Inspect},

	{Func: redislock + ".Client.Obtain", Does: Acquire, Key: Arg(0), Value: Arg(2), Field: retryStrategy, Traits: AfterContext},
	{Func: redislock + ".Obtain", Does: Acquire, Key: Arg(1), Value: Arg(3), Field: retryStrategy, Traits: AfterContext},
	{Func: redislock + ".Client.ObtainMulti", Does: Acquire, Key: Arg(1), Value: Arg(3), Field: retryStrategy, Traits: Multi},
	{Func: redislock + ".ObtainMulti", Does: Acquire, Key: Arg(2), Value: Arg(4), Field: retryStrategy, Traits: Multi},
	{Func: redislock + ".NoRetry", Does: Tries},
	{Func: redislock + ".Lock.Refresh", Does: Renew, On: Receiver},
	{Func: redislock + ".Lock.*", Does: Inspect},
	{Func: redislock + ".Lock.Release", Does: Release, On: Receiver},

	{Func: rueidislock + ".Locker.{WithContext,ForceWithContext}", Does: Acquire, Key: Arg(1)},
	{Func: rueidislock + ".Locker.TryWithContext", Does: Acquire, Key: Arg(1), Traits: Try},

	{Func: etcd + ".{NewMutex,NewLocker}", Does: NewLock, On: Arg(0), Key: Arg(1)},
	{Func: etcd + ".Mutex.Lock", Does: Acquire, On: Receiver},
	{Func: etcd + ".Mutex.TryLock", Does: Acquire, On: Receiver, Traits: Try},
	{Func: etcd + ".{Mutex,Session}.*", Does: Inspect},
	{Func: etcd + ".Mutex.Unlock", Does: Release, On: Receiver},
	{Func: etcd + ".Session.Done", Does: Done, On: Receiver},
	{Func: etcd + ".Session.Close", Does: CloseSession, On: Receiver},

	{Func: zookeeper + ".NewLock", Does: NewLock, On: Arg(0), Key: Arg(1)},
	{Func: zookeeper + ".Conn.Close", Does: CloseSession, On: Receiver},
	{Func: zookeeper + ".Lock.{Lock,LockWithData}", Does: Acquire, On: Receiver},
	{Func: zookeeper + ".Lock.Unlock", Does: Release, On: Receiver},

	{Func: goZero + ".NewRedisLock", Does: NewLock, Key: Arg(1)},
	{Func: goZero + ".RedisLock.{Acquire,AcquireCtx}", Does: Acquire, On: Receiver, Traits: Try},
	{Func: goZero + ".RedisLock.*", Does: Inspect},
	{Func: goZero + ".RedisLock.{Release,ReleaseCtx}", Does: Release, On: Receiver},
}

const retryStrategy = redislock + ".Options.RetryStrategy"

// The fields of the runtime's KeySet.
const (
	ReadKeys  = lockvet + ".KeySet.Read"
	WriteKeys = lockvet + ".KeySet.Write"
)

var runtimeRows = []Row{
	{Func: lockvet + ".Client.Lock", Does: Acquire, Key: Arg(1), Traits: Reentrant},
	{Func: lockvet + ".Client.TryLock", Does: Acquire, Key: Arg(1), Traits: Reentrant | Try},
	{Func: lockvet + ".Client.RLock", Does: Acquire, Key: Arg(1), Traits: Reentrant | Shared},
	{Func: lockvet + ".Client.TryRLock", Does: Acquire, Key: Arg(1), Traits: Reentrant | Shared | Try},
	{Func: lockvet + ".Client.MultiLock", Does: Acquire, Key: Arg(1), Traits: Reentrant | Multi},
	{Func: lockvet + ".Client.TryMultiLock", Does: Acquire, Key: Arg(1), Traits: Reentrant | Multi | Try},
	{Func: lockvet + ".Client.Do", Does: Acquire, Key: Arg(1), Callback: Arg(2), Traits: Reentrant | Multi},
	{Func: lockvet + ".Client.LockSet", Does: Acquire, Key: Arg(1), Traits: Reentrant | Multi | KeySet},
	{Func: lockvet + ".Client.TryLockSet", Does: Acquire, Key: Arg(1), Traits: Reentrant | Multi | KeySet | Try},
	{Func: lockvet + ".{SQL,Pgx,Gorm}", Does: Same, On: Arg(0)},
	{Func: lockvet + ".DB.{Fenced,WithTimeout}", Does: Same, On: Receiver},
	{Func: lockvet + ".DB.Transact", Does: Transact, On: Receiver, Key: Arg(2), Callback: Arg(3), Traits: Reentrant | Multi},
	{Func: lockvet + ".DB.AfterCommit", Does: AfterCommit, On: Arg(1), Value: Arg(2)},
	{Func: lockvet + ".Tx.Commit", Does: Commit, On: Receiver},
	{Func: lockvet + ".Tx.Rollback", Does: Rollback, On: Receiver},
	{Func: lockvet + ".Lease.Release", Does: Release, On: Receiver, Traits: Detaches},
	{Func: lockvet + ".Lease.*", Does: Inspect},
	{Func: lockvet + ".Lease.Context", Does: LeaseContext, On: Receiver},
}

// The fields of go-redis's SetArgs that make a SET a claim.
const (
	SetMode     = goRedis + ".SetArgs.Mode"
	SetTTL      = goRedis + ".SetArgs.TTL"
	SetExpireAt = goRedis + ".SetArgs.ExpireAt"
)

var redisRows = []Row{
	{Func: goRedis + ".*.SetNX", Does: Claim, Key: Arg(0), Value: Arg(1), TTL: Arg(2), Traits: AfterContext},
	{Func: goRedis + ".*.SetArgs", Does: Claim, Key: Arg(1), Value: Arg(2), TTL: Arg(3), Field: SetMode},
	{Func: goRedis + ".*.{Del,Unlink,GetDel}", Does: Delete, Key: Arg(0), Traits: AfterContext},
	{Func: goRedis + ".*.DelExArgs", Does: Release, Key: Arg(1)},
	{Func: goRedis + ".NewScript", Does: Same, On: Arg(0)},
	{Func: goRedis + ".Script.{Run,Eval,EvalSha}", Does: Script, Value: Receiver, Key: Arg(1), Traits: AfterContext},
	{Func: goRedis + ".*.Eval", Does: Script, Value: Arg(0), Key: Arg(1), Traits: AfterContext},
	{Func: goRedis + ".*.{EvalSha,FCall}", Does: Script, Key: Arg(1), Traits: AfterContext},
	{Func: goRedis + ".{BoolCmd,StatusCmd,baseCmd}.{Result,Val,Err}", Does: Reply, On: Receiver},
	{Func: goRedis + ".{Pipeliner,Pipeline}.Exec", Does: Flush},
	{Func: goRedis + ".*.Watch", Does: Watch, Callback: Arg(0), Traits: AfterContext},
	{Func: goRedis + ".*.{Pipelined,TxPipelined}", Does: Run, Callback: Arg(0), Traits: AfterContext},
	{
		Func: goRedis + ".*.{Set,SetEx,SetEX,SetXX,GetSet,MSet,Append,Decr,DecrBy,IncrBy,IncrByFloat,HSet,HMSet,HSetNX,HDel,HIncrBy," +
			"LPush,RPush,LPop,RPop,LRem,LSet,LTrim,SAdd,SRem,SPop,ZAdd,ZRem,ZIncrBy,XAdd,Rename,Expire,PExpire,ExpireAt,PExpireAt}",
		Does: Overwrite, Key: Arg(0), Traits: AfterContext,
	},
}
