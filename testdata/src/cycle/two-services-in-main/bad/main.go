// This program shows two packages that reach each other through interfaces, each under its own lock.
package main

import (
	"example.com/fixtures/cycle/two-services-in-main/bad/people"
	"example.com/fixtures/cycle/two-services-in-main/bad/rooms"
)

func main() {
	r := &rooms.Rooms{}
	u := &people.People{Rooms: r}
	r.People = u
	go r.Close("hall")
	u.Leave("guest")
}
