version: 1
title: Every key of a lesson
lesson: {intro: "Two nodes, and the **first** that fits.", takeaway: First fit is uneven.}
policy: first-fit
nodes:
  - {name: node, count: 2, cpu: 2000, memory: 4 GiB}
try:
  - {label: Evenly, about: The emptiest node first., policy: even-distribution}
steps:
  - submit: {job: web, count: 2, cpu: 500, memory: 1 GiB}
    ask: {question: "Where does the second copy go?", placement: 2}
    point: [node1, web, pending]
    note: Both are on node1.
    goal: {task: Place them apart., expect: {max_per_node: 1}, by_hand: true, rivals: [nomad], hint: There are two.}
  - scale: {job: web, count: 4}
    ask: {question: "And now?", choices: [Evenly, All on node1], answer: 2}
    goal:
      task: Even them out.
      expect: [{max_per_node: 2, in_runs: 95%}, {pending: 0}]
      runs: 20
      tune: [production_cap]
      try:
        - {label: Fewer, instead: {scale: {job: web, count: 2}}}
