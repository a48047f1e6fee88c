version: 1
title: Gears pile onto one node
seed: 1
policy: openshift-2015
nodes:
  - {name: node, count: 4, cpu: 8000, memory: 16 GiB, slots: 80, labels: {district: small}}
steps:
  - submit: {job: app, count: 1, cpu: 50, memory: 128}
    note: An app starts with one gear. OpenShift counts slots, not CPU or memory, and nodes report only once a minute.
  - wait: 1m20s
    note: The node's report catches up.
  - scale: {job: app, count: 60}
    note: Nodes that host the app are "least preferred". Under the bug, once all do, only the last in the list is left.
  - expect: {job: app, running: 60, max_per_node: 15}
    note: An even spread is 15 to a node. The reports are stale too, and still show the cluster before it grew.
  - wait: 1m
    note: The reports catch up. Will fresh facts help?
  - scale: {job: app, count: 80}
    note: Not under the bug, where one node is left before loads are compared.
  - expect: {job: app, running: 80, max_per_node: 20}
    note: Of the three stages, only the full fix ends with 20 on each node.
try:
  - label: The bug
    about: The last node in the list takes 57 of 60.
    policy: openshift-2015
  - label: The first fix
    about: "A draw by stale load: uneven, and consistent with the 15/16/8/21 that a tester saw."
    policy: openshift-2015-partial-fix
  - label: The full fix
    about: The nodes with the fewest of the app's gears are preferred.
    policy: openshift-2015-fixed
  - label: Balanced
    about: Placeground's own answer to all five cases.
    policy: balanced
