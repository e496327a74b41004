package interp

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/model"
	"github.com/lockvet/lockvet/internal/value"
)

// format makes a call to one of fmt's functions, which call the String methods of their operands.
func (r *run) format(s *state, c call, row *model.Row) []*state {
	format, operands := c.operand(row, row.Value), c.args[len(c.args)-1].Elements()
	var verbs []value.Verb
	if format != nil && format.Form == value.Text {
		verbs, _ = value.ParseFormat(format.Name)
	}
	if c.in.Has(flow.Forwards) {
		r.outcome.Did |= flow.Formats
	}
	out := []*state{s}
	callMethod := func(operand *value.Value, name string) {
		if operand.Form != value.Box || !r.mayLock(name) {
			return
		}
		var next []*state
		for _, s := range out {
			next = append(next, r.callNamed(s, call{site: c.site, name: name, args: []*value.Value{operand.A}, method: true, within: c.within}, nil)...)
		}
		out = r.merge(next, r.here(c.site))
	}
	for i, operand := range operands {
		if len(out) == 1 && len(c.results) == 1 && c.results[0] == flow.Text {
			operands[i] = r.spelt(out[0], c, operand, verbs, i)
		}
		printed := format == nil || slices.ContainsFunc(verbs, func(v value.Verb) bool {
			return v.Arg == i && (strings.IndexByte("sqxXw", v.Letter) >= 0 || v.Letter == 'v' && !v.GoSyntax)
		})
		switch {
		case row.Field != "":
			callMethod(operand, operand.Name+"."+row.Field)
		case printed && operand.In != nil && flow.Last(operand.In.Name) != "LogValue":
			callMethod(operand, operand.In.Name)
		}
	}
	if len(operands) > 0 {
		c.args = append(slices.Clone(c.args[:len(c.args)-1]), r.List(operands...))
	}
	if writer := c.operand(row, row.On); writer != nil {
		callMethod(writer, writer.Name+".Write")
		for _, s := range out {
			r.writeText(s, writer.Unbox(), r.formatted(c, r.knownFormat(s, format)))
		}
	}
	for _, s := range out {
		r.shape(s, c, func(kind flow.Kind) *value.Value {
			switch {
			case kind == flow.Text:
				return r.formatted(c, r.knownFormat(s, format))
			case kind == flow.Error && len(c.results) == 1:
				return r.Make(value.Term{Form: value.Failure, Name: madeHere, N: r.here(c.site), A: r.List(operands...)})
			}
			return nil
		})
	}
	return out
}

// spelt returns the text that the String method of a constant or a new struct gives for the operand at an index, or else that operand.
func (r *run) spelt(s *state, c call, operand *value.Value, verbs []value.Verb, index int) *value.Value {
	if operand.Form != value.Box || !operand.A.Is(value.Int, value.Text, value.Alloc) ||
		slices.ContainsFunc(verbs, func(v value.Verb) bool { return v.Arg == index && v.Letter != 's' && v.Letter != 'v' }) {
		return operand
	}
	method := operand.Name + ".String"
	if fn := r.body(method); fn == nil || fn.Effects != 0 {
		return operand
	}
	out := r.callNamed(s.fork(), call{site: c.site, name: method, args: []*value.Value{operand.A}, method: true, results: []flow.Kind{flow.Text}, within: c.within}, nil)
	if len(out) != 1 || out[0].result.Template() == "" {
		return operand
	}
	return out[0].result
}

// formatted returns the text that a format makes of the call's operands, or nil.
func (r *run) formatted(c call, format *value.Value) *value.Value {
	list := c.args[len(c.args)-1]
	if list.Form != value.List && list.Form != value.Nil {
		return nil
	}
	operands := list.Elements()
	piece := func(i int, plain bool) *value.Value {
		if i >= len(operands) {
			return r.Of(value.Unknown, list)
		}
		operand := operands[i]
		if plain && (operand.In == nil || operand.Form != value.Box || operand.In.Name == "") || !operand.Unbox().Is(value.Text, value.Concat) {
			return operand.Unbox()
		}
		return r.Make(value.Term{Form: value.Result, Name: "format", A: operand})
	}
	var pieces []*value.Value
	switch {
	case format == nil:
		for i := range operands {
			pieces = append(pieces, piece(i, true))
		}
	case format.Form == value.Text:
		verbs, tail := value.ParseFormat(format.Name)
		for _, verb := range verbs {
			pieces = append(pieces, r.Text(verb.Before), piece(verb.Arg, verb.Plain && (verb.Letter == 's' || verb.Letter == 'v')))
		}
		pieces = append(pieces, r.Text(tail))
	default:
		r.depend(format)
		return nil
	}
	return r.Concat(pieces...)
}

