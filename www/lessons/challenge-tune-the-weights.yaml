version: 1
title: Tune the weights
lesson:
  intro: |
    This policy adds up three scores, each times its weight. The highest total wins, and chance breaks a tie.

    - `fast`: 1 on a node with a fast disk.
    - `racks`: −1 for each copy already in the node's rack.
    - `nodes`: −1 for each copy already on the node.
  takeaway: |
    A weight is an exchange rate: it says how much imbalance a fast disk is worth. A weight that only just works
    leaves ties, and a tie is a coin toss. That is why one good run proves little.
policy:
  preset: first-fit
  search: all
  combine: sum
  best: highest
  pick: random
  scorers:
    list-position: off
    fast: {formula: 'has("disk", "ssd")', weight: 10}
    racks: {formula: '-same_version_in("rack")', weight: 1}
    nodes: {formula: "-same_version", weight: 0}
nodes:
  - {name: fast, count: 2, cpu: 4000, memory: 8 GiB, labels: {rack: a, disk: ssd}}
  - {name: slow, count: 2, cpu: 4000, memory: 8 GiB, labels: {rack: b, disk: hdd}}
steps:
  - submit: {job: db, count: 6, cpu: 500, memory: 1 GiB}
    goal:
      task: |
        Of six copies, put **two on each fast node and one on each slow node**, for all of 1,000 seeds. `fast` pulls
        toward fast disks, and `racks` and `nodes` push copies apart.
      expect:
        - {job: db, node: slow1, running: 1}
        - {job: db, max_per_node: 2, max_skew: 1}
      runs: 1000
      tune: [scorers.fast.weight, scorers.racks.weight, scorers.nodes.weight]
      hint: A fast disk should be worth a lead of about two copies. Any small weight on `nodes` breaks the ties.
board: {group_by: rack}
