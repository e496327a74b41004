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

// Write prints a document as indented JSON.
func Write[Document any](out io.Writer, document Document) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(document)
}

// Read reads a file of the kind in newest, and of its version or an older one.
func Read[Document any](file string, newest Header) (*Document, error) {
	text, err := ReadAtMost(file, maxSize)
	if err != nil {
		return nil, err
	}
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	var header Header
	if err := json.Unmarshal(text, &header); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			file = fmt.Sprintf("%s:%d", file, 1+bytes.Count(text[:syntax.Offset], []byte("\n")))
		}
		return nil, fmt.Errorf("%s: not a %s in JSON and UTF-8: %w", file, newest.Kind, err)
	}
	switch {
	case header.Kind != newest.Kind || header.Version < 1:
		return nil, fmt.Errorf(`%s: not a %s: its "kind" is %.100q and its "version" %d`, file, newest.Kind, header.Kind, header.Version)
	case header.Version > newest.Version:
		return nil, fmt.Errorf("%s: this lockvet reads version %d, not %d; upgrade it", file, newest.Version, header.Version)
	}
	document := new(Document)
	if err := json.Unmarshal(text, document); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return document, nil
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
