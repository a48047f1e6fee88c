version: 1
title: Why is everything on the first node?
seed: 9
policy: nomad
nodes:
  - {name: node, count: 3, cpu: 8000, memory: 8 GiB}
steps:
  - submit: {job: app, copies: 50, count: 1, cpu: 300, memory: 256}
    note: Fifty jobs of one allocation each. Bin packing prefers the fullest node, and anti-affinity works only within a job.
  - submit: {job: pair, count: 2, cpu: 300, memory: 256, limit: {host: 1}}
    note: A job of two that may not share a host does reach another node.
  - expect: {job: app, max_skew: 4}
    note: Are the nodes about equally loaded? Bin packing never meant them to be.
try:
  - label: Bin packing
    about: "Nomad's default: the fullest node scores best."
    policy: nomad
  - label: The spread algorithm
    about: "Nomad's own cure: the emptiest node scores best."
    policy: {preset: nomad, algorithm: spread}
  - label: Balanced
    about: Placeground's own answer to all five cases.
    policy: balanced
