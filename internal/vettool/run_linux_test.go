package vettool

import (
	"os"
	"strings"
	"testing"
)

func TestNoteOfAnEarlierProcessWithTheSameIDIsNotRead(t *testing.T) {
	t.Setenv("GOCACHE", t.TempDir())
	if err := leaveNote([]byte(`{"File":"shop.yml"}`)); err != nil {
		t.Fatal(err)
	}
	if n, ok := readNote(); !ok || n.File != "shop.yml" {
		t.Fatalf("read %+v, %t", n, ok)
	}
	path, err := notePath()
	if err != nil {
		t.Fatal(err)
	}
	started := startTime(os.Getppid())
	earlier, found := strings.CutSuffix(path, "-"+started)
	if started == "" || !found {
		t.Fatalf("%s does not end in the parent's start time %q", path, started)
	}
	if err := os.Rename(path, earlier+"-earlier"); err != nil {
		t.Fatal(err)
	}
	if n, ok := readNote(); ok {
		t.Errorf("read the stale note %+v", n)
	}
}
