package config

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/lockvet/lockvet/internal/model"
	"github.com/lockvet/lockvet/internal/spelling"
)

// maxArgument is the highest position of an argument that an operand can name.
const maxArgument = 200

var actions = map[string]model.Action{
	"acquire":  model.Acquire,
	"release":  model.Release,
	"begin":    model.Begin,
	"commit":   model.Commit,
	"rollback": model.Rollback,
}

// receiverMarks are what Go's other spellings of a method add: (*path.Type).Method and path.(*Type).Method.
var receiverMarks = strings.NewReplacer("(", "", ")", "", "*", "")

func (p *parser) functions(node *yaml.Node) {
	for _, item := range list(node) {
		before := len(p.problems)
		row := p.function(item)
		if len(p.problems) > before {
			continue
		}
		if problem := contradiction(row); problem != "" {
			p.fail(item, problem)
		}
		p.Models = append(p.Models, row)
	}
}

func (p *parser) function(node *yaml.Node) (row model.Row) {
	trait := func(trait model.Trait) func(*yaml.Node) {
		return func(n *yaml.Node) {
			if p.boolean(n) {
				row.Traits |= trait
			}
		}
	}
	p.mapping(node, fields{
		"func":     func(n *yaml.Node) { row.Func = p.funcName(n) },
		"does":     func(n *yaml.Node) { row.Does = p.action(n) },
		"object":   func(n *yaml.Node) { row.On = p.operand(n) },
		"key":      func(n *yaml.Node) { row.Key = p.operand(n) },
		"callback": func(n *yaml.Node) { row.Callback = p.operand(n) },
		"try":      trait(model.Try),
		"shared":   trait(model.Shared),
		"local":    trait(model.Local),
	})
	if row.On == 0 && row.Key == 0 {
		row.On = model.Receiver
	}
	return row
}

// contradiction says why a row makes no sense, if it makes none.
func contradiction(row model.Row) string {
	lock := row.Does == model.Acquire || row.Does == model.Release
	switch {
	case row.Func == "" || row.Does == 0:
		return `a function needs both "func" and "does"`
	case !lock && (row.Key != 0 || row.Traits != 0):
		return `"key", "try", "shared" and "local" are only for acquire and release`
	case row.Callback != 0 && row.Does != model.Acquire && row.Does != model.Begin:
		return `"callback" is only for acquire and begin`
	case row.Key != 0 && row.Traits&model.Local != 0:
		return `a local lock is named by "object", not by "key"`
	}
	return ""
}

func (p *parser) action(node *yaml.Node) model.Action {
	action, ok := actions[strings.ToLower(strings.TrimSpace(node.Value))]
	if !ok {
		p.fail(node, spelling.Unknown("action", node.Value, slices.Sorted(maps.Keys(actions))))
	}
	return action
}

func (p *parser) operand(node *yaml.Node) model.Operand {
	if strings.TrimSpace(node.Value) == "receiver" {
		return model.Receiver
	}
	return model.Arg(p.number(node, 0, maxArgument))
}

// qualifiedName reads the name of a function or a lock, and records where it was written.
func (p *parser) qualifiedName(node *yaml.Node) (string, bool) {
	text, ok := p.word(node)
	if !ok {
		return "", false
	}
	name := receiverMarks.Replace(text)
	if !strings.Contains(path.Base(name), ".") {
		p.fail(node, fmt.Sprintf("%.200q lacks its package; write import/path.Name or import/path.Type.Name", text))
		return "", false
	}
	if first, taken := p.Origins[name]; taken {
		p.fail(node, fmt.Sprintf("%.200q is already named at %s", text, first))
		return "", false
	}
	p.Origins[name] = p.origin(node)
	return name, true
}

func (p *parser) funcName(node *yaml.Node) string {
	name, _ := p.qualifiedName(node)
	return model.Name(name)
}
