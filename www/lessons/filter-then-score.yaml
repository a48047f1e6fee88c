version: 1
title: Filter, then score
lesson:
  intro: |
    A scheduler has one question to answer, over and over: **which machine, or node, should run this?**

    It answers in two halves. First each filter throws out the nodes that *cannot* take the work. Then it gives
    the rest a score, and the best one wins.

    Here are four nodes, grouped by their disks. Words with a dotted line explain themselves when you point at them.
  takeaway: |
    Filters say what is **possible**, and scores say what is **preferred**. No score brings back a node that a
    filter threw out. When work is pending, look at the filters.

    In Nomad, a `constraint` block is a filter. The score is a setting of the whole cluster:

    ```
    nomad operator scheduler set-config \
      -scheduler-algorithm=spread
    ```
policy: nomad
nodes:
  - {name: alder, cpu: 2000, memory: 2 GiB, labels: {disk: ssd}}
  - {name: birch, cpu: 4000, memory: 8 GiB, labels: {disk: ssd}}
  - {name: cedar, cpu: 4000, memory: 8 GiB, labels: {disk: ssd}}
  - {name: elm, cpu: 4000, memory: 8 GiB, labels: {disk: hdd}}
steps:
  - submit: {job: cache, cpu: 1000, memory: 2 GiB}
    pin: [cedar]
    point: [cache]
    note: |
      One job, `cache`, already runs on cedar. Its block is an allocation, and the meters under it show how much
      of the node is taken.
  - submit: {job: db, cpu: 1000, memory: 3 GiB, require: {disk: ssd}}
    ask:
      question: |
        Next comes `db`, which must have an `ssd` disk. This scheduler is Nomad's, and it likes the **fullest**
        node that has room. Where does `db` go?
    note: |
      Two nodes were never scored: alder is too small, and elm has the wrong disk. Of the two that were left,
      cedar is the fuller, so it wins. That habit is called bin packing.
  - expect: {node: cedar, running: 2}
  - submit: {job: index, cpu: 500, memory: 10 GiB}
    ask:
      question: The cluster has far more memory free than `index` needs. Where does it go?
    point: [pending]
    note: |
      An allocation cannot be split between nodes, so every node fails the memory filter. With nothing left to
      score, the job is pending. It is tried again whenever room appears.
  - expect: {job: index, pending: 1}
    goal:
      task: If cedar fails, `cache` and `db` go down together. Change the scoring so that they land **apart**.
      expect: {max_per_node: 1}
      runs: 100
      try:
        - {label: Give the fullness score twice the weight, policy: {preset: nomad, scorers: {binpack: 2}}}
        - {label: Prefer the emptiest node instead, policy: {preset: nomad, algorithm: spread}}
board: {group_by: disk}
