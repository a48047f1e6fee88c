version: 1
title: Why does no redeploy even out my datacenters?
seed: 1
policy: nomad
nodes:
  - {name: east, count: 2, cpu: 4000, memory: 4 GiB, datacenter: east}
  - {name: west, count: 2, cpu: 4000, memory: 4 GiB, datacenter: west}
steps:
  - submit: {job: web, count: 4, cpu: 250, memory: 1 GiB, spread: datacenter}
    note: The job spreads over datacenters. Each frame on the board shows its total.
  - expect: {job: web, running: 4, max_skew: 0, over: datacenter}
    note: Two in each. Now the west goes down.
  - fail: {datacenter: west}
    note: What was lost is replaced in the east.
  - recover: {datacenter: west}
    note: The west is back, and nothing moves to it.
  - deploy: {job: web, canary: 4}
    note: Click a canary. Its allocation-spread counts version 1 too, so the east looks full and every canary goes west.
  - promote: web
  - expect: {job: web, running: 4, max_skew: 0, over: datacenter}
    note: Version 1 has gone, and all four are in the west. Each blue/green deploy only mirrors the one before.
  - deploy: {job: web, canary: 2}
    note: With two canaries, only half of the job is placed against the old version.
  - promote: web
    note: The other two are replaced one at a time, and each sees the counts as they are by then.
  - expect: {job: web, running: 4, max_skew: 0, over: datacenter}
    note: Two in each again. Fewer canaries, or a rolling update, even it out.
board: {group_by: datacenter}
