# `golangci-lint custom` reads this file and builds ./custom-gcl, which has lockvet in it.
version: v2.15.0
plugins:
  - module: github.com/lockvet/lockvet
    import: github.com/lockvet/lockvet/golangci
    path: ../lockvet # your checkout of lockvet
