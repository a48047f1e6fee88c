version: 1
title: Priority and preemption
lesson:
  intro: |
    When the cluster is full, someone has to wait. A job's **priority** says who matters more.

    But a priority alone stops nothing that is already running. That takes preemption, and it has rules of its own.
  takeaway: |
    Priority orders the queue. Preemption takes room back, from work whose priority is at least 10 lower. What
    is evicted goes back to wait, so give the low numbers to work that can bear it.

    Set `priority` in the job. For services, Nomad also needs:

    ```
    nomad operator scheduler set-config \
      -preempt-service-scheduler=true
    ```
policy: nomad
nodes:
  - {name: node, count: 3, cpu: 2000, memory: 4 GiB}
steps:
  - submit: {job: db, priority: 90, cpu: 1000, memory: 3 GiB}
    pin: [node1]
  - submit: {job: reports, priority: 20, cpu: 1000, memory: 3 GiB}
    pin: [node2]
  - submit: {job: search, priority: 65, cpu: 1000, memory: 3 GiB}
    pin: [node3]
    note: |
      Every node is taken. The priorities are:

      - `db`: 90
      - `search`: 65
      - `reports`: 20
  - submit: {job: checkout, priority: 70, cpu: 1000, memory: 3 GiB}
    ask:
      question: "`checkout` arrives, with priority 70. Nomad has its default settings. Where does it go?"
    point: [pending]
    note: It waits, while far less important work runs. By default, Nomad lets only system jobs preempt.
  - expect: {job: checkout, pending: 1}
    goal:
      task: Get `checkout` running, with no new nodes.
      expect: {job: checkout, running: 1}
      try:
        - {label: Prefer the emptiest node, policy: {preset: nomad, algorithm: spread}}
        - {label: Let batch jobs preempt, policy: {preset: nomad, preemption: {batch: true}}}
        - {label: Let services preempt, policy: {preset: nomad, preemption: {service: true}}}
  - policy: {preset: nomad, preemption: {service: true}}
    point: [checkout, pending]
    note: With preemption on, `reports` is evicted and takes its turn to wait.
  - expect: {job: reports, pending: 1}
  - submit: {job: login, priority: 72, cpu: 1000, memory: 3 GiB}
    ask:
      question: Now `login`, at 72, outranks both `checkout` (70) and `search` (65). Where does it go?
    point: [pending]
    note: Nowhere. A victim must be at least 10 lower, which keeps near equals from evicting each other.
  - expect: {job: login, pending: 1}
