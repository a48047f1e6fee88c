version: 1
title: Why does my Nomad database wait, with an empty node beside it?
seed: 1
policy: nomad
nodes:
  - {name: a1, cpu: 4000, memory: 8 GiB, csi: [ebs], labels: {zone: a}}
  - {name: b1, cpu: 4000, memory: 8 GiB, csi: [ebs], labels: {zone: b}}
steps:
  - volume: {id: pg, plugin: ebs, access_mode: single-node-writer, topology: {zone: a}}
    note: The disk is in zone a, and only a node in that zone can attach it.
  - submit:
      nomad: |
        job "db" {
          group "db" {
            volume "data" {
              type            = "csi"
              source          = "pg"
              access_mode     = "single-node-writer"
              attachment_mode = "file-system"
            }
            task "postgres" {
              driver = "docker"
              resources {
                cpu    = 1000
                memory = 2048
              }
            }
          }
        }
  - drain: [a1]
    note: The drain stops the database whether or not it has anywhere to go. b1 is empty, but is in the wrong zone.
  - expect: {job: db, running: 0, pending: 1}
  - add: [{name: a2, cpu: 4000, memory: 8 GiB, csi: [ebs], labels: {zone: a}}]
    note: A second node in the volume's zone, with the same plugin, is what the drain needed beforehand.
  - expect: {job: db, running: 1}
board: {group_by: zone}
