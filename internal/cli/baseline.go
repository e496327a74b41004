package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/lockvet/lockvet/internal/baseline"
)

func recordBaseline(in *invocation) (int, error) {
	request, err := in.parseRequest(".lockvet-baseline.json")
	if err != nil {
		return 0, err
	}
	a, err := in.analyse(request)
	if err != nil {
		return 0, err
	}
	if len(a.Errors) > 0 {
		in.printErrors(a)
		return 0, errors.New("no baseline was written, since it would be incomplete")
	}
	entries := a.identify(a.findings())
	if err := in.emit(func(out io.Writer) error { return baseline.Write(out, entries) }); err != nil {
		return 0, err
	}
	in.note(fmt.Sprintf("recorded %s; check with -baseline=%s", countFindings(len(entries)), in.outputFile))
	return exitClean, nil
}
