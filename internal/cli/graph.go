package cli

import (
	"errors"
	"io"
	"maps"
	"slices"

	"github.com/lockvet/lockvet/internal/drawing"
	"github.com/lockvet/lockvet/internal/order"
	"github.com/lockvet/lockvet/internal/services"
)

func graph(in *invocation) (int, error) {
	var opts drawing.Options
	formatName := in.flags.String("format", "mermaid", "")
	in.flags.StringVar(&opts.Focus, "focus", "", "")
	in.flags.BoolVar(&opts.All, "all", false, "")
	request, err := in.parseRequest("")
	if err != nil {
		return 0, err
	}
	formats := maps.Clone(drawing.Formats)
	formats["json"] = nil // an export, and no drawing
	draw, err := choose(formats, *formatName)
	if err != nil {
		return 0, err
	}
	if draw == nil && opts.Focus != "" {
		return 0, errors.New("-focus is for drawings; an exported graph is always whole")
	}
	// Tests add nothing to the graph.
	request.Tests = false
	a, err := in.analyse(request)
	if err != nil {
		return 0, err
	}
	if len(a.Errors) > 0 {
		in.printErrors(a)
		return 0, errors.New("no graph was written, since it would be incomplete")
	}
	graphs := slices.Clone(a.Graphs)
	for _, service := range a.imported {
		graphs = append(graphs, service.Graph)
	}
	whole := order.Merge(graphs...)
	if draw == nil {
		return exitClean, in.emit(func(out io.Writer) error { return services.Export(out, whole, a.Portable) })
	}
	// Programs share their distributed keys, but not their local locks.
	cycles := whole.Distributed().Cycles()
	for _, g := range graphs {
		cycles = append(cycles, g.Cycles()...)
	}
	return exitClean, in.print(draw(drawing.New(whole, cycles, opts)))
}
