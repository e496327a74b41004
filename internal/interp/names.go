package interp

import (
	"slices"
	"strings"

	"github.com/lockvet/lockvet/internal/flow"
)

// The names in the user's code say what its author meant. They excuse, pair or
// give roles; that something is a lock or a transaction only a model row says.

func containsFold(text string, words ...string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

// soundsLikeAcquire reports whether a function's name says that it returns with a lock.
func soundsLikeAcquire(fn *flow.Func) bool {
	name := strings.ToLower(flow.Last(fn.Name))
	for _, other := range []string{"unlock", "block", "clock", "withlock", "nolock", "locked"} {
		name = strings.ReplaceAll(name, other, "")
	}
	return !fn.Has(flow.Closure) && containsFold(name, "lock", "acquire", "obtain")
}

func soundsLikeRelease(fn *flow.Func) bool {
	return containsFold(flow.Last(fn.Name), "unlock", "release")
}

func isUnlockMethod(fn *flow.Func) bool {
	name := flow.Last(fn.Name)
	return fn.Has(flow.Method) && (name == "Unlock" || name == "RUnlock")
}

// soundsLikeRenewal reports whether a function is a lock type's way of extending a lease.
func soundsLikeRenewal(name string) bool {
	return containsFold(flow.Last(name), "extend", "renew", "refresh", "keepalive") && containsFold(flow.Short(name), "lock", "lease", "mutex")
}

func soundsLikeWrapper(name string) bool {
	return containsFold(flow.Last(name), "wrap", "error", "annotate", "trace", "stack")
}

// soundsLikeSingleton reports whether a key is meant to let one process at a time do something.
func soundsLikeSingleton(key string) bool {
	return containsFold(key, "leader", "elect", "cron", "job", "schedul", "singleton")
}

// soundsLikeFixedRole reports whether an operand always plays the same part beside another of its type.
func soundsLikeFixedRole(name string) bool {
	return containsFold(name, "parent", "child", "prev", "next", "root", "old", "new") && !containsFold(name, "holder", "folder")
}

// soundsLikeEnd reports whether a field is one of the two ends of a transfer.
func soundsLikeEnd(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc([]string{"from", "to", "src", "dst", "source", "dest", "target"}, func(end string) bool { return strings.HasPrefix(name, end) })
}

// soundsLikeComingOrGoing reports whether a function may run while its object is not among its keeper's.
func soundsLikeComingOrGoing(fn *flow.Func) bool {
	return containsFold(flow.Last(fn.Name), "new", "init", "start", "open", "add", "join", "register", "connect", "attach",
		"close", "stop", "remove", "delete", "leave", "detach", "destroy", "release", "clean", "shutdown", "quit", "exit")
}
