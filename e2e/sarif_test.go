package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/lockvet/lockvet/internal/drivertest"
)

// sarifSchema returns the schema that go-sarif holds in a string literal. Its own
// Validate would check the report only after reading and rewriting it.
func sarifSchema(t *testing.T) *jsonschema.Schema {
	dir := drivertest.Must(t, ".", "go", "list", "-f", "{{.Dir}}", "github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif")
	code, err := os.ReadFile(filepath.Join(strings.TrimSpace(dir), "schema.go"))
	if err != nil {
		t.Fatal(err)
	}
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(strings.Split(string(code), "`")[1]))
	if err != nil {
		t.Fatal(err)
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	if err := compiler.AddResource("sarif.json", document); err != nil {
		t.Fatal(err)
	}
	return compiler.MustCompile("sarif.json")
}

func TestSARIF(t *testing.T) {
	lockvet, schema := drivertest.Build(t), sarifSchema(t)
	validate := func(text string) error {
		document, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		if err != nil {
			return err
		}
		return schema.Validate(document)
	}
	dir := t.TempDir()
	drivertest.Write(t, dir, shop+"-- broken/broken.go --\npackage broken\nvar _ = missing\n")
	for name, out := range map[string]drivertest.Output{
		"fixtures": drivertest.Run(t, drivertest.Fixtures(), lockvet, "-format=sarif", "-strict"),
		"clean":    drivertest.Run(t, dir, lockvet, "-format=sarif", "./service"),
		"broken":   drivertest.Run(t, dir, lockvet, "-format=sarif"),
	} {
		if err := validate(out.Stdout); err != nil {
			t.Errorf("%s: %v\n%s", name, err, out.Stderr)
		}
	}

	text := drivertest.Run(t, dir, lockvet, "-format=sarif", ".").Stdout
	if validate(strings.Replace(text, `"ruleId"`, `"ruleID"`, 1)) == nil {
		t.Error("the schema accepts a misspelt property")
	}
	report, err := sarif.FromString(text)
	if err != nil {
		t.Fatal(err)
	}
	results := report.Runs[0].Results
	if len(results) != 1 || len(results[0].CodeFlows) != 1 {
		t.Fatalf("want one result with a code flow:\n%s", text)
	}
	lines := map[int]bool{}
	for _, step := range results[0].CodeFlows[0].ThreadFlows[0].Locations {
		lines[*step.Location.PhysicalLocation.Region.StartLine] = true
	}
	if !lines[12] || !lines[14] {
		t.Errorf("the flow passes lines %v, want the lock on 12 and the call on 14", lines)
	}
}
