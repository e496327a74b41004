package config

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/lockvet/lockvet/internal/spelling"
)

// maxProblems keeps the errors about a file that is no configuration to a screen.
const maxProblems = 10

// A reader takes values from YAML nodes, and collects what is wrong with them.
type reader struct {
	// origin names the place of a node.
	origin   func(*yaml.Node) string
	problems []error
}

func (r *reader) fail(node *yaml.Node, problem string) {
	if len(r.problems) < maxProblems {
		r.problems = append(r.problems, errors.New(r.origin(node)+": "+problem))
	}
}

// fits reports whether a document is within a size once its aliases are written out, which can multiply it.
func (r *reader) fits(root *yaml.Node, size int) bool {
	for pending := []*yaml.Node{root}; len(pending) > 0; {
		last := pending[len(pending)-1]
		node := resolve(last)
		if size -= len(node.Value) + len(node.Content); size < 0 {
			r.fail(last, "aliases make the settings larger than the limit")
			return false
		}
		pending = append(pending[:len(pending)-1], node.Content...)
	}
	return true
}

// fields maps the keys of a mapping to the functions that read their values.
type fields map[string]func(*yaml.Node)

func (r *reader) mapping(node *yaml.Node, known fields) {
	keys := slices.Sorted(maps.Keys(known))
	if node.Kind != yaml.MappingNode {
		r.fail(node, `want lines of the form "key: value", with keys out of `+strings.Join(keys, ", "))
		return
	}
	seen := map[string]bool{}
	for pair := range slices.Chunk(node.Content, 2) {
		key, value := pair[0], resolve(pair[1])
		switch read := known[key.Value]; {
		case read == nil:
			r.fail(key, spelling.Unknown("key", key.Value, keys))
		case seen[key.Value]:
			r.fail(key, fmt.Sprintf("key %.200q is given twice", key.Value))
		case !isEmpty(value):
			read(value)
		}
		seen[key.Value] = true
	}
}

// list returns the items of a sequence. A lone value is a list of one.
func list(node *yaml.Node) []*yaml.Node {
	if node.Kind != yaml.SequenceNode {
		return []*yaml.Node{node}
	}
	var items []*yaml.Node
	for _, item := range node.Content {
		if item = resolve(item); !isEmpty(item) {
			items = append(items, item)
		}
	}
	return items
}

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isEmpty(node *yaml.Node) bool { return node.ShortTag() == "!!null" }

// text returns a single value that is not blank.
func (r *reader) text(node *yaml.Node) (string, bool) {
	text := strings.TrimSpace(node.Value)
	if node.Kind != yaml.ScalarNode || text == "" {
		r.fail(node, "want a single value here")
		return "", false
	}
	return text, true
}

// word is text for a name, in which a space or a comma shows a list that lacks its brackets.
func (r *reader) word(node *yaml.Node) (string, bool) {
	text, ok := r.text(node)
	if ok && (len(strings.Fields(text)) > 1 || strings.ContainsAny(text, ",;")) {
		r.fail(node, fmt.Sprintf("%.200q is more than one name; write a list as [a, b]", text))
		return "", false
	}
	return text, ok
}

func (r *reader) number(node *yaml.Node, least, most int) int {
	n, err := strconv.Atoi(strings.TrimSpace(node.Value))
	if err != nil || n < least || n > most {
		r.fail(node, fmt.Sprintf("want a whole number from %d to %d, not %.200q", least, most, node.Value))
	}
	return n
}

func (r *reader) boolean(node *yaml.Node) bool {
	switch strings.ToLower(strings.TrimSpace(node.Value)) {
	case "true", "yes", "on":
		return true
	case "false", "no", "off":
	default:
		r.fail(node, fmt.Sprintf("want true or false, not %.200q", node.Value))
	}
	return false
}

// slips are the usual causes of a syntax error, none of which the YAML library names.
var slips = []struct{ pattern, cause string }{
	{`(?m)^ *\t`, "is indented with a tab; use spaces"},
	{`(?m)^[^#\n]*\x{a0}`, "has a no-break space; use a plain one"},
	{"(?m)^```", "is a Markdown fence; remove it"},
	{`(?m)^[^#\n]*([-:,] +|\[)\*`, "has a value that starts with *; put it in quotes"},
}

// syntaxHint returns words to add to the syntax error in text, if one of the slips is there.
func syntaxHint(text []byte) string {
	for _, slip := range slips {
		if at := regexp.MustCompile(slip.pattern).FindIndex(text); at != nil {
			return fmt.Sprintf(" (line %d %s)", 1+bytes.Count(text[:at[0]], []byte("\n")), slip.cause)
		}
	}
	return ""
}
