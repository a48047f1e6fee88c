version: 1
title: The final score is not the mean of the columns
seed: 1
policy: {preset: nomad, release: 1.10.1}
nodes:
  - {name: fuller, cpu: 4000, memory: 4 GiB, used: {cpu: 3000, memory: 3 GiB}}
  - {name: emptier, cpu: 4000, memory: 4 GiB, used: {cpu: 1000, memory: 1 GiB}}
steps:
  - submit:
      nomad: |
        job "web" {
          group "web" {
            count = 1
            affinity {
              attribute = "${node.unique.name}"
              value     = "emptier"
              weight    = 100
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
    note: The job prefers the emptier node, yet lands on the fuller. Click it, and compare the two divisors.
  - policy: nomad
    note: Before 1.10.2 an affinity of 0 was left out, so fuller's sum was divided by 1 and emptier's by 2. Now today's Nomad.
  - deploy: {job: web}
    note: The same placement again. Today the 0 counts, both sums are divided by 2, and the affinity wins.
  - expect: {job: web, running: 1}
    note: The final score is the mean of only the scores that counted. An empty cell is not a 0.
