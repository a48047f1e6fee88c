version: 1
title: Write a scorer
lesson:
  intro: |
    Nomad's anti-affinity has been taken out, and a formula of yours stands in its place. It is worked out for each
    node, and higher is better.

    Four copies of `web` go through two blue/green deploys, on five nodes.
  takeaway: |
    Score the cluster that will be left when the deploy is over. Kubernetes came to the same answer with
    `matchLabelKeys`.
seed: 2
policy:
  preset: nomad
  algorithm: spread
  search: all
  pick: random
  scorers: {job-anti-affinity: off, mine: {formula: "-same_job"}}
nodes:
  - {name: node, count: 5, cpu: 4000, memory: 8 GiB}
steps:
  - submit: {job: web, count: 4, cpu: 500, memory: 1 GiB}
  - deploy: {job: web, canary: 4}
  - promote: web
  - deploy: {job: web, canary: 4}
  - promote: web
    goal:
      task: |
        End with **at most one copy on a node**, for all of 1,000 seeds. A formula may use numbers, arithmetic, and
        only these facts: `allocations`, `same_job`, `same_version`, `cpu_share` and `memory_share`.
      expect: {job: web, running: 4, max_per_node: 1}
      runs: 1000
      tune: [scorers.mine.formula]
      facts: [allocations, same_job, same_version, cpu_share, memory_share]
      hint: Half of what `same_job` counts is about to stop. Which count leaves those copies out?
