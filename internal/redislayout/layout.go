// Package redislayout names and decodes what the runtime stores in Redis.
// docs/runtime.md describes the layout; the scripts of package redisstore write it.
package redislayout

import (
	"crypto/rand"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/lockvet/lockvet/internal/store"
)

const (
	// Namespace starts the name of every key and channel that is not itself a lock.
	Namespace = "lockvet:1:"
	// Readers is the value of a lock that readers share.
	Readers = tokenPrefix + "readers"

	tokenPrefix = "lv1:"
	// partSuffix ends the token of a hold that its owner may give back while it waits for more.
	partSuffix = "+"
	escape     = Namespace + "key:"
)

// StoredName returns the Redis key of the lock called name. That is name itself,
// unless it could collide with one of the runtime's own keys.
func StoredName(name string) string {
	if strings.HasPrefix(name, Namespace) {
		return escape + name
	}
	return name
}

// IsHelper reports whether a Redis key is one of the runtime's own, and not a lock.
func IsHelper(key string) bool {
	return strings.HasPrefix(key, Namespace) && !strings.HasPrefix(key, escape)
}

// Helpers names the keys that serve the locks of one node, or of one Cluster slot.
type Helpers string

// NodeHelpers serve every lock of a Redis that is not a Cluster.
const NodeHelpers Helpers = Namespace

// SlotHelpers returns the helpers that live in a Cluster slot.
func SlotHelpers(slot int) Helpers { return Helpers(Namespace + "{" + slotTags()[slot] + "}:") }

// Fence names the counter behind fences and places in queues.
func (h Helpers) Fence() string { return string(h) + "fence" }

// Clients names the sorted set of waiting clients, scored by when their waiters expire.
func (h Helpers) Clients() string { return string(h) + "clients" }

// Queue names the sorted set of a lock's waiters, scored by arrival.
func (h Helpers) Queue(key string) string { return string(h) + "q:" + key }

// Readers names the sorted set of a lock's readers, scored by expiry.
func (h Helpers) Readers(key string) string { return string(h) + "r:" + key }

// Channel names the channel on which a client hears about its waiters.
func Channel(client string) string { return Namespace + "wake:" + client }

// NewClientID returns a unique id that tells an operator the host and the process.
func NewClientID() string {
	const maxHost = 63
	host, _ := os.Hostname() // the random part is enough without it
	host = strings.Map(func(r rune) rune {
		if r <= ' ' || r > '~' || r == '#' {
			return -1
		}
		return r
	}, host)
	return fmt.Sprintf("%.*s/%d/%s", maxHost, host, os.Getpid(), rand.Text()[:13])
}

// Token returns the value that marks a client's n'th request as the holder.
// A part is held while its owner waits for keys in other slots.
func Token(client string, n uint64, part bool) string {
	token := make([]byte, 0, 128)
	token = append(append(append(token, tokenPrefix...), client...), '#')
	token = strconv.AppendUint(token, n, 36)
	if part {
		token = append(token, partSuffix...)
	}
	return string(token)
}

// ClientOf returns the id of the client that made token, if one did.
func ClientOf(token string) (client string, ok bool) {
	rest, ours := strings.CutPrefix(token, tokenPrefix)
	client, _, found := strings.Cut(rest, "#")
	if !ours || !found {
		return "", false
	}
	return client, true
}

// nestings holds the letter of each store.Nesting.
const nestings = "fnx"

// AppendModes appends the letters that say how a request is nested and how it wants each key.
func AppendModes(b []byte, nesting store.Nesting, keys []store.Key) []byte {
	b = append(b, nestings[nesting])
	for _, key := range keys {
		if key.Read {
			b = append(b, 'r')
		} else {
			b = append(b, 'w')
		}
	}
	return b
}

// A Waiter is an entry in a queue. A request for several keys has the same entry in each one's.
type Waiter struct {
	Token   string
	Nesting store.Nesting
	Keys    []store.Key
}

// ParseWaiter decodes an entry: the token, the modes, and each key after its length,
// as in "lv1:web/7/Q#2 fwr 3:a:b1:c".
func ParseWaiter(entry string) (w Waiter, ok bool) {
	fields := strings.SplitN(entry, " ", 3)
	if len(fields) < 3 || len(fields[1]) < 2 || len(fields[1]) > 1+store.MaxKeys {
		return Waiter{}, false
	}
	modes, rest := fields[1], fields[2]
	nesting := strings.IndexByte(nestings, modes[0])
	if nesting < 0 {
		return Waiter{}, false
	}
	w = Waiter{Token: fields[0], Nesting: store.Nesting(nesting)}
	for _, mode := range []byte(modes[1:]) {
		digits, tail, _ := strings.Cut(rest, ":")
		length, err := strconv.Atoi(digits)
		if err != nil || length < 0 || length > len(tail) {
			return Waiter{}, false
		}
		w.Keys = append(w.Keys, store.Key{Name: tail[:length], Read: mode == 'r'})
		rest = tail[length:]
	}
	return w, rest == ""
}
