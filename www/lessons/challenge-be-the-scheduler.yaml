version: 1
title: Be the scheduler
lesson:
  intro: |
    Six jobs are on their way to three nodes of 10 GiB. They fit exactly, yet first fit, bin packing and even
    distribution each leave some of them waiting.

    You have one advantage over a real scheduler: you can see the queue.
  takeaway: |
    A scheduler takes work as it comes, so small jobs that come early break up the room that big ones need later.
    Seeing the queue, you can plan for the big ones first.
policy: first-fit
nodes:
  - {name: node, count: 3, cpu: 2500, memory: 10 GiB}
steps:
  - submit: {job: mail, cpu: 500, memory: 2 GiB}
  - submit: {job: api, cpu: 750, memory: 3 GiB}
  - submit: {job: queue, cpu: 1000, memory: 4 GiB}
  - submit: {job: cache, cpu: 1500, memory: 6 GiB}
  - submit: {job: search, cpu: 1750, memory: 7 GiB}
  - submit: {job: db, cpu: 2000, memory: 8 GiB}
    goal:
      task: Place **all six** jobs, in the order in which they come.
      expect: {running: 6, pending: 0}
      by_hand: true
      rivals: [first-fit, bin-packed, even-distribution]
      hint: No two of the last three can share a node. Which small job would fill the gap beside each?
