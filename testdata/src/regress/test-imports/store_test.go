package store

import "example.com/fixtures/regress/test-imports/fake"

var underTest = &Store{Hook: fake.New()}
