version: 1
title: Stranded capacity
lesson:
  intro: |
    A node has CPU **and** memory, and work needs some of each. Once either runs out, what is left of the other
    is stranded: paid for, and of no use to anyone.

    Two equal nodes are about to get two kinds of work. One is hungry for CPU, and the other for memory.
  takeaway: |
    In two dimensions, the fullest node is not the point. A good packing pairs work of opposite shapes, so that
    CPU and memory run out together.

    Kubernetes scores this by default, with its `NodeResourcesBalancedAllocation` plugin. Nomad has no such
    score, so buy nodes of about the same shape as the sum of your work.
policy: first-fit
nodes:
  - {name: node, count: 2, cpu: 4000, memory: 8 GiB}
steps:
  - submit: {job: encode, count: 2, cpu: 2000, memory: 1 GiB}
    ask:
      question: First fit is in charge, and has put one `encode` on node1. Where does the second go?
      placement: 2
    point: [node1]
    note: Look at node1's meters. Its CPU is all taken, and most of its memory is free. That memory is stranded.
  - expect: {job: encode, node: node1, running: 2}
  - submit: {job: cache, count: 2, cpu: 500, memory: 6 GiB}
    ask:
      question: Each `cache` needs 6 GiB, and node1 has exactly that free. Where does the second one go?
      placement: 2
    point: [pending]
    note: |
      One node has the memory and no CPU, and the other has the CPU and no memory. The cluster is big enough.
      It is only badly packed.
  - expect: {job: cache, running: 1, pending: 1}
    goal:
      task: Find a score that gets **all four** running on these two nodes.
      expect: {running: 4, pending: 0}
      try:
        - {label: Prefer the node with the least CPU free, policy: bin-packed}
        - label: Prefer the node with the least memory free
          policy: {preset: first-fit, search: all, scorers: {list-position: off, free-memory: 1}}
        - label: Keep each node's CPU and memory in step
          policy:
            preset: first-fit
            search: all
            scorers: {list-position: off, imbalance: "abs(cpu_share - memory_share)"}
