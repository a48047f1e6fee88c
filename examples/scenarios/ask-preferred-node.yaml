version: 1
title: My preferred node has weight 100; why only one replica?
seed: 1
policy: kubernetes
nodes:
  - {name: fast, cpu: 4000, memory: 8 GiB, labels: {disk: ssd}}
  - {name: slow, cpu: 4000, memory: 8 GiB, labels: {disk: hdd}}
steps:
  - submit:
      kubernetes: |
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          replicas: 2
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec:
              containers:
                - {name: web, image: "web:1", resources: {requests: {cpu: 500m, memory: 1Gi}}}
              affinity:
                nodeAffinity:
                  preferredDuringSchedulingIgnoredDuringExecution:
                    - weight: 100
                      preference: {matchExpressions: [{key: disk, operator: In, values: [ssd]}]}
                podAntiAffinity:
                  preferredDuringSchedulingIgnoredDuringExecution:
                    - weight: 1
                      podAffinityTerm: {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}
    note: >-
      Click the pod on slow. Each plugin's scores are stretched to run from 0 to 100, so the weight of 100 is
      worth no more than the anti-affinity's weight of 1. The built-in spread and the emptier node do the rest.
  - expect: {job: web, max_per_node: 1}
  - policy: {preset: kubernetes, scorers: {NodeAffinity: 4}}
    note: The weights that count between plugins are the scheduler's. NodeAffinity has 2 by default; here it gets 4.
  - scale: {job: web, count: 0}
  - scale: {job: web, count: 2}
    note: Now both replicas land on the preferred node.
  - expect: {job: web, running: 2}
