package drawing

import (
	"fmt"
	"regexp"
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
	fmt.Fprintf(&b, "---\ntitle: %q\n---\nflowchart TB\n", d.caption())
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

// plainName matches the usual names and places, such as stock:* and cart.go:12, which Mermaid shows as they are.
var plainName = regexp.MustCompile(`^\pL[\pL\d]*([./:_-][\pL\d]+)*([./:-]\*)?$`)

// mermaidText writes as character codes whatever Mermaid could take for its own syntax, an icon, a link, Markdown or HTML.
func mermaidText(text string) string {
	text = clip(text)
	if plainName.MatchString(text) && !strings.Contains(text, ":fa-") && !strings.Contains(text, "www.") {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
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
	fmt.Fprintf(&b, "    graph [rankdir=TB, fontname=Helvetica, fontsize=11, label=%q];\n", d.caption())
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
