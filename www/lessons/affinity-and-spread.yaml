version: 1
title: Affinity against spread
lesson:
  intro: |
    A constraint is a demand. An affinity and a spread are only wishes: each adds a score, and the scores are
    averaged.

    This job has both. It would like **fast disks**, which only rack a has. It would also like to be **spread over
    the racks**, so that it survives losing one. It cannot have all of both.
  takeaway: |
    A wish can be outvoted, so read the scores before you trust one. If it *must* hold, make it a filter.

    In Nomad, `affinity` and `spread` blocks are wishes. The demand that matches a spread is:

    ```
    constraint {
      distinct_property = "${meta.rack}"
      value             = "3"
    }
    ```
seed: 1
policy: nomad
nodes:
  - {name: fast, count: 4, cpu: 2000, memory: 4 GiB, labels: {rack: a, disk: ssd}}
  - {name: slow, count: 2, cpu: 2000, memory: 4 GiB, labels: {rack: b, disk: hdd}}
steps:
  - submit:
      nomad: |
        job "db" {
          group "db" {
            count = 6
            affinity {
              attribute = "${meta.disk}"
              value     = "ssd"
              weight    = 50
            }
            spread {
              attribute = "${meta.rack}"
              target "a" { percent = 50 }
              target "b" { percent = 50 }
            }
            task "db" {
              driver = "docker"
              resources {
                cpu    = 500
                memory = 1024
              }
            }
          }
        }
    ask: {question: "Nothing runs yet, so the spread has no favourite. Where does the first of six copies go?"}
    note: The affinity picked the rack, and chance the node. Five more followed, and rack a ended up with four.
  - expect: {job: db, node: slow1, running: 1}
  - expect: {job: db, node: slow2, running: 1}
  - expect: {job: db, running: 6, max_skew: 2, over: rack}
    ask:
      question: The job asked for half in each rack, and rack b has room. Why did it get only two?
      choices: [A filter threw rack b out, The other scores outvoted the spread, Bad luck]
      answer: 2
    note: |
      The spread's score falls as rack a fills, but the affinity pays the same every time, and anti-affinity
      favours the nodes that are still empty. Click a block to see its sum.
    goal:
      task: Get **three copies in each rack**, whatever the seed.
      expect: {job: db, running: 6, max_skew: 0, over: rack}
      runs: 200
      try:
        - {label: Prefer the emptiest node, policy: {preset: nomad, algorithm: spread}}
        - {label: Let the spread count five times as much, policy: {preset: nomad, scorers: {allocation-spread: 5}}}
board: {group_by: rack}
