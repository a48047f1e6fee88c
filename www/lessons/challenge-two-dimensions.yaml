version: 1
title: Strand nothing
lesson:
  intro: |
    Seven jobs need all the CPU and all the memory of these three nodes. Some are hungry for CPU, and some for
    memory.

    Leave anything stranded, and a job will have to wait.
  takeaway: |
    A perfect packing is hard to find even with the whole queue in sight, and it leaves no room for a failure or a
    deploy. That is why real clusters are not run full.
policy: first-fit
nodes:
  - {name: node, count: 3, cpu: 4000, memory: 8 GiB}
steps:
  - submit: {job: build, cpu: 2000, memory: 1 GiB}
  - submit: {job: cache, cpu: 1000, memory: 6 GiB}
  - submit: {job: api, cpu: 1500, memory: 3 GiB}
  - submit: {job: web, cpu: 1500, memory: 3 GiB}
  - submit: {job: queue, cpu: 500, memory: 4 GiB}
  - submit: {job: encode, cpu: 3000, memory: 2 GiB}
  - submit: {job: db, cpu: 2500, memory: 5 GiB}
    goal:
      task: Place **all seven**. Each node has 4000m of CPU, which is four cores, and 8 GiB.
      expect: {running: 7, pending: 0}
      by_hand: true
      rivals: [first-fit, bin-packed, nomad, balanced]
      hint: Start from the end of the queue. Each of the last two jobs has exactly one shape of partner.
