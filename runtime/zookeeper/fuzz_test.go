package zookeeper

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

func FuzzQueueName(f *testing.F) {
	f.Add("a/b", "a%2Fb")
	f.Add("..", queueName(".."))
	f.Add("\x00\xff", strings.Repeat("/", maxNameLength))
	f.Fuzz(func(t *testing.T, key, other string) {
		name := queueName(key)
		if name == "." || name == ".." || len(name) > maxNameLength || strings.Contains(name, "/") || strings.ContainsFunc(name, isUnprintable) {
			t.Errorf("%q has the name %q, which is not one node's", key, name)
		}
		if key != other && name == queueName(other) {
			t.Errorf("%q and %q share the name %q", key, other, name)
		}
	})
}

func FuzzSequence(f *testing.F) {
	f.Add("a_1", int32(7))
	f.Add("", int32(math.MinInt32))
	f.Fuzz(func(t *testing.T, id string, counter int32) {
		blockers([]string{id}, id) // no name may cause a panic
		node := fmt.Sprintf("%s%010d", nodePrefix(id, false), counter)
		sequence, ok := sequenceOf(node)
		if ok != (counter >= 0 && counter < math.MaxInt32) || ok && sequence != int64(counter) {
			t.Errorf("sequenceOf(%q) = %d, %t", node, sequence, ok)
		}
	})
}
