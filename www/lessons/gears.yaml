version: 1
title: Gears pile onto one node
lesson:
  intro: |
    OpenShift 2 tried to keep an app's gears apart with a simple rule: a node that already hosts the app is
    **least preferred**, and is dropped from the list unless it is the only one left.

    It works well for small apps. In 2015, someone scaled one up.
  takeaway: |
    "Has one or not" stops telling nodes apart once they all have one, and then an accident of order decides.
    **Count** instead, and test a policy with more copies than nodes.

    The full fix keeps the nodes with the fewest gears. Nomad's anti-affinity and Kubernetes'
    `topologySpreadConstraints` both count.
policy: openshift-2015
nodes:
  - {name: node, count: 4, cpu: 4000, memory: 8 GiB, labels: {district: d}}
steps:
  - submit: {job: app, count: 3, cpu: 100, memory: 128}
    pin: [node2, node3, node4]
    note: Three gears, on three nodes.
  - scale: {job: app, count: 4}
    ask: {question: "Where does the fourth gear go?"}
  - expect: {job: app, max_skew: 0}
  - scale: {job: app, count: 5}
    ask: {question: "Now every node is least preferred. They are dropped one by one, in order. Where does the fifth go?"}
    note: The last node in the list is always the one left over. No dice were thrown at all.
  - scale: {job: app, count: 20}
    ask:
      question: The app grows to 20 gears. How many end up on node4?
      choices: ["5", "About 10", "17"]
      answer: 3
    point: [node4]
    note: Every new gear went there. Nodes report their load only once a minute, so nobody even saw the pile grow.
  - expect: {job: app, node: node4, running: 17}
    goal:
      task: It took two fixes. Which one gives **five gears on every node**, every time?
      expect: {job: app, max_skew: 0}
      runs: 200
      try:
        - {label: "The first: if all are least preferred, draw among them", policy: openshift-2015-partial-fix}
        - {label: "The second: keep the nodes with the fewest gears", policy: openshift-2015-fixed}
