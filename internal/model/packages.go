package model

import (
	"slices"
	"strings"
)

const (
	deadlock    = "github.com/sasha-s/go-deadlock"
	lockvet     = "github.com/lockvet/lockvet/runtime"
	redsync     = "github.com/go-redsync/redsync"
	redislock   = "github.com/bsm/redislock"
	rueidislock = "github.com/redis/rueidis/rueidislock"
	etcd        = "go.etcd.io/etcd/client/concurrency"
	zookeeper   = "github.com/go-zookeeper/zk"
	goZero      = "github.com/zeromicro/go-zero/core/stores/redis"
	goRedis     = "github.com/redis/go-redis"
	sql         = "database/sql"
	sqlx        = "github.com/jmoiron/sqlx"
	pgx         = "github.com/jackc/pgx"
	pgxpool     = "github.com/jackc/pgx/pgxpool"
	gorm        = "gorm.io/gorm"
	bun         = "github.com/uptrace/bun"
	xorm        = "xorm.io/xorm"
	errgroup    = "golang.org/x/sync/errgroup"

	// Ent is imported by every client that ent generates.
	Ent = "entgo.io/ent"
	// EntClient stands for the import path of any such client.
	EntClient = "entgo.io/ent/generated"
)

var resourceLibraries = []string{
	lockvet, redsync, redislock, rueidislock, etcd, zookeeper, goZero, goRedis,
	sql, sqlx, pgx, pgxpool, gorm, bun, xorm, Ent, EntClient,
}

// IsResourceLibrary reports whether path is a modelled distributed-lock or transaction library.
func IsResourceLibrary(path string) bool { return slices.Contains(resourceLibraries, Name(path)) }

// InResourceLibrary reports whether path is, or is a part of, such a library.
func InResourceLibrary(path string) bool {
	return under(Name(path), resourceLibraries) || path == "github.com/redis/rueidis"
}

// IsLocalLock reports whether the named type is a lock of this process.
func IsLocalLock(typeName string) bool {
	pkg, name := cutLast(typeName)
	return (pkg == "sync" || pkg == deadlock) && (name == "Mutex" || name == "RWMutex" || name == "Locker")
}

// IsWaitable reports whether goroutines meet at values of the named type.
func IsWaitable(typeName string) bool {
	return slices.Contains([]string{"sync.WaitGroup", "sync.Cond", "sync.Once", errgroup + ".Group"}, typeName)
}

// MeansTaken reports whether the named error or error type says that somebody else holds the lock.
func MeansTaken(name string) bool {
	return slices.Contains([]string{
		redsync + ".ErrFailed", redislock + ".ErrNotObtained", rueidislock + ".ErrNotLocked",
		etcd + ".ErrLocked", lockvet + ".ErrTaken",
	}, Name(name))
}

// MeansEnded reports whether the named error says that a transaction is over.
func MeansEnded(name string) bool { return name == sql+".ErrTxDone" || name == pgx+".ErrTxClosed" }

// MeansCancelled reports whether the named error says that a context has ended.
func MeansCancelled(name string) bool {
	return name == "context.Canceled" || name == "context.DeadlineExceeded"
}

// ContextErr is the method that tells whether a context has ended.
const ContextErr = "context.Context.Err"

var observabilityLibraries = []string{
	"go.uber.org/zap", "github.com/rs/zerolog", "github.com/sirupsen/logrus", "github.com/go-logr/logr",
	"github.com/go-kit/log", "github.com/golang/glog", "k8s.io/klog", "github.com/hashicorp/go-hclog",
	"github.com/zeromicro/go-zero/core/logx", "github.com/prometheus", "go.opentelemetry.io", "go.opencensus.io",
	"github.com/DataDog", "github.com/getsentry", "github.com/stretchr/testify", "github.com/pkg/errors",
	"github.com/google/uuid",
}

var standardIO = []string{"os", "io", "net/http", "net/smtp", "net/rpc"}

// MayWork reports whether a call into a package whose bodies are not read may
// wait or touch a store, rather than only compute, log or count.
func MayWork(path string) bool {
	if first, _, _ := strings.Cut(path, "/"); !strings.Contains(first, ".") {
		return slices.Contains(standardIO, path)
	}
	return !Observes(path)
}

// AnswersAtOnce reports whether a function is one of go-redis's that wait for nothing but the server's reply.
func AnswersAtOnce(name string) bool {
	owner, method := cutLast(Name(name))
	pkg, typeName := cutLast(owner)
	return pkg == goRedis && (strings.HasSuffix(typeName, "Cmd") ||
		slices.Contains([]string{"Get", "MGet", "HGet", "HGetAll", "Exists", "TTL", "PTTL", "Incr", "SIsMember", "Ping"}, method))
}

// Observes reports whether a package only logs, counts or traces.
func Observes(path string) bool { return under(path, observabilityLibraries) }

var observerVerbs = []string{
	"Debug", "Info", "Warn", "Error", "Trace", "Log", "Print", "Inc", "Dec", "Observe", "Count", "Gauge", "Timing", "Metric",
}

// SoundsLikeObserver reports whether an unresolved method is named as those of
// loggers and metrics are. It serves only to tell such a call from guarded work.
func SoundsLikeObserver(method string) bool {
	return slices.ContainsFunc(observerVerbs, func(verb string) bool {
		rest, ok := strings.CutPrefix(method, verb)
		return ok && (len(rest) <= 3 || rest == "Context" || verb == "Log" && rest[0] < 'a')
	})
}

// IsVolatile reports whether a function of this package may give another result for the same arguments.
func IsVolatile(path string) bool {
	return under(path, []string{"time", "sync", "context", "math/rand", "crypto/rand", "os", "io", "bufio", "runtime", "go.uber.org/atomic"})
}

func under(path string, roots []string) bool {
	return slices.ContainsFunc(roots, func(root string) bool {
		rest, ok := strings.CutPrefix(path, root)
		return ok && (rest == "" || rest[0] == '/')
	})
}

// IsHandle reports whether the named struct of a library stands for a lock, a pool, a transaction or a way to reach one.
func IsHandle(typeName string) bool {
	pkg, name := cutLast(typeName)
	if pkg == "time" || pkg == "sync" {
		return name == "Timer" || name == "Ticker" || name == "Map"
	}
	return IsResourceLibrary(pkg) && slices.Contains([]string{
		"Client", "ClusterClient", "Conn", "DB", "Engine", "EngineGroup", "KeySet", "Lease", "Lock", "Mutex", "NamedStmt",
		"Options", "Pool", "RedisLock", "Redsync", "Script", "Session", "SetArgs", "Stmt", "Tx",
	}, name)
}

// DeclaresCommonInterfaces reports whether types everywhere implement the interfaces of a package.
func DeclaresCommonInterfaces(path string) bool {
	return under(path, []string{"io", "fmt", "net", "sort", "hash", "encoding", "sync", "log", "container", "database/sql/driver", "crypto"})
}
