version: 1
title: A rack dies and the limit bites
lesson:
  intro: |
    A service has more instances than there are hosts, so "one to a host" will not do. Its owner divides instead:
    12 instances over 6 hosts is a **limit of 2** on each.

    That is a constraint, and it gives a perfect layout. The question was put to the Aurora scheduler's mailing
    list: what happens on a bad day?
  takeaway: |
    A hard limit holds even when breaking it would be better. A soft spread gives the same layout on a good day,
    and bends on a bad one. Its price is time: it must look at every host, where first fit stops at the first.

    In Nomad, use `spread` in place of `distinct_property`. In Kubernetes, use `whenUnsatisfiable: ScheduleAnyway`.
policy: first-fit
nodes:
  - {name: a, count: 2, cpu: 4000, memory: 8 GiB, labels: {rack: a}}
  - {name: b, count: 2, cpu: 4000, memory: 8 GiB, labels: {rack: b}}
  - {name: c, count: 2, cpu: 4000, memory: 8 GiB, labels: {rack: c}}
steps:
  - submit: {job: web, count: 12, cpu: 400, memory: 512, limit: {host: 2}}
    note: Two on every host, and four in every rack. All the hosts have plenty of room left.
  - expect: {job: web, running: 12, max_skew: 0}
  - fail: {rack: a}
    ask: {question: "Rack a has lost power, and four instances with it. Where does the first of them go?"}
    point: [pending]
    note: |
      All four stay pending beside hosts that are mostly idle. The limit was worked out for six hosts, and nothing
      works it out again for four.
  - expect: {job: web, running: 8, pending: 4}
    goal:
      task: Rewrite the job's rule, so that **all 12** run after the failure, evenly over the hosts that are left.
      expect: {job: web, running: 12, max_skew: 0}
      try:
        - label: No rule at all
          instead: {submit: {job: web, count: 12, cpu: 400, memory: 512}}
        - label: A limit of 4 in each rack
          instead: {submit: {job: web, count: 12, cpu: 400, memory: 512, limit: {rack: 4}}}
        - label: A soft spread over hosts
          instead: {submit: {job: web, count: 12, cpu: 400, memory: 512, spread: host}}
board: {group_by: rack}
