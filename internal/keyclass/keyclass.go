// Package keyclass reads the class of a lock key. The analyzer and the runtime
// share it, so that they cannot disagree about the order of two keys.
package keyclass

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// DefaultMaxKeys is how many distributed keys may be held at once.
const DefaultMaxKeys = 5

// separators split a key into segments.
const separators = ":/.{}"

// A Class is a kind of resource, and the words by which a key names it.
type Class struct {
	Name  string
	Words []string
}

// An Order ranks classes from the one that is locked first to the one that is locked last.
type Order struct {
	classes []Class
	ranks   map[string]int
}

// Default is the order of a project that declares none.
var Default = defaultOrder()

func defaultOrder() *Order {
	order, err := NewOrder([]Class{
		{"funds", []string{"funds", "wallet", "balance", "payment"}},
		{"asset", []string{"asset", "points"}},
		{"stock", []string{"stock", "inventory", "sku"}},
		{"coupon", []string{"coupon", "voucher"}},
		{"activity", []string{"activity", "campaign"}},
	})
	if err != nil {
		panic(err)
	}
	return order
}

// NewOrder checks classes and ranks them as given. A class with no words is known by its name.
func NewOrder(classes []Class) (*Order, error) {
	order := &Order{ranks: map[string]int{}}
	for rank, class := range classes {
		if class.Name == "" {
			return nil, errors.New("a class has no name")
		}
		if _, taken := order.Named(class.Name); taken {
			return nil, fmt.Errorf("class %q is declared twice", class.Name)
		}
		words := slices.Clone(class.Words)
		if len(words) == 0 {
			words = []string{class.Name}
		}
		for i, word := range words {
			if word == "" || strings.ContainsAny(word, separators+"*") {
				return nil, fmt.Errorf("class %q: word %q must not be empty or contain any of %s*", class.Name, word, separators)
			}
			words[i] = strings.ToLower(word)
			if bare := trimLockWords(words[i]); bare != words[i] {
				return nil, fmt.Errorf("class %q: keys are read without their lock or mutex, so write %q for %q", class.Name, bare, word)
			}
			if other, taken := order.ranks[words[i]]; taken && other != rank {
				return nil, fmt.Errorf("word %q is in both class %q and class %q", word, classes[other].Name, class.Name)
			}
			order.ranks[words[i]] = rank
		}
		order.classes = append(order.classes, Class{class.Name, words})
	}
	return order, nil
}

// Classes returns the classes, first to last. The caller must not change them.
func (o *Order) Classes() []Class { return o.classes }

// Named returns the rank of the class called name.
func (o *Order) Named(name string) (rank int, ok bool) {
	rank = slices.IndexFunc(o.classes, func(c Class) bool { return c.Name == name })
	return rank, rank >= 0
}

// OfTemplate returns the rank of a key whose unknown parts are written as *.
// With no class, the rank is one past the last.
func (o *Order) OfTemplate(template string) (rank int, ok bool) {
	if rank, ok = o.read(template, func(suffix string, _ bool) bool { return suffix[0] == '*' }); !ok {
		return rank, false
	}
	// In stock_v2:coupon:*, the runtime takes v2 for an id and so stops at an earlier word.
	if asKey, ok := o.OfKey(strings.ReplaceAll(template, "*", "0")); ok {
		rank = asKey
	}
	return rank, true
}

// OfKey returns the rank of a key. With no class, the rank is one past the last.
// A key does not show which of its parts were variable, so what follows a class
// word and a _ or - counts as an id if it ends the key or holds a digit.
func (o *Order) OfKey(key string) (rank int, ok bool) {
	return o.read(key, func(suffix string, last bool) bool {
		return last || strings.ContainsAny(suffix, "0123456789")
	})
}

func (o *Order) read(text string, isID func(suffix string, last bool) bool) (rank int, ok bool) {
	for rest := strings.ToLower(text); rest != ""; {
		segment := rest
		rest = ""
		if i := strings.IndexAny(segment, separators); i >= 0 {
			segment, rest = segment[:i], segment[i+1:]
		}
		segment = trimLockWords(segment)
		if rank, ok := o.ranks[segment]; ok {
			return rank, true
		}
		for i := 1; i < len(segment)-1; i++ {
			if segment[i] != '_' && segment[i] != '-' {
				continue
			}
			if rank, ok := o.ranks[trimLockWords(segment[:i])]; ok && isID(segment[i+1:], rest == "") {
				return rank, true
			}
			if i > maxWordLength {
				break
			}
		}
	}
	return len(o.classes), false
}

// maxWordLength keeps the reading of a key linear in its length.
const maxWordLength = 128

func trimLockWords(segment string) string {
	for _, prefix := range [...]string{"lock_", "lock-", "mutex_", "mutex-"} {
		segment = strings.TrimPrefix(segment, prefix)
	}
	for _, suffix := range [...]string{"_lock", "-lock", "_mutex", "-mutex"} {
		segment = strings.TrimSuffix(segment, suffix)
	}
	return segment
}
