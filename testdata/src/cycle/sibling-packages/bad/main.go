// This program shows two handlers in packages that do not import each other, joined by main.
package main

import (
	"log"
	"os"

	"github.com/go-redsync/redsync/v4"

	"example.com/fixtures/cycle/sibling-packages/bad/fire"
	"example.com/fixtures/cycle/sibling-packages/bad/hire"
)

func main() {
	rs := redsync.New()
	go hire.Run(rs, os.Args[1])
	log.Print(fire.Run(rs, os.Args[1]))
}
