version: 1
title: It says out of memory, but the host is idle
seed: 1
policy: nomad
nodes:
  - {name: host, cpu: 8000, memory: 8 GiB}
steps:
  - submit: {job: db, count: 1, cpu: 500, memory: 4 GiB}
  - submit: {job: api, count: 3, cpu: 100, memory: 1 GiB}
  - submit: {job: cron, count: 1, cpu: 100, memory: 768}
    note: These jobs may all be asleep, but each has reserved its memory.
  - submit: {job: web, count: 1, cpu: 100, memory: 512}
    note: The scheduler adds up reservations. It never looks at what is really in use.
  - expect: {job: web, running: 0, pending: 1}
    note: web waits, however idle the host is. Click the host to see who holds what, or web in the tray for the amounts.
  - scale: {job: api, count: 2}
    note: Only a reservation that is given up, or made smaller, makes room.
  - expect: {running: 5, pending: 0}
    note: In Nomad, reserve less with memory, and let a task burst with memory_max, which takes no room.
