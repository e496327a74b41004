package drawing

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/lockvet/lockvet/internal/report"
)

// colours differ in words and in dashes too, for readers who cannot tell them apart.
var colours = map[mark]string{inCycle: "#d1242f", inverted: "#bc6c00"}

// maxLabel is how many characters of a name are drawn.
const maxLabel = 80

func clip(name string) string {
	if runes := []rune(name); len(runes) > maxLabel {
		name = string(runes[:maxLabel]) + "…"
	}
	return report.Printable(name)
}

func (d *Drawing) mermaid() string {
	var b strings.Builder
	fmt.Fprintf(&b, "---\ntitle: %q\n---\nflowchart LR\n", d.caption())
	for _, i := range d.shown() {
		shape := `    n%d["%s"]`
		if d.locks[i].Distributed {
			shape = `    n%d(["%s"])`
		}
		fmt.Fprintf(&b, shape+"\n", i, mermaidText(d.locks[i].Name))
	}
	for i, a := range d.arrows {
		if a.mark == sound {
			fmt.Fprintf(&b, "    n%d -->|\"%s\"| n%d\n", a.from, mermaidText(a.place), a.to)
			continue
		}
		link := map[mark]string{inCycle: "==>", inverted: "-.->"}[a.mark]
		fmt.Fprintf(&b, "    n%d %s|\"%s<br>%s\"| n%d\n", a.from, link, a.mark, mermaidText(a.place), a.to)
		fmt.Fprintf(&b, "    linkStyle %d stroke:%s,stroke-width:3px\n", i, colours[a.mark])
	}
	if len(d.arrows) == 0 {
		b.WriteString("    empty[\"no edges\"]\n")
	}
	return b.String()
}

// mermaidText writes as a character code whatever Mermaid could take for its own syntax, for Markdown or for HTML.
func mermaidText(text string) string {
	var b strings.Builder
	runes := []rune(clip(text))
	for i, r := range runes {
		inWord := i > 0 && unicode.IsLetter(runes[i-1]) && i+1 < len(runes) && (unicode.IsLetter(runes[i+1]) || unicode.IsDigit(runes[i+1]))
		if unicode.IsLetter(r) || unicode.IsDigit(r) || inWord && strings.ContainsRune("./ _", r) {
			b.WriteRune(r)
		} else {
			fmt.Fprintf(&b, "#%d;", r)
		}
	}
	return b.String()
}

var dotEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

func (d *Drawing) dot() string {
	var b strings.Builder
	b.WriteString("digraph locks {\n")
	fmt.Fprintf(&b, "    graph [rankdir=LR, fontname=Helvetica, fontsize=11, label=%q];\n", d.caption())
	b.WriteString("    node [shape=box, fontname=Helvetica, fontsize=12];\n")
	b.WriteString("    edge [fontname=Helvetica, fontsize=10, color=\"#6e7781\"];\n")
	for _, i := range d.shown() {
		style := ""
		if d.locks[i].Distributed {
			style = `, style="rounded,filled", fillcolor="#ddf4ff"`
		}
		fmt.Fprintf(&b, "    n%d [label=\"%s\"%s];\n", i, dotEscapes.Replace(clip(d.locks[i].Name)), style)
	}
	for _, a := range d.arrows {
		label, style := dotEscapes.Replace(clip(a.place)), ""
		if a.mark != sound {
			label = string(a.mark) + `\n` + label
			style = fmt.Sprintf(", color=%[1]q, fontcolor=%[1]q, penwidth=2.5", colours[a.mark])
		}
		if a.mark == inverted {
			style += ", style=dashed"
		}
		fmt.Fprintf(&b, "    n%d -> n%d [label=\"%s\"%s];\n", a.from, a.to, label, style)
	}
	b.WriteString("}\n")
	return b.String()
}
