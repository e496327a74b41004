package vettool

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"os"
	"path/filepath"
	"reflect"

	"golang.org/x/tools/go/analysis"
)

// uncachedName is the file that holds the fact when the output is a directory.
const uncachedName = "fact"

// writeFact writes the package's output, which is empty if there is no fact.
//
// The go command hands the output's path to importers, and also copies it into its cache, ignoring
// errors. So a run that must not be cached writes a directory: that can be handed on but not copied.
func writeFact(u *unitConfig, fact analysis.Fact, cacheable bool) error {
	if u.VetxOutput == "" {
		return nil
	}
	var encoded bytes.Buffer
	if fact != nil {
		if err := gob.NewEncoder(&encoded).Encode(fact); err != nil {
			return fmt.Errorf("%s: encoding its fact: %w", u.ImportPath, err)
		}
	}
	file := u.VetxOutput
	if !cacheable {
		if err := os.MkdirAll(file, 0o777); err != nil {
			return err
		}
		file = filepath.Join(file, uncachedName)
	}
	return os.WriteFile(file, encoded.Bytes(), 0o666)
}

// followsUncached reports whether an import's output is a directory. The go command cannot
// hash one, so the importer's key would miss a change in it, and must not be cached either.
func followsUncached(u *unitConfig) bool {
	for _, output := range u.PackageVetx {
		if isDir(output) {
			return true
		}
	}
	return false
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// readFacts returns the facts that engine exported for the package's imports.
func readFacts(u *unitConfig, engine *analysis.Analyzer) (map[string]analysis.Fact, error) {
	facts := map[string]analysis.Fact{}
	for path, file := range u.PackageVetx {
		if isDir(file) {
			file = filepath.Join(file, uncachedName)
		}
		encoded, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		if len(encoded) == 0 {
			continue
		}
		fact := reflect.New(reflect.TypeOf(engine.FactTypes[0]).Elem()).Interface().(analysis.Fact)
		if err := gob.NewDecoder(bytes.NewReader(encoded)).Decode(fact); err != nil {
			return nil, fmt.Errorf("%s: decoding the fact of %s: %w", u.ImportPath, path, err)
		}
		facts[path] = fact
	}
	return facts, nil
}
