// This program shows a repository that main gave another database.
package main

import (
	"log"
	"os"

	"github.com/jmoiron/sqlx"

	"example.com/fixtures/tx-bypass/repositories-wired-in-main/good/audit"
	"example.com/fixtures/tx-bypass/repositories-wired-in-main/good/users"
)

func main() {
	db := sqlx.MustOpen("pgx", os.Getenv("DSN"))
	events := audit.New(sqlx.MustOpen("pgx", os.Getenv("AUDIT_DSN")))
	log.Print(users.New(db, events).Ban(os.Args[1]))
}
