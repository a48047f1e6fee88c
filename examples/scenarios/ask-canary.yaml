version: 1
title: Why does my canary fit nowhere?
seed: 1
policy: nomad
nodes:
  - {name: east, count: 2, cpu: 4000, memory: 4 GiB, datacenter: east}
  - {name: west, count: 2, cpu: 4000, memory: 4 GiB, datacenter: west}
steps:
  - submit:
      nomad: |
        job "web" {
          group "web" {
            count = 4
            constraint {
              distinct_property = "${node.datacenter}"
              value             = 2
            }
            task "app" {
              driver = "docker"
              resources {
                cpu    = 250
                memory = 1024
              }
            }
          }
        }
    note: At most two in each datacenter, and there are two in each. Now deploy with one canary.
  - deploy: {job: web, canary: 1}
    note: The canary runs beside the old version, which already uses up the limit.
  - expect: {job: web, running: 4, pending: 1}
    note: The deployment is stuck. Press Why? on the job's card, and each node names the allocations in the way.
  - rollback: web
  - deploy: {job: web}
    note: A rolling update stops one before it places the next, so it stays within the limit.
  - expect: {job: web, running: 4, pending: 0, max_skew: 0, over: datacenter}
    note: Deploy without canaries, or raise the limit to leave room for them.
board: {group_by: datacenter}
