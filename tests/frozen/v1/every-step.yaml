version: 1
title: Every key and every step
seed: 11
policy: {preset: nomad, algorithm: spread, preemption: {service: true}}
nodes:
  - {name: a, count: 3, cpu: 4 GHz, memory: 8 GiB, labels: {rack: 010, zone: a, spot: no}}
  - {name: b, count: 3, cpu: 2000, memory: 4096, disk: 20Gi, labels: {rack: b, zone: b}, used: {cpu: 300}, slots: 30}
  - name: gpu
    id: 7f3a
    cpu: 8 cores
    memory: 16384
    status: cordoned
    datacenter: dc2
    class: large
    pool: default
    labels: {rack: c, zone: c}
    attributes: {cpu.arch: arm64}
    taints: ["gpu=true:PreferNoSchedule"]
    allocatable: {nvidia.com/gpu: 2}
    cores: 4
    devices: [{name: nvidia/gpu/T4, count: 2, attributes: {memory: 16 GiB}}]
    volumes: [data, "certs:ro"]
    reserved_ports: [22]
steps:
  - submit: {job: web, count: 3, cpu: 500, memory: 1 GiB, spread: rack, max_parallel: 2}
    pin: [a1, a2]
    note: The first two are pinned.
  - submit: {job: logs, type: system, cpu: 50, memory: 64, disk: 10, priority: 80}
  - submit: {job: db, count: 2, require: {spot: no}, limit: {host: 1}, production: true}
  - submit: {job: old, count: 2, running: [{node: b1}, {node: b1}]}
  - submit: {job: task, copies: 2, type: batch, duration: 90s}
  - submit:
      vars: {memory: 256}
      nomad: |
        variable "memory" { type = number }
        job "report" {
          type = "batch"
          parameterized {}
          group "report" {
            task "run" {
              driver = "docker"
              env { MODE = "nightly" }
              resources { memory = var.memory }
            }
          }
        }
  - launch: {job: report, times: 2}
  - deploy: {job: web, canary: 2}
  - promote: web
  - deploy: {job: web, healthy: false}
  - rollback: web
  - scale: {job: web, count: 6}
  - crash: {job: old, node: b1}
  - evict: {job: logs, node: a1}
  - add: [{name: late, cpu: 4000, memory: 8000, labels: {rack: b, zone: b}}]
  - fail: {rack: "010"}
  - recover: [a1, a2, a3, gpu]
  - rebalance: {job: web, over: rack}
  - cordon: [b2]
  - drain: [b3]
  - relabel: {nodes: [a1], labels: {rack: d}, remove: [spot]}
  - wait: 2h
  - policy: balanced
  - churn: {job: work, for: 4m, rate: [1, 3], sizes: [{cpu: 300, memory: 256, weight: 2}, {cpu: 900, memory: 512, count: 2}], lifetime: [30s, 3m], production: 0.5}
  - stop: db
  - expect: {job: web, running: 6, pending: 0, max_per_node: 3, max_skew: 4, over: rack, in_runs: 95%}
board:
  group_by: rack
  positions: {gpu: [400, 120]}
