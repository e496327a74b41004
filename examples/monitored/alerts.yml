groups:
  - name: lockvet
    rules:
      - alert: LockStuck
        expr: max by (class) (lockvet_hold_oldest_seconds) > 60
        annotations:
          summary: A {{ $labels.class }} lock has been held for over a minute. `lockctl list` names its holder.
      - alert: LockWaitsTimeOut
        expr: sum by (class) (increase(lockvet_timeouts_total[5m])) > 0
        for: 5m
        annotations:
          summary: Waits for {{ $labels.class }} locks keep timing out. `lockctl sweep` finds keys that never expire.
      - alert: LockWaitsSlow
        expr: histogram_quantile(0.99, sum by (class, le) (rate(lockvet_wait_duration_seconds_bucket[5m]))) > 1
        for: 10m
        annotations:
          summary: One in a hundred waits for {{ $labels.class }} locks takes over a second.
      - alert: LeaseLost
        expr: sum by (class) (increase(lockvet_losses_total[5m])) > 0
        annotations:
          summary: A {{ $labels.class }} lease was lost under running work. `lockctl doctor` checks Redis.
