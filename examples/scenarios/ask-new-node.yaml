version: 1
title: Why does my new node stay empty?
seed: 1
policy: {preset: nomad, algorithm: spread}
nodes:
  - {name: node, count: 2, cpu: 4000, memory: 4 GiB}
steps:
  - submit: {job: web, count: 6, cpu: 500, memory: 1 GiB}
    note: Two busy nodes. Will a third take some of their load?
  - add: [{name: node3, cpu: 4000, memory: 4 GiB}]
    note: No. A scheduler places new work, and never moves what is running.
  - submit: {job: web, count: 6, cpu: 500, memory: 1 GiB}
    note: Submitting the same job again gives it nothing to place.
  - expect: {job: web, running: 6, max_skew: 1}
    note: The new node is still empty.
  - deploy: {job: web}
    note: A new version is placed afresh, and now the empty node scores best.
  - expect: {job: web, running: 6, max_per_node: 2}
    note: Two on each. Only what is placed again can move, by a deploy, a drain or stopping an allocation.
