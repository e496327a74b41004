package lower

import (
	"slices"

	"github.com/lockvet/lockvet/internal/flow"
	"github.com/lockvet/lockvet/internal/model"
)

// smallHelper is the size, in SSA instructions, up to which a function with no
// effect is kept for its results: it may build a key, an error or a pause.
const smallHelper = 80

func (d *draft) kept() bool {
	return d.Effects != 0 || d.Has(flow.Closure) && d.Free > 0 ||
		d.size <= smallHelper && (slices.ContainsFunc(d.Results, tracked) || d.convertsError())
}

// convertsError reports whether a function may turn an error into a result of the user's own type.
func (d *draft) convertsError() bool {
	return slices.Contains(d.Results, flow.Data) && slices.ContainsFunc(d.Params, func(p flow.Param) bool { return p.Kind == flow.Error })
}

func tracked(kind flow.Kind) bool { return kind != flow.Data && kind != flow.Record }

// ownEffects returns what an instruction does, leaving out what a callee of this package does.
func (l *lowerer) ownEffects(in *flow.Instr) flow.Effect {
	var effects flow.Effect
	if in.Has(flow.Go) {
		effects |= flow.Starts
	}
	switch in.Op {
	case flow.OpSend, flow.OpRecv, flow.OpClose, flow.OpSelect:
		return flow.Waits
	case flow.OpStore:
		if in.Name != "" && (in.Kind.Carries() || in.Has(flow.Setting) && tracked(in.Kind)) {
			return flow.Stores
		}
	case flow.OpCallValue:
		return effects | flow.Dynamic
	case flow.OpCall, flow.OpInvoke:
		if row := l.callRow(in); row != nil {
			return effects | flow.EffectOf(row.Does)
		}
		if fn := l.importedCallee(in); fn != nil {
			return effects | fn.Effects
		}
		switch {
		case in.Has(flow.Quiet):
		case in.Op == flow.OpInvoke:
			effects |= flow.Dynamic
		case in.Has(flow.Foreign):
			effects |= flow.Works
		}
	}
	return effects
}

// callRow returns the row that a call follows, or nil.
func (l *lowerer) callRow(in *flow.Instr) *model.Row {
	row := l.row(in.Name)
	if row != nil && row.IsCatchAll() && (l.byName[in.Name] != nil || l.Imported(in.Name) != nil) {
		return nil
	}
	return row
}

func (l *lowerer) importedCallee(in *flow.Instr) *flow.Func {
	if in.Op != flow.OpCall || in.Has(flow.Foreign) || l.byName[in.Name] != nil {
		return nil
	}
	return l.Imported(in.Name)
}

// effectsOf returns the effects of a function of any package.
func (l *lowerer) effectsOf(name string) flow.Effect {
	if d := l.byName[name]; d != nil {
		return d.Effects
	}
	if fn := l.Imported(name); fn != nil {
		return fn.Effects
	}
	return 0
}

// spreadEffects gives each function the effects of its callees and closures.
func (l *lowerer) spreadEffects() {
	for _, d := range l.drafts {
		l.seedEffects(d)
	}
	for queue := slices.Clone(l.drafts); len(queue) > 0; queue = queue[1:] {
		for _, caller := range queue[0].callers {
			if all := caller.Effects | queue[0].Effects; all != caller.Effects {
				caller.Effects = all
				queue = append(queue, caller)
			}
		}
	}
}

func (l *lowerer) seedEffects(d *draft) {
	dependOn := func(name string) {
		if callee := l.byName[name]; callee != nil {
			callee.callers = append(callee.callers, d)
		}
	}
	returns, formats := false, false
	var printed []string
	for in := range d.All {
		d.Effects |= l.ownEffects(in)
		switch in.Op {
		case flow.OpStore:
			if addr := int(in.Args[0]); addr > 0 && addr <= len(d.Params)-d.Free && tracked(in.Kind) {
				d.Effects |= flow.Stores
			}
		case flow.OpReturn:
			returns = true
		case flow.OpBox:
			if in.Name != "" {
				printed = append(printed, in.Name)
			}
		case flow.OpClosure:
			dependOn(in.Name)
			if row := l.row(in.Name); row != nil {
				d.Effects |= flow.EffectOf(row.Does)
			}
		case flow.OpCall:
			switch row := l.callRow(in); {
			case row == nil:
				dependOn(in.Name)
			case row.Does == model.Format:
				formats = true
				if list := in.Args[len(in.Args)-1]; list > 0 && int(list) <= len(d.Params) {
					in.Flags |= flow.Forwards
					d.Effects |= flow.Formats
				}
			case row.Does == model.Sort:
				d.Is |= flow.Orders
				formats = formats || row.Field != ""
			case row.Does == model.Encode:
				formats = true
			}
		}
	}
	for _, method := range printed {
		if formats {
			dependOn(method)
			d.Effects |= l.effectsOf(method)
		}
	}
	if !returns || d.panicsOnFailure() {
		d.Effects |= flow.Exits
	}
}

// panicsOnFailure reports whether the function looks like must(err).
func (d *draft) panicsOnFailure() bool {
	takesOutcome := slices.ContainsFunc(d.Params, func(p flow.Param) bool { return p.Kind == flow.Error || p.Kind == flow.Bool })
	return takesOutcome && d.size <= smallHelper && slices.ContainsFunc(d.Blocks, func(b flow.Block) bool {
		return len(b.Succs) == 0 && (len(b.Instrs) == 0 || b.Instrs[len(b.Instrs)-1].Op != flow.OpReturn)
	})
}
