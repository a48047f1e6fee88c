version: 1
title: Bin packing by the textbook
seed: 9
policy: nomad
nodes:
  - {name: small, cpu: 2000, memory: 1 GiB}
  - {name: medium, cpu: 2000, memory: 2 GiB}
  - {name: large, cpu: 2000, memory: 3 GiB}
steps:
  - submit: {job: api, count: 1, cpu: 100, memory: 200}
    note: The textbook puts 200, 300 and 500 MiB all on the smallest node.
  - submit: {job: cache, count: 1, cpu: 100, memory: 300}
  - submit: {job: db, count: 1, cpu: 100, memory: 500}
  - submit: {job: mail, count: 1, cpu: 100, memory: 200}
    note: A further 200 MiB goes to the next. Nomad scores only two of the three nodes, so reroll and it may miss the best.
