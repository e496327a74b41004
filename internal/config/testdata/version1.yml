version: 1
order:
  - class: user
    words: [User, member]
    locks: [example.com/shop.Registry.mu]
  - order
strict: true
enable: [coarse-key]
disable: spin
max-keys: 3
spin-threshold: 250ms
include: [example.com/locks/...]
exclude: [legacy/]
functions:
  - func: (*example.com/locks/v2.Client).Grab
    does: acquire
    key: 1
    try: true
  - func: example.com/locks/v2.Held.Drop
    does: release
  - {func: example.com/locks.Share, does: acquire, object: 0, shared: true, local: true}
  - {func: example.com/store.DB.Atomically, does: begin, object: receiver, callback: 1}
  - {func: example.com/store.Tx.Save, does: commit}
  - {func: example.com/store.Tx.Drop, does: rollback}
