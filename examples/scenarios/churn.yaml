version: 1
title: First fit, bin-packed or even?
seed: 3
policy: first-fit
nodes:
  - {name: host, count: 6, cpu: 4000, memory: 16 GiB}
steps:
  - churn:
      job: work
      for: 40m
      rate: [1, 2.5, 1.5]
      sizes:
        - {cpu: 500, memory: 2 GiB, weight: 3}
        - {cpu: 1000, memory: 4 GiB, weight: 2}
        - {cpu: 1500, memory: 6 GiB}
      lifetime: [6m, 14m]
      production: 0.8
    note: Jobs of three sizes come and go, most of them production work. Every policy gets the very same jobs.
  - expect: {job: work, max_skew: 2}
    note: Is the work even? First fit and bin packing fill some hosts and leave others idle.
  - submit: {job: agent, type: system, production: true, cpu: 1000, memory: 4 GiB}
    note: Now an agent must run on every host. It may evict other work, but never production work.
  - expect: {job: agent, running: 6}
    note: A host that is full of production work has no room for its agent, and nothing to evict.
try:
  - label: First fit
    about: The first host in the list with room.
    policy: first-fit
  - label: Bin-packed
    about: "Proposed: the host with the least free CPU."
    policy: bin-packed
  - label: Even distribution
    about: "Proposed: the emptiest host. It often leaves room, but not always."
    policy: even-distribution
  - label: First fit, with a cap
    about: "Proposed: production work may take 75% of a host. Uneven, but the agent fits."
    policy: {preset: first-fit, production_cap: 0.75}
  - label: Balanced
    about: Placeground's own answer to all five cases.
    policy: balanced
