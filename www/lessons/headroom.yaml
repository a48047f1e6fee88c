version: 1
title: No room for the agent
lesson:
  intro: |
    Real clusters live with churn. Jobs of mixed sizes come and go, and the scheduler here uses first fit.

    All of this work is **production** work, which nothing may evict. Later on, a monitoring agent has to run on
    every host.
  takeaway: |
    Spreading the load makes room **likely**. Only a cap makes it **certain**, because headroom is a filter and
    not a score.

    The cap was proposed for Aurora, and never built. Elsewhere, start agents first or let them evict: Nomad's
    system jobs preempt by default, and a Kubernetes DaemonSet can have a high `priorityClassName`.
seed: 6
policy: first-fit
nodes:
  - {name: host, count: 4, cpu: 4000, memory: 8 GiB}
steps:
  - churn:
      job: work
      for: 30m
      rate: [0.4, 0.8, 1.2]
      sizes: [{cpu: 500, memory: 512}, {cpu: 1000, memory: 1024}]
      lifetime: [8m, 12m]
      production: 1
    ask:
      question: Half an hour passes. What does first fit make of the four hosts?
      choices: [They are about equally busy, The first is full and the last is idle, The last is full]
      answer: 2
    point: [host1]
    note: Every search starts at host1, so any hole there is filled first.
  - expect: {node: host4, running: 0}
  - submit: {job: agent, type: system, production: true, cpu: 1000, memory: 256}
    ask:
      question: The agent needs a quarter of each host's CPU. The cluster as a whole has that to spare. Does it fit?
      choices: ["Yes, everywhere", "Yes, after evicting something", Only on some hosts]
      answer: 3
    point: [pending, agent]
    note: Room on another host is no use to work that must run on **this** one, and there is nothing it may evict.
  - expect: {job: agent, running: 3, pending: 1}
    goal:
      task: Get the agent onto **all four** hosts, however the churn falls.
      expect: {job: agent, running: 4}
      runs: 200
      try:
        - {label: "Bin-packed: the fullest host first", policy: bin-packed}
        - {label: "Even distribution: the emptiest first", policy: even-distribution}
        - {label: Cap production work at 75% of a host, policy: {preset: first-fit, production_cap: 0.75}}
