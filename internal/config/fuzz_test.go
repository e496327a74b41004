package config

import (
	"path"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"
)

var namesALine = regexp.MustCompile(`^f:[1-9]\d*: |line [1-9]`)

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Add("order: &a [*a]\nfunctions: *a")
	f.Add("exclude: ['**/a*', b/]\ninclude: std")
	f.Fuzz(func(t *testing.T, text string) {
		c, err := Parse("f", []byte(text))
		if err != nil {
			// The YAML library gives no line for some errors, such as bytes that are no text.
			if problem := err.Error(); !namesALine.MatchString(problem) && !strings.HasPrefix(problem, "f: yaml: ") {
				t.Errorf("no line in %q", problem)
			}
			if len(err.Error()) > 20_000 && !strings.HasPrefix(err.Error(), "f: yaml: ") {
				t.Errorf("an error of %d bytes", len(err.Error()))
			}
			return
		}
		if c.Order == nil || c.MaxKeys < 1 || c.SpinThreshold <= 0 {
			t.Fatalf("accepted unusable settings %+v", c)
		}
		for lock, class := range c.LocalClasses {
			if _, ok := c.Order.Named(class); !ok {
				t.Errorf("%s is in class %q, which the order lacks", lock, class)
			}
		}
		for _, row := range c.Models {
			if row.Func == "" || row.Does == 0 || row.On == 0 && row.Key == 0 {
				t.Errorf("accepted the incomplete function %+v", row)
			}
		}
		if !utf8.ValidString(text) || strings.ContainsAny(text, "\r\ufeff") {
			return
		}
		windows, err := Parse("f", []byte("\ufeff"+strings.ReplaceAll(text, "\n", "\r\n")))
		if err != nil {
			t.Fatalf("as saved on Windows: %v", err)
		}
		if windows.Text = c.Text; !reflect.DeepEqual(windows, c) {
			t.Errorf("as saved on Windows: %+v, want %+v", windows, c)
		}
	})
}

// FuzzIncludes holds the matching of packages against the go command's definition, a regular expression.
func FuzzIncludes(f *testing.F) {
	f.Add("a.com/b/...", "a.com/b")
	f.Add("a...b...b", "ab")
	f.Add("a.com/.../locks/...", "a.com/b/locks")
	f.Fuzz(func(t *testing.T, pattern, importPath string) {
		expression := strings.ReplaceAll(regexp.QuoteMeta(pattern), `\.\.\.`, `.*`)
		if prefix, ok := strings.CutSuffix(expression, `/.*`); ok {
			expression = prefix + `(/.*)?`
		}
		want, err := regexp.MatchString(`(?s)^`+expression+`$`, importPath)
		if err != nil || pattern == "all" || pattern == "std" || pattern == "cmd" || !utf8.ValidString(importPath) {
			t.Skip()
		}
		if got := (&Config{Include: []string{pattern}}).Includes(importPath, false); got != want {
			t.Errorf("%q matches %q: %v, want %v", pattern, importPath, got, want)
		}
	})
}

func FuzzExcluded(f *testing.F) {
	f.Add("api/**/client.go", "api/v1/client.go")
	f.Add("*_mock.go", "a/b_mock.go")
	f.Fuzz(func(t *testing.T, pattern, name string) {
		c := &Config{Dir: "/p", Exclude: []string{pattern}}
		file := path.Join("/p", name)
		excluded := c.Excluded(file)
		if excluded && !strings.HasPrefix(file+"/", "/p/") {
			t.Errorf("%q excludes %q, which is outside the project", pattern, file)
		}
		if excluded && file != "/p" && !c.Excluded(file+"/below.go") {
			t.Errorf("%q excludes %q but not what is below it", pattern, file)
		}
	})
}
