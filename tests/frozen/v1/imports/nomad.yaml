# Unknown, or left out:
# - The scheduler's settings are unknown (/v1/operator/scheduler/configuration): Nomad's defaults apply.
version: 1
title: Imported cluster
seed: 1
policy: {preset: nomad, algorithm: binpack}
nodes:
  - name: app1
    cpu: 7500
    memory: 14976
    disk: 98000
    datacenter: eu-1
    class: general
    id: da9bcc5b-d930-44a0-b21f-223195094d47
    labels: {rack: a}
    attributes:
      consul.grpc: ""
      consul.version: ""
      driver.java: ""
      driver.podman: ""
      driver.qemu: ""
      driver.raw_exec: ""
      os.name: ubuntu
      os.version: "24.04"
      plugins.cni.version.bridge: ""
      vault.version: ""
    cores: 1
    reserved_ports: [22]
  - name: app2
    cpu: 7500
    memory: 14976
    disk: 98000
    datacenter: eu-1
    class: general
    id: "0b439509-d525-477e-abe7-746f9153d986"
    labels: {rack: b}
    attributes:
      consul.grpc: ""
      consul.version: ""
      driver.java: ""
      driver.podman: ""
      driver.qemu: ""
      driver.raw_exec: ""
      os.name: ubuntu
      os.version: "24.04"
      plugins.cni.version.bridge: ""
      vault.version: ""
    cores: 1
    reserved_ports: [22]
  - name: app3
    cpu: 4800
    memory: 7800
    disk: 100000
    datacenter: eu-2
    class: small
    id: b1af0fdf-a4f7-4ee4-9e8b-ee067ff11981
    labels: {rack: c}
    attributes:
      consul.grpc: ""
      consul.version: ""
      driver.java: ""
      driver.podman: ""
      driver.qemu: ""
      driver.raw_exec: ""
      os.name: ubuntu
      os.version: "24.04"
      plugins.cni.version.bridge: ""
      vault.version: ""
    cores: 1
  - name: gpu1
    cpu: 24000
    memory: 64000
    disk: 100000
    datacenter: eu-1
    class: gpu
    pool: gpu
    id: "947fc3fa-6262-463d-8665-11a060c09597"
    labels: {rack: a}
    attributes:
      consul.grpc: ""
      consul.version: ""
      driver.java: ""
      driver.podman: ""
      driver.qemu: ""
      driver.raw_exec: ""
      os.name: ubuntu
      os.version: "24.04"
      plugins.cni.version.bridge: ""
      vault.version: ""
    cores: 1
  - name: old1
    cpu: 4800
    memory: 7800
    disk: 100000
    status: cordoned
    datacenter: eu-2
    class: small
    id: "710fdd1f-e79f-4305-9634-62ea0fa32fbb"
    labels: {rack: c}
    attributes:
      consul.grpc: ""
      consul.version: ""
      driver.java: ""
      driver.podman: ""
      driver.qemu: ""
      driver.raw_exec: ""
      os.name: ubuntu
      os.version: "24.04"
      plugins.cni.version.bridge: ""
      vault.version: ""
    cores: 1
steps:
  - submit:
      nomad: |
        job "db" {
          priority = 70
          group "db" {
            count = 2
            constraint { distinct_hosts = true }
            constraint {
              attribute = "${node.class}"
              value = "general"
            }
            ephemeral_disk {
              size = 5000
              sticky = true
            }
            network {
              port "port1" { static = 5432 }
            }
            task "main" {
              driver = "docker"
              resources {
                cpu = 1500
                memory = 4096
              }
            }
          }
        }
      running: [{node: app1, index: 0}, {node: app2, index: 1}]
  - submit:
      nomad: |
        job "logs" {
          type = "system"
          node_pool = "all"
          group "logs" {
            task "main" {
              driver = "docker"
              resources {
                cpu = 100
                memory = 128
              }
            }
          }
        }
      running: [{node: app1}, {node: app2}, {node: app3}, {node: gpu1}]
  - submit:
      nomad: |
        job "train" {
          type = "batch"
          node_pool = "gpu"
          group "train" {
            count = 3
            task "main" {
              driver = "docker"
              resources {
                cpu = 9000
                memory = 20000
              }
            }
          }
        }
      running: [{node: gpu1, index: 0}, {node: gpu1, index: 1}]
  - submit:
      nomad: |
        job "web" {
          datacenters = ["eu-*"]
          group "web" {
            count = 4
            constraint {
              attribute = "${attr.nomad.service_discovery}"
              value = "true"
            }
            spread { attribute = "${meta.rack}" }
            update { max_parallel = 2 }
            task "migrate" {
              driver = "docker"
              lifecycle { hook = "prestart" }
              resources {
                cpu = 900
                memory = 256
              }
            }
            task "main" {
              driver = "docker"
              resources {
                cpu = 500
                memory = 768
              }
            }
          }
        }
      running:
        - {node: app2, index: 0}
        - {node: app1, index: 1}
        - {node: app2, index: 2}
        - {node: app3, index: 3}
  - drain: [app1]
  - submit: {job: new, count: 6}
