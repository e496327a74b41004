package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/lockvet/lockvet/internal/keyclass"
	"github.com/lockvet/lockvet/internal/rules"
)

// schemaVersion is the newest version of the schema, and the one of a file that names none.
const schemaVersion = 1

// maxKeyLimit and maxClasses are far above any real project's needs.
const (
	maxKeyLimit = 10000
	maxClasses  = 200
)

// Parse reads the text of a configuration file.
func Parse(file string, text []byte) (*Config, error) {
	return parse(file, filepath.Dir(file), text, func(n *yaml.Node) string { return fmt.Sprintf("%s:%d", file, n.Line) })
}

// ParseEmbedded reads settings that another tool took from its own file, so that their lines
// are not known. Errors begin with name, and excluded paths are relative to dir.
func ParseEmbedded(name, dir string, text []byte) (*Config, error) {
	return parse(name, dir, text, func(*yaml.Node) string { return name })
}

func parse(file, dir string, text []byte, origin func(*yaml.Node) string) (*Config, error) {
	root, err := soleDocument(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w%s", file, err, syntaxHint(text))
	}
	p := &parser{reader{origin: origin}, Default()}
	p.File, p.Dir, p.Text = file, dir, text
	p.Rules, p.LocalClasses, p.Origins = map[string]bool{}, map[string]string{}, map[string]string{}
	if root != nil && p.fits(root, 2*maxFileSize) {
		p.settings(root)
	}
	if err := errors.Join(p.problems...); err != nil {
		return nil, err
	}
	return p.Config, nil
}

// soleDocument returns the content of a YAML file, which is nil if it holds only comments.
func soleDocument(text []byte) (root *yaml.Node, err error) {
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, err
		case isEmpty(document.Content[0]):
		case root != nil:
			return nil, fmt.Errorf("line %d: a second document starts here; remove the --- line", document.Line)
		default:
			root = document.Content[0]
		}
	}
}

// A parser fills a Config.
type parser struct {
	reader
	*Config
}

func (p *parser) settings(root *yaml.Node) {
	var newer error
	p.mapping(root, fields{
		"version": func(n *yaml.Node) {
			switch version, err := strconv.ParseFloat(strings.TrimSpace(n.Value), 64); {
			case err == nil && version > schemaVersion:
				newer = fmt.Errorf("%s: this lockvet reads version %d, not %.200q; upgrade it", p.origin(n), schemaVersion, n.Value)
			case version != schemaVersion:
				p.fail(n, fmt.Sprintf("want version %d, not %.200q", schemaVersion, n.Value))
			}
		},
		"order":          p.order,
		"strict":         func(n *yaml.Node) { p.Strict = p.boolean(n) },
		"enable":         func(n *yaml.Node) { p.switchRules(n, true) },
		"disable":        func(n *yaml.Node) { p.switchRules(n, false) },
		"max-keys":       func(n *yaml.Node) { p.MaxKeys = p.number(n, 1, maxKeyLimit) },
		"spin-threshold": p.spinThreshold,
		"functions":      p.functions,
		"include":        p.include,
		"exclude":        p.exclude,
	})
	if newer != nil {
		// Keys that this version does not know are then no mistake.
		p.problems = []error{newer}
	}
}

func (p *parser) order(node *yaml.Node) {
	items := list(node)
	if len(items) > maxClasses {
		p.fail(node, fmt.Sprintf("%d classes are more than the limit of %d", len(items), maxClasses))
		return
	}
	var classes []keyclass.Class
	p.Order, _ = keyclass.NewOrder(nil) // An empty order has nothing to refuse.
	for _, item := range items {
		before := len(p.problems)
		class := p.class(item)
		if len(p.problems) > before {
			continue
		}
		// Checking after each class finds the line of the one at fault.
		order, err := keyclass.NewOrder(append(classes[:len(classes):len(classes)], class))
		if err != nil {
			p.fail(item, err.Error())
			continue
		}
		classes, p.Order = append(classes, class), order
	}
}

func (p *parser) class(node *yaml.Node) (class keyclass.Class) {
	if node.Kind == yaml.ScalarNode {
		class.Name, _ = p.word(node)
		return class
	}
	var locks []*yaml.Node
	p.mapping(node, fields{
		"class": func(n *yaml.Node) { class.Name, _ = p.word(n) },
		"locks": func(n *yaml.Node) { locks = list(n) },
		"words": func(n *yaml.Node) {
			for _, item := range list(n) {
				word, _ := p.word(item)
				class.Words = append(class.Words, word)
			}
		},
	})
	for _, lock := range locks {
		if name, ok := p.qualifiedName(lock); ok {
			p.LocalClasses[name] = class.Name
		}
	}
	return class
}

func (p *parser) switchRules(node *yaml.Node, on bool) {
	for _, item := range list(node) {
		id, ok := p.word(item)
		if !ok {
			continue
		}
		if _, err := rules.Named(id); err != nil {
			p.fail(item, err.Error())
		} else if was, named := p.Rules[id]; named && was != on {
			p.fail(item, fmt.Sprintf("rule %q is both enabled and disabled", id))
		}
		p.Rules[id] = on
	}
}

func (p *parser) spinThreshold(node *yaml.Node) {
	threshold, err := time.ParseDuration(strings.Join(strings.Fields(node.Value), ""))
	if err != nil || threshold <= 0 {
		p.fail(node, fmt.Sprintf("want a duration above zero with its unit, such as 500ms or 2s, not %.200q", node.Value))
	}
	p.SpinThreshold = threshold
}

func (p *parser) include(node *yaml.Node) {
	for _, item := range list(node) {
		if pattern, ok := p.word(item); ok {
			if err := p.addInclude(pattern); err != nil {
				p.fail(item, err.Error())
			}
		}
	}
}

// addInclude checks a package pattern and adds it to Include.
func (c *Config) addInclude(pattern string) error {
	if strings.HasPrefix(pattern, "./") || strings.HasPrefix(pattern, "../") || strings.HasPrefix(pattern, "/") || strings.Contains(pattern, "*") {
		return fmt.Errorf("include takes import paths, such as example.com/locks/... or std, not %.200q", pattern)
	}
	c.Include = append(c.Include, pattern)
	return nil
}

func (p *parser) exclude(node *yaml.Node) {
	for _, item := range list(node) {
		pattern, ok := p.text(item)
		if !ok {
			continue
		}
		if slices.ContainsFunc(globs(pattern), isBadGlob) || strings.ContainsAny(pattern, "!^$,") {
			p.fail(item, fmt.Sprintf("%.200q is not a path pattern, such as legacy/ or **/*_mock.go, below this file's directory", pattern))
		}
		p.Exclude = append(p.Exclude, pattern)
	}
}

func isBadGlob(glob string) bool {
	_, err := path.Match(glob, "")
	return err != nil || glob == ".."
}
