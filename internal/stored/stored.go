// Package stored reads and writes the JSON files that outlive a run, each of which names its kind and version.
package stored

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
)

// maxSize is far above the graph or the baseline of any real project.
const maxSize = 64 << 20

// A Header begins every stored file.
type Header struct {
	Kind    string `json:"kind"`
	Version int    `json:"version"`
}

// Print writes a value as indented JSON.
func Print[Value any](out io.Writer, value Value) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// Write prints a document, unless it is too large for [Read].
func Write[Document any](out io.Writer, document Document) error {
	var text bytes.Buffer
	if err := Print(&text, document); err != nil {
		return err
	}
	if text.Len() > maxSize {
		return fmt.Errorf("the file would be larger than the limit of %d MiB; check fewer packages at a time", maxSize>>20)
	}
	_, err := text.WriteTo(out)
	return err
}

// Read reads a file of the kind in newest, and of its version or an older one.
func Read[Document any](file string, newest Header) (*Document, error) {
	text, err := ReadAtMost(file, maxSize)
	if err != nil {
		return nil, err
	}
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	malformed := func(err error) error {
		return fmt.Errorf("%s:%d: not a %s in JSON and UTF-8: %w", file, lineOf(err, text), newest.Kind, err)
	}
	var header Header
	switch err := json.Unmarshal(text, &header); {
	case err != nil:
		return nil, malformed(err)
	case header.Kind != newest.Kind || header.Version < 1:
		return nil, fmt.Errorf(`%s: not a %s: its "kind" is %.100q and its "version" %d`, file, newest.Kind, header.Kind, header.Version)
	case header.Version > newest.Version:
		return nil, fmt.Errorf("%s: this lockvet reads version %d, not %d; upgrade it", file, newest.Version, header.Version)
	}
	document := new(Document)
	if err := json.Unmarshal(text, document); err != nil {
		return nil, malformed(err)
	}
	return document, nil
}

// lineOf returns the line of text at which decoding it failed.
func lineOf(err error, text []byte) int {
	var offset int64
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = syntax.Offset
	} else if misfit, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		offset = misfit.Offset
	}
	return 1 + bytes.Count(text[:offset], []byte("\n"))
}

// ReadAtMost returns the content of a file, and refuses one of more than limit bytes.
func ReadAtMost(file string, limit int64) ([]byte, error) {
	f, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	text, err := io.ReadAll(io.LimitReader(f, limit+1))
	if err == nil && int64(len(text)) > limit {
		return nil, fmt.Errorf("%s: larger than the limit of %d MiB", file, limit>>20)
	}
	return text, err
}
