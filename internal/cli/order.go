package cli

import (
	"cmp"
	"os"

	"github.com/lockvet/lockvet/internal/project"
	"github.com/lockvet/lockvet/internal/setupcheck"
)

func generateOrder(in *invocation) (int, error) {
	// go generate sets GOPACKAGE.
	pkg := in.flags.String("package", cmp.Or(os.Getenv("GOPACKAGE"), "main"), "")
	in.flags.StringVar(&in.outputFile, "o", "", "")
	if err := in.parseFlagsOnly(); err != nil {
		return 0, err
	}
	cfg, err := project.Settings()
	if err != nil {
		return 0, err
	}
	code, err := setupcheck.Generate(cfg, *pkg)
	if err != nil {
		return 0, err
	}
	return exitClean, in.print(string(code))
}
