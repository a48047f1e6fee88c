version: 1
title: First fit, best fit, worst fit
lesson:
  intro: |
    When several nodes have room, there are three classic ways to choose.

    - **First fit** takes the first in the list.
    - **Best fit** takes the one with the least room.
    - **Worst fit** takes the one with the most.

    Only memory matters here. The list runs medium, large, small, and we begin with first fit.
  takeaway: |
    First fit is quick, because it stops looking. Best fit keeps big holes for big work. Worst fit evens out the
    load, and breaks the big holes up. None of them knows what is coming next, so each can be beaten.

    Nomad's default, `binpack`, is a best fit, and its `spread` algorithm a worst fit. Kubernetes' default,
    `LeastAllocated`, is a worst fit, and `MostAllocated` a best fit.
policy: first-fit
nodes:
  - {name: medium, cpu: 2000, memory: 6 GiB}
  - {name: large, cpu: 2000, memory: 8 GiB}
  - {name: small, cpu: 2000, memory: 4 GiB}
steps:
  - submit: {job: api, cpu: 100, memory: 3 GiB}
    ask: {question: "The list runs medium, large, small. Where does **first fit** put `api`?"}
  - submit: {job: db, cpu: 100, memory: 5 GiB}
    ask: {question: "And `db`?"}
  - submit: {job: model, cpu: 100, memory: 8 GiB}
    point: [pending]
    note: |
      Now `model` needs 8 GiB, and waits. There is enough memory in all, but it lies in three pieces. The large
      node would have held it, had `db` gone elsewhere.
  - expect: {job: model, pending: 1}
    goal:
      task: The same three jobs arrive in the same order. Which rule finds room for **all** of them?
      expect: {running: 3, pending: 0}
      try:
        - label: "Worst fit: the node with the most room"
          policy: {preset: first-fit, search: all, best: highest, scorers: {list-position: off, free-memory: 1}}
        - label: "Best fit: the node with the least room"
          policy: {preset: first-fit, search: all, scorers: {list-position: off, free-memory: 1}}
  - stop: model
  - stop: db
  - stop: api
  - policy: {preset: first-fit, search: all, scorers: {list-position: off, free-memory: 1}}
  - submit: {job: queue, cpu: 100, memory: 5 GiB}
    ask: {question: "The nodes are empty again. Where does **best fit** put `queue`?"}
    note: It does not fit on small. Of the other two, medium is the tighter fit, and large stays whole.
  - expect: {job: queue, node: medium, running: 1}
  - policy: {preset: first-fit, search: all, best: highest, scorers: {list-position: off, free-memory: 1}}
  - submit: {job: cron, cpu: 100, memory: 1 GiB}
    ask: {question: "`cron` would fill medium exactly. Where does **worst fit** put it?"}
    note: The smallest job takes a bite out of the largest hole. Nothing of 8 GiB fits anywhere now.
  - expect: {job: cron, node: large, running: 1}
