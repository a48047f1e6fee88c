version: 1
title: Why did one affinity change where everything goes?
seed: 1
policy: nomad
nodes:
  - {name: n, count: 100, cpu: 4000, memory: 4 GiB}
steps:
  - submit: {job: plain, copies: 4, count: 1, cpu: 100, memory: 300}
    note: Nomad scores only a sample of the nodes. Click an allocation, and the sampled nodes are outlined.
  - expect: {running: 4, max_per_node: 1}
    note: Bin packing would stack them, but each sample missed the nodes in use.
  - submit:
      nomad: |
        job "api" {
          affinity {
            attribute = "${attr.kernel.name}"
            value     = "linux"
          }
          group "api" {
            task "app" { driver = "docker" }
          }
        }
    note: Every node meets this affinity, so it prefers none. But any affinity widens the search, here to all of them.
  - submit:
      nomad: |
        job "db" {
          affinity {
            attribute = "${attr.kernel.name}"
            value     = "linux"
          }
          group "db" {
            task "app" { driver = "docker" }
          }
        }
  - expect: {running: 6, max_per_node: 1}
    note: Now the search finds the fullest node every time, and the jobs stack up.
  - policy: {preset: nomad, search_limit: 7}
    note: The search limit is among the policy's options. This is the sample that the plain jobs had.
  - submit:
      nomad: |
        job "mail" {
          affinity {
            attribute = "${attr.kernel.name}"
            value     = "linux"
          }
          group "mail" {
            task "app" { driver = "docker" }
          }
        }
    note: With the same affinity and a small sample, it misses the fullest node as they did.
  - expect: {running: 7, max_per_node: 3}
    note: The affinity changed how many nodes were looked at, and that changed where everything went.
