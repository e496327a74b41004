package runtime

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lockvet/lockvet/internal/keyclass"
	"github.com/lockvet/lockvet/internal/store"
)

// A rankedKey is a key with the place of its class in the order.
type rankedKey struct {
	store.Key
	rank int
}

func (s *settings) rank(key store.Key) rankedKey {
	rank, _ := s.order.OfKey(key.Name)
	return rankedKey{key, rank}
}

// compare is the global order: by class, unclassed last, then by bytes.
func (k rankedKey) compare(other rankedKey) int {
	if k.rank != other.rank {
		return cmp.Compare(k.rank, other.rank)
	}
	return strings.Compare(k.Name, other.Name)
}

// sorted returns the distinct keys of set in the global order.
func (s *settings) sorted(set KeySet) ([]store.Key, error) {
	keys := make([]store.Key, 0, len(set.Write)+len(set.Read))
	for _, name := range set.Write {
		keys = append(keys, store.Key{Name: name})
	}
	for _, name := range set.Read {
		keys = append(keys, store.Key{Name: name, Read: true})
	}
	switch {
	case len(keys) == 0:
		return nil, store.Invalidf("no keys")
	case indexOf(keys, "") >= 0:
		return nil, store.Invalidf("empty key")
	case len(keys) == 1:
		return keys, nil
	}
	ranked := make([]rankedKey, 0, keyclass.DefaultMaxKeys)
	for _, key := range keys {
		ranked = append(ranked, s.rank(key))
	}
	// A stable sort keeps a key's write before its read, so the write is the one that stays.
	slices.SortStableFunc(ranked, rankedKey.compare)
	keys = keys[:0]
	for i, key := range ranked {
		if i == 0 || key.Name != ranked[i-1].Name {
			keys = append(keys, key.Key)
		}
	}
	return keys, s.checkLimit(nil, keys)
}

func (s *settings) checkLimit(held, wanted []store.Key) error {
	if len(held)+len(wanted) <= s.maxKeys {
		return nil
	}
	return fmt.Errorf("%w: %q would be held at once and the limit is %d; split the work, lock one coarser key, or raise WithMaxKeys",
		ErrTooManyKeys, keyNames(slices.Concat(held, wanted)), s.maxKeys)
}

// nesting checks that the holder of held may ask for wanted, which is sorted.
func (s *settings) nesting(held, wanted []store.Key) (store.Nesting, error) {
	if len(held) == 0 || len(wanted) == 0 {
		return store.Outermost, nil
	}
	if err := s.checkLimit(held, wanted); err != nil {
		return 0, err
	}
	classes := s.order.Classes()
	first, nesting := s.rank(wanted[0]), store.InOrder
	for _, key := range held {
		prior := s.rank(key)
		if prior.rank > first.rank && prior.rank < len(classes) {
			return 0, fmt.Errorf("%w: %q (%s) is wanted while %q (%s) is held; take both in one MultiLock, or take %[2]q first",
				ErrOrder, first.Name, classes[first.rank].Name, prior.Name, classes[prior.rank].Name)
		}
		if prior.compare(first) > 0 {
			nesting = store.OutOfOrder
		}
	}
	return nesting, nil
}

func indexOf(keys []store.Key, name string) int {
	return slices.IndexFunc(keys, func(key store.Key) bool { return key.Name == name })
}
