package zookeeper

import (
	"crypto/sha256"
	"fmt"
	"math"
	"net/url"
	"strconv"
	"strings"
)

// Each key is a container under the root, and each request for it an ephemeral
// sequential child: "w" or "r", the request's id, "_" and the sequence number.
const (
	writeMark = "w"
	readMark  = "r"

	maxNameLength = 200
)

// queueName returns a node name for any key, and the same one for no other key.
func queueName(key string) string {
	name := url.PathEscape(key)
	if len(name) > maxNameLength || name == "." || name == ".." {
		return fmt.Sprintf("#%x", sha256.Sum256([]byte(key))) // no escaped key has a #
	}
	return name
}

func nodePrefix(id string, read bool) string {
	if read {
		return readMark + id + "_"
	}
	return writeMark + id + "_"
}

// sequenceOf returns a node's place in its queue. It fails on a node that is not a
// request, and once the queue's 32-bit counter has run out.
func sequenceOf(node string) (sequence int64, ok bool) {
	sequence, err := strconv.ParseInt(node[strings.LastIndexByte(node, '_')+1:], 10, 32)
	return sequence, err == nil && sequence >= 0 && sequence < math.MaxInt32
}

// blockers returns the nodes that own must wait for, the nearest first.
func blockers(queue []string, own string) (ahead []string) {
	place, _ := sequenceOf(own)
	nearest := int64(-1)
	for _, node := range queue {
		sequence, ok := sequenceOf(node)
		if !ok || sequence >= place || strings.HasPrefix(own, readMark) && strings.HasPrefix(node, readMark) {
			continue
		}
		ahead = append(ahead, node)
		if sequence > nearest {
			nearest, ahead[0], ahead[len(ahead)-1] = sequence, node, ahead[0]
		}
	}
	return ahead
}
