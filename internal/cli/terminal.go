package cli

import (
	"io"
	"os"

	"golang.org/x/term"
)

func isTerminal(out io.Writer) bool {
	file, ok := out.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// A statusLine is one line that is written over as the work goes on. Only a terminal gets it.
type statusLine struct{ out io.Writer }

// eraseLine returns to the start of the line and blanks it.
const eraseLine = "\r\x1b[K"

func newStatusLine(out io.Writer) statusLine {
	if !isTerminal(out) {
		out = io.Discard
	}
	return statusLine{out}
}

func (s statusLine) show(text string) { _, _ = io.WriteString(s.out, eraseLine+"lockvet: "+text) }

func (s statusLine) clear() { _, _ = io.WriteString(s.out, eraseLine) }
