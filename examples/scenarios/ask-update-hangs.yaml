version: 1
title: Why does my update hang?
seed: 1
policy: kubernetes
nodes:
  - {name: node, count: 3, cpu: 4000, memory: 8 GiB}
steps:
  - submit:
      kubernetes: |
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          replicas: 3
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec:
              containers:
                - {name: web, image: "web:1", resources: {requests: {cpu: 500m, memory: 1Gi}}}
              affinity:
                podAntiAffinity:
                  requiredDuringSchedulingIgnoredDuringExecution:
                    - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}
    note: A required anti-affinity puts one replica on each of three nodes.
  - deploy: {job: web}
    note: >-
      The new pod needs a node with no old one. No old one may go first, since the default maxUnavailable is 25%,
      and 25% of 3 rounds down to 0.
  - expect: {job: web, running: 3, pending: 1}
  - submit:
      kubernetes: |
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          replicas: 3
          selector: {matchLabels: {app: web}}
          strategy: {rollingUpdate: {maxUnavailable: 1}}
          template:
            metadata: {labels: {app: web}}
            spec:
              containers:
                - {name: web, image: "web:2", resources: {requests: {cpu: 500m, memory: 1Gi}}}
              affinity:
                podAntiAffinity:
                  requiredDuringSchedulingIgnoredDuringExecution:
                    - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}
    note: With a maxUnavailable of 1, an old pod goes first and frees its node. A fourth node would do as well.
  - expect: {job: web, running: 3, pending: 0, max_per_node: 1}
