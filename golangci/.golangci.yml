version: "2"

linters:
  enable:
    - lockvet
  settings:
    custom:
      lockvet:
        type: module
        description: Finds deadlocks and misuse of locks and transactions.
        # lockvet reads .lockvet.yml. To keep the same keys here instead:
        # settings:
        #   max-keys: 3

# Without these, golangci-lint hides some findings behind others.
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
  uniq-by-line: false
