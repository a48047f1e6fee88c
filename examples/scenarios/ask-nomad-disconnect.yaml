version: 1
title: What does Nomad do when a node is only cut off for a while?
seed: 1
policy: nomad
nodes:
  - {name: edge, count: 3, cpu: 4000, memory: 8 GiB}
steps:
  - submit:
      nomad: |
        job "till" {
          group "till" {
            count = 2
            constraint { distinct_hosts = true }
            disconnect {
              lost_after = "12h"
              reconcile  = "keep_original"
            }
            task "app" {
              driver = "docker"
              resources {
                cpu    = 1000
                memory = 2048
              }
            }
          }
        }
    pin: [edge1, edge2]
  - fail: [edge1]
    note: >-
      With `lost_after`, the allocation is unknown rather than lost. After the reschedule delay it gets a replacement,
      though it may well still be running.
  - scale: {job: till, count: 3}
    note: The unknown allocation still counts toward the group, so Nomad sees three already and places nothing.
  - expect: {job: till, running: 2, pending: 0}
  - recover: [edge1]
    note: The original runs again, and its replacement stops. Only now does the group get its third allocation.
  - expect: {job: till, running: 3}
