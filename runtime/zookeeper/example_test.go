package zookeeper_test

import (
	"context"
	"fmt"
	"log"

	"github.com/lockvet/lockvet/runtime/zookeeper"
)

func ExampleNew() {
	locks, err := zookeeper.New(zookeeper.Config{Servers: []string{"127.0.0.1:2181"}})
	if err != nil {
		log.Fatal(err)
	}
	err = locks.Do(context.Background(), []string{"wallet:7", "stock:42"}, func(context.Context) error {
		fmt.Println("both keys are held")
		return nil
	})
	fmt.Println(err, locks.Close())
}
