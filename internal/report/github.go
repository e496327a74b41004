package report

import (
	"fmt"
	"io"
	"strings"
)

// The escapes of GitHub's workflow commands.
var (
	githubData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	githubProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

func (r *Report) github(out io.Writer) error {
	var b strings.Builder
	for _, f := range r.Findings {
		// The log shows only the message, so that names the place too.
		lines := []string{r.place(f.At) + ": " + Printable(f.Text())}
		for _, step := range f.Steps {
			lines = append(lines, r.place(step.At)+": "+Printable(step.Note))
		}
		fmt.Fprintf(&b, "::error file=%s,line=%d,col=%d,title=lockvet %s::%s\n",
			githubProperty.Replace(Printable(Relative(r.Repository, f.At.File))), f.At.Line, r.characterColumn(f.At), f.Rule,
			githubData.Replace(strings.Join(lines, "\n")))
	}
	_, err := io.WriteString(out, b.String())
	return err
}
