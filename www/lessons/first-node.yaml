version: 1
title: Why is everything on one node?
lesson:
  intro: |
    Someone new to Nomad starts fifty small jobs on three equal nodes. They pile up on one, and then "suddenly"
    move on to the next. Is the scheduler broken?

    Nomad does have a score that keeps copies apart, called anti-affinity. Watch whether it helps.
  takeaway: |
    The pile is bin packing at work, and it lets you switch empty nodes off. Anti-affinity and `spread` count only
    a job's **own** copies, so they do nothing for jobs of one.

    If you would rather have even load, change it for the cluster or for a node pool:

    ```
    nomad operator scheduler set-config \
      -scheduler-algorithm=spread
    ```
seed: 1
policy: nomad
nodes:
  - {name: node, count: 3, cpu: 8000, memory: 8 GiB}
steps:
  - submit: {job: site, copies: 5, cpu: 300, memory: 256}
    pin: [node1, node1, node1, node1, node1]
    note: Five separate jobs have landed on node1, with one allocation each.
  - submit: {job: blog, cpu: 300, memory: 256}
    ask: {question: "Here is a sixth, unrelated to the others. Where does it go?"}
    note: |
      The fullest node scores best, and anti-affinity has nothing to count. But Nomad scores only **two** of the
      three, so now and then it misses node1 and starts a second pile.
  - submit: {job: app, copies: 44, cpu: 300, memory: 256}
    ask:
      question: The other 44 follow. How do the fifty end up?
      choices: [About a third on each node, "Two nodes nearly full, and one empty", All on node1]
      answer: 2
    note: A node takes work until its CPU runs out, at 26 jobs. That is the "sudden" move to the next.
  - expect: {running: 50, max_per_node: 26}
  - expect: {node: node2, running: 0}
  - expect: {node: node1, running: 26}
    goal:
      task: Even it out, so that the fullest node has at most 4 more than the emptiest.
      expect: {max_skew: 4, in_runs: 95%}
      runs: 200
      try:
        - label: Give each of the 44 a `spread` over hosts
          instead: {submit: {job: app, copies: 44, cpu: 300, memory: 256, spread: host}}
        - {label: Score all three nodes, policy: {preset: nomad, search: all}}
        - {label: Prefer the emptiest node, policy: {preset: nomad, algorithm: spread}}
