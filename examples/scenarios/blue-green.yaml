version: 1
title: Blue/green leaves the cluster lopsided
seed: 7
policy: {preset: nomad, algorithm: spread}
nodes:
  - {name: node, count: 4, cpu: 6600, memory: 8000}
steps:
  - submit: {job: web, count: 3, cpu: 100, memory: 1460}
    note: Version 1 runs on three of four nodes. Will version 2 spread as evenly?
  - deploy: {job: web, canary: 3}
    note: Version 2 starts beside version 1, and anti-affinity counts both.
  - promote: web
    note: Version 1 stops. The canaries stay where they landed.
  # Holds for about half of all seeds, and for all under nomad-version-aware.
  - expect: {job: web, max_per_node: 1}
    note: Once every node holds one, they all tie and chance decides. Counting only the new version cures it.
