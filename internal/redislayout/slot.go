package redislayout

import (
	"strconv"
	"strings"
	"sync"
)

const slots = 16384

// Slot returns the Cluster slot of key.
func Slot(key string) int {
	if _, rest, found := strings.Cut(key, "{"); found {
		if tag, _, closed := strings.Cut(rest, "}"); closed && tag != "" {
			key = tag
		}
	}
	// CRC-16/XMODEM, a byte at a time.
	var crc uint16
	for i := range len(key) {
		x := crc>>8 ^ uint16(key[i])
		x ^= x >> 4
		crc = crc<<8 ^ x<<12 ^ x<<5 ^ x
	}
	return int(crc) % slots
}

// slotTags holds for each slot the smallest base-36 number that hashes to it. A lock's own
// name cannot be the tag of its helpers, since "a}b" in braces hashes as "a".
var slotTags = sync.OnceValue(func() *[slots]string {
	tags := new([slots]string)
	for n, missing := int64(0), slots; missing > 0; n++ {
		tag := strconv.FormatInt(n, 36)
		if slot := Slot(tag); tags[slot] == "" {
			tags[slot] = tag
			missing--
		}
	}
	return tags
})
