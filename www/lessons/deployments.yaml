version: 1
title: Rolling, canary and blue/green
lesson:
  intro: |
    A new version has to replace the old one without an outage. There are three usual ways: a rolling update,
    a canary, and blue/green.

    They differ in how safe they are, and in how much **spare room** they need. Each node here holds exactly one
    copy of `web`.
  takeaway: |
    Rolling needs no spare room, and is a copy short while it runs. A canary needs room for one more. Blue/green
    needs room for everything twice, and can be undone at once.

    In Nomad, one block chooses among them:

    ```
    update {
      max_parallel = 1
      canary       = 0 # 1, or the count
    }
    ```
policy: nomad
nodes:
  - {name: node, count: 4, cpu: 2000, memory: 4 GiB}
steps:
  - submit: {job: web, count: 3, cpu: 1000, memory: 3 GiB}
    pin: [node1, node2, node3]
    point: [node4]
    note: Version 1 runs three copies. One node is spare.
  - deploy: {job: web}
    pin: [node1, node2, node3]
    ask:
      question: Version 2 goes out as a **rolling update**, one copy at a time. Does it need the spare node?
      choices: ["Yes: each new copy starts before an old one stops", "No: each new copy can take an old one's place"]
      answer: 2
    note: Nomad stops an old copy as it places the new one, and waits for that to be healthy before the next.
  - expect: {job: web, version: 2, running: 3}
  - deploy: {job: web, canary: 1}
    ask: {question: "Version 3 is risky, so one **canary** goes first. No old copy stops for it. Where does it go?"}
    note: Four copies run, and the deployment waits. If the canary misbehaves, stopping it undoes everything.
  - expect: {job: web, running: 4}
  - promote: web
    note: Once it is promoted, the rest follow as a rolling update.
  - expect: {job: web, version: 3, running: 3}
  - deploy: {job: web, canary: 3}
    ask:
      question: Version 4 goes out **blue/green**, with a canary for every copy. What happens?
      choices: [All three start, "One starts, and two wait", Old copies stop to make room]
      answer: 2
    point: [pending]
    note: The old set must keep running, and only one node is free. The deployment is stuck, and cannot be promoted.
  - expect: {job: web, running: 4, pending: 2}
    goal:
      task: Try version 4 beside **all three** old copies, with nothing left waiting and no new nodes.
      expect:
        - {job: web, version: 3, running: 3}
        - {job: web, pending: 0}
      try:
        - {label: A rolling update, instead: {deploy: {job: web}}}
        - {label: Two canaries, instead: {deploy: {job: web, canary: 2}}}
        - {label: One canary, instead: {deploy: {job: web, canary: 1}}}
  - add: [{name: extra, count: 2, cpu: 2000, memory: 4 GiB}]
    ask:
      question: Back to blue/green, which is still stuck. Two more nodes are about to join. What happens?
      choices: [Nothing until someone deploys again, The waiting canaries land, Two old copies move there]
      answer: 2
    note: The waiting canaries land as soon as there is room. Both versions now run in full.
  - expect: {job: web, running: 6, pending: 0}
  - promote: web
    note: The old set stops all at once, and half of the cluster stands empty until the next deploy.
  - expect: {job: web, running: 3}
