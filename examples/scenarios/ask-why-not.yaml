version: 1
title: Why not this node?
seed: 1
policy: nomad
nodes:
  - {name: node1, cpu: 4000, memory: 4 GiB, class: batch}
  - {name: node2, cpu: 4000, memory: 4 GiB, class: web}
  - {name: node3, cpu: 4000, memory: 4 GiB, class: web}
steps:
  - submit:
      nomad: |
        job "proxy" {
          group "proxy" {
            constraint {
              attribute = "${node.unique.name}"
              value     = "node2"
            }
            network {
              port "http" { static = 80 }
            }
            task "app" {
              driver = "docker"
              resources {
                cpu    = 250
                memory = 512
              }
            }
          }
        }
    note: The proxy holds port 80 on node2.
  - submit: {job: cache, count: 1, cpu: 250, memory: 3584, require: {host: node3}}
    note: The cache reserves most of node3. Next comes web, which needs its class, port 80 and memory.
  - submit:
      nomad: |
        job "web" {
          group "web" {
            constraint {
              attribute = "${node.class}"
              value     = "web"
            }
            network {
              port "http" { static = 80 }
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
    note: Each node is rejected, and each for another reason.
  - expect: {job: web, running: 0, pending: 1}
    note: Click web in the tray of pending work for the three reasons, then a node to see what is in the way.
