version: 1
title: I changed a node's label; why is the job still there?
seed: 1
policy: nomad
nodes:
  - {name: node, count: 3, cpu: 4000, memory: 4 GiB, labels: {disk: ssd}}
steps:
  - submit: {job: db, count: 2, cpu: 500, memory: 1 GiB, require: {disk: ssd}}
    pin: [node3, node1]
    note: The job requires disk=ssd. Next, one of its nodes stops being that.
  - relabel: {nodes: [node1], labels: {disk: hdd}}
    note: The triangle marks the allocation in breach. Rules are checked when work is placed, not while it runs.
  - expect: {job: db, running: 2, pending: 0}
    note: Both still run. To move one, click it and choose Evict, as the next step does.
  - evict: {job: db, node: node1}
    note: This is nomad alloc stop. Its replacement is placed by today's labels.
  - expect: {job: db, running: 2, pending: 0}
    note: Both are on ssd again. Click the new one to see node1 rejected.
board: {group_by: disk}
