package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/lockvet/lockvet/internal/source"
)

// Terminal styles.
const (
	bold  = "1"
	faint = "2"
	red   = "31"
)

// maxLine is how many characters of a source line are shown.
const maxLine = 200

func (r *Report) text(out io.Writer) error {
	var b strings.Builder
	for _, f := range r.Findings {
		fmt.Fprintf(&b, "%s %s %s\n", r.styled(bold, r.place(f.At)+":"), Printable(f.Message), r.styled(red, "("+f.Rule+")"))
		if line := strings.TrimSpace(r.Files.Line(f.At)); line != "" {
			fmt.Fprintf(&b, "%s %.*s\n", r.styled(faint, fmt.Sprintf("%7d |", f.At.Line)), maxLine, Printable(line))
		}
		for _, step := range f.Steps {
			fmt.Fprintf(&b, "          %s\n", r.styled(faint, r.place(step.At)+": "+Printable(step.Note)))
		}
	}
	_, err := io.WriteString(out, b.String())
	return err
}

func (r *Report) place(at source.Pos) string {
	return fmt.Sprintf("%s:%d:%d", Printable(Relative(r.Dir, at.File)), at.Line, at.Col)
}

func (r *Report) styled(style, text string) string {
	if !r.Colour {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}
