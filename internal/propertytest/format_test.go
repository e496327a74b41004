package propertytest

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/lockvet/lockvet/internal/value"
)

// An operand prints as its own index, whatever the verb.
type operand int

func (o operand) Format(out fmt.State, _ rune) { _, _ = fmt.Fprintf(out, "<%d>", int(o)) }

// wellFormed matches the formats that go vet accepts, with up to nine indexed operands.
var wellFormed = regexp.MustCompile(`^([^%]|%%|%[-+# 0]*\d{0,3}(\.\d{1,3})?(\[[1-9]\])?[bcdefgoqstvxX])*$`)

// FuzzFormat holds the reading of a key's format against what package fmt makes of it.
func FuzzFormat(f *testing.F) {
	f.Add("stock:%d:%05s/100%%")
	f.Add("%[2]s:%-4.2v:%[1]q")
	operands := make([]any, 12)
	for i := range operands {
		operands[i] = operand(i)
	}
	f.Fuzz(func(t *testing.T, format string) {
		if !wellFormed.MatchString(format) {
			t.Skip()
		}
		verbs, tail := value.ParseFormat(format)
		var got strings.Builder
		for _, verb := range verbs {
			fmt.Fprintf(&got, "%s<%d>", verb.Before, verb.Arg)
		}
		want, _, _ := strings.Cut(fmt.Sprintf(format, operands...), "%!(EXTRA")
		if !strings.Contains(want, "%!") && !strings.Contains(format, "%!") && got.String()+tail != want {
			t.Errorf("%q is read as %q, but gives %q", format, got.String()+tail, want)
		}
	})
}
