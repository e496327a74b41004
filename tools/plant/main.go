// Plant measures lockvet's recall: it plants bugs in a copy of a module and counts those that lockvet reports.
//
//	plant -lockvet=BINARY -scratch=DIR [-seed=N] [-rounds=N] [-each=N] MODULE
//
// Sites are chosen from syntax and types alone and share no code with lockvet, so its blind spots are
// not theirs. Nothing in the module is run, and tests are neither mutated nor analysed.
//
//	drop-unlock    one path loses its unlock                                 lock-leak
//	drop-rollback  one path loses its rollback, or the deferred one goes     tx-leak
//	reverse-order  a new function takes two nested locks the other way round cycle
//	early-unlock   a lock around a transaction is released before the commit early-unlock
//	relock         a locking method is called under its own lock             relock
//	use-pool       a statement goes to the pool and not to the transaction   tx-bypass
//
// A mutant is found when a new finding of its rule lies in, passes through or names the mutated
// function. One finding counts for one mutant.
package main

import (
	"flag"
	"fmt"
	"os"
)

func main() {
	var e experiment
	flag.StringVar(&e.lockvet, "lockvet", "lockvet", "the `binary` to measure")
	flag.StringVar(&e.scratch, "scratch", "", "`directory` for the copy; reuse it, and the build cache helps")
	flag.Uint64Var(&e.seed, "seed", 1, "seed of the draw")
	flag.IntVar(&e.rounds, "rounds", 1, "how many times to plant and run; no bug is planted twice")
	flag.IntVar(&e.each, "each", 8, "most mutants of one kind in a round")
	flag.Parse()
	if flag.NArg() != 1 || e.scratch == "" {
		fmt.Fprintln(os.Stderr, "usage: plant -scratch=DIR [flags] MODULE")
		flag.PrintDefaults()
		os.Exit(2)
	}
	e.module = flag.Arg(0)

	result, err := e.run()
	if err == nil {
		_, err = os.Stdout.WriteString(result.String())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "plant:", err)
		os.Exit(1)
	}
}
