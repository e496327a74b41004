// This program shows a repository that main gave the same pool as the service.
package main

import (
	"log"
	"os"

	"github.com/jmoiron/sqlx"

	"example.com/fixtures/tx-bypass/repositories-wired-in-main/bad/audit"
	"example.com/fixtures/tx-bypass/repositories-wired-in-main/bad/users"
)

func main() {
	db := sqlx.MustOpen("pgx", os.Getenv("DSN"))
	events := audit.New(db)
	log.Print(users.New(db, events).Ban(os.Args[1]))
}
