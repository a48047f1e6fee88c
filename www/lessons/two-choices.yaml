version: 1
title: Two nodes are nearly enough
lesson:
  intro: |
    Scoring every node is slow when there are thousands. So how few can a scheduler look at, and still keep the
    load even?

    We start with the laziest of all. For each task it picks **one** node at random, and does not compare it with
    anything.
  takeaway: |
    Going from one look to two removes most of the imbalance, because a busy node now wins only against another
    busy one. Each further look buys less. This is known as *the power of two choices*.

    Nomad relies on it: it scores two nodes for batch work, and about log₂ of the cluster for a service.
    Kubernetes samples large clusters too, by `percentageOfNodesToScore`.
seed: 2
policy: {preset: first-fit, search: best-of-k, sample: 1, scorers: {list-position: off, crowd: 1}}
nodes:
  - {name: n, count: 12, cpu: 2000, memory: 4 GiB}
steps:
  - submit: {job: task, count: 48, cpu: 100, memory: 128}
    ask:
      question: 48 tasks go onto 12 nodes, so an even share is 4. How many does the **busiest** node get?
      choices: ["4 or 5: chance evens out", "About twice its share", "Nearly all of them"]
      answer: 2
    point: [n7]
    note: The busiest node has 8, and one has none. Chance does not remember where it has been, so nothing holds a lucky node back.
  - expect: {node: n7, running: 8}
  - expect: {node: n8, running: 0}
  - expect: {max_per_node: 8}
    goal:
      task: |
        Let it look at more nodes, and take the emptiest. Keep every node at **6 or under**, for 95% of seeds.
        Try both: how much do the other ten looks add?
      expect: {max_per_node: 6, in_runs: 95%}
      runs: 500
      try:
        - label: Look at two nodes
          policy: {preset: first-fit, search: best-of-k, sample: 2, scorers: {list-position: off, crowd: 1}}
        - label: Look at all twelve
          policy: {preset: first-fit, search: all, scorers: {list-position: off, crowd: 1}}
