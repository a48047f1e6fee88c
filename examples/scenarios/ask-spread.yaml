version: 1
title: Each job has a spread block; why do they crowd?
seed: 1
policy: nomad
nodes:
  - {name: node, count: 3, cpu: 4000, memory: 4 GiB}
steps:
  - submit: {job: app, copies: 6, count: 1, cpu: 250, memory: 512, spread: host}
    note: Six jobs of one allocation, each told to spread over hosts. Click one to see that only binpack scores.
  - expect: {job: app, running: 6, max_per_node: 2}
    note: Spread counts only its own group. A group of one has nothing to keep away from, so bin packing decides.
  - stop: app
  - submit: {job: one, count: 6, cpu: 250, memory: 512, spread: host}
    note: The same six as one group. Now allocation-spread has something to count.
  - expect: {job: one, running: 6, max_per_node: 2}
    note: Two on each. To spread separate jobs, set the algorithm to spread in the policy's options.
