version: 1
title: A rack dies and the limit bites
seed: 1
policy: aurora
nodes:
  - {name: a, count: 2, cpu: 4000, memory: 8 GiB, labels: {rack: a}}
  - {name: b, count: 2, cpu: 4000, memory: 8 GiB, labels: {rack: b}}
  - {name: c, count: 2, cpu: 4000, memory: 8 GiB, labels: {rack: c}}
steps:
  - submit: {job: hard, count: 108, cpu: 100, memory: 256, limit: {host: 18}}
    note: One to a host cannot hold 108 tasks on six hosts. The usual advice is a limit of 108 / 6 = 18 to a host.
  - expect: {job: hard, running: 108, max_per_node: 18}
    note: So far the limit spreads the job perfectly.
  - wait: 1m
  - fail: {rack: a}
    note: A rack dies. The other hosts have room to spare, but each is at its limit.
  - expect: {job: hard, running: 72, pending: 36}
    note: The limit bites, and 36 tasks wait beside free capacity. Click the pending work to see every host's veto.
  - stop: hard
    note: Start again, with the cure that was proposed on Aurora's mailing list and never built.
  - recover: {rack: a}
  - submit: {job: soft, count: 108, cpu: 100, memory: 256, spread: rack}
    note: A spread prefers the rack with the fewest tasks, and never refuses one. Its price is that every host is examined.
  - fail: {rack: a}
    note: The same rack dies.
  - expect: {job: soft, running: 108, pending: 0, max_skew: 0, over: rack}
    note: All 108 run, half in each rack. Compare the nodes examined in steps 1 and 8, the cost that the maintainers feared.
board: {group_by: rack}