// joined returns the texts of a list with a separator between them, or as a path if there is none.
func (r *run) joined(s *state, list, separator *value.Value) *value.Value {
	if list.Form != value.List {
		return nil
	}
	if separator == nil {
		separator = r.Text("/")
	}
	var pieces []*value.Value
	for i, element := range r.elements(s, list) {
		if i > 0 {
			pieces = append(pieces, separator)
		}
		pieces = append(pieces, element)
	}
	return r.Concat(pieces...)
}

// replaced returns a known text with something in place of each placeholder, or nil.
func (r *run) replaced(text, placeholder, with *value.Value) *value.Value {
	if placeholder.Form != value.Text || placeholder.Name == "" || text.Template() == "" {
		return nil
	}
	var pieces []*value.Value
	for _, piece := range text.Pieces() {
		if piece.Form != value.Text {
			pieces = append(pieces, piece)
			continue
		}
		for i, part := range strings.Split(piece.Name, placeholder.Name) {
			if i > 0 {
				pieces = append(pieces, with)
			}
			pieces = append(pieces, r.Text(part))
		}
	}
	return r.Concat(pieces...)
}

func (r *run) knownFormat(s *state, format *value.Value) *value.Value {
	if format == nil {
		return nil
	}
	return r.text(s, format)
}

func (r *run) mayLock(name string) bool {
	fn := r.body(name)
	return fn != nil && fn.Effects&(flow.Locks|flow.Dynamic) != 0
}

// encode makes a call that calls one method of its operand, if that has it.
func (r *run) encode(s *state, c call, operand *value.Value, method string) []*state {
	name := operand.Name + "." + method
	if operand.Form != value.Box || operand.Kind != flow.Ref || !r.mayLock(name) {
		return r.passOver(s, c, escapeNone)
	}
	out := r.callNamed(s, call{site: c.site, name: name, args: []*value.Value{operand.A}, method: true, within: c.within}, nil)
	for _, s := range out {
		r.finish(s, c)
	}
	return out
}

// mayFormatLocker reports whether the arguments include a value whose formatting or encoding takes a lock.
func (r *run) mayFormatLocker(args []*value.Value) bool {
	return slices.ContainsFunc(args, func(arg *value.Value) bool {
		if arg.Form == value.List {
			return r.mayFormatLocker(arg.Elements())
		}
		return arg.Form == value.Box && arg.In != nil && (r.mayLock(arg.In.Name) || arg.Kind == flow.Ref && r.mayLock(arg.Name+".MarshalJSON"))
	})
}

// builtText returns what has been written to a builder of this run, or nil.
func (r *run) builtText(s *state, builder *value.Value) *value.Value {
	if builder.Form != value.Alloc || r.noted(s, noteMade, builder) == nil || r.noted(s, noteClobbered, builder) != nil {
		return nil
	}
	return cmp.Or(s.env.Get(r.field(builder, &builderText)), r.Text(""))
}

var builderText = flow.Instr{Op: flow.OpField, Name: "text", Kind: flow.Text}

// writeText adds a text or a character to a builder. More is nil if it is not known.
func (r *run) writeText(s *state, builder, more *value.Value) {
	switch text := r.builtText(s, builder); {
	case text == nil:
	case more == nil || slices.ContainsFunc(r.loops, func(l *loop) bool {
		return r.noted(s, noteMade, builder).Time < l.began && (l.final || !l.counted)
	}):
		r.clobberVariable(s, builder)
	case more.Form == value.Int:
		r.bind(s, r.field(builder, &builderText), r.Concat(text, r.Text(string(rune(more.N)))))
	default:
		r.bind(s, r.field(builder, &builderText), r.Concat(text, more))
		if len(r.loops) > 0 {
			r.loops[len(r.loops)-1].listed = true
		}
	}
}
