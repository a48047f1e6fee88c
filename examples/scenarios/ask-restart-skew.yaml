version: 1
title: maxSkew is 1, yet a restart ends 3/2/0
seed: 3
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
          replicas: 5
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec:
              containers:
                - {name: web, image: "web:1", resources: {requests: {cpu: 500m, memory: 1Gi}}}
              topologySpreadConstraints:
                - maxSkew: 1
                  topologyKey: kubernetes.io/hostname
                  whenUnsatisfiable: DoNotSchedule
                  labelSelector: {matchLabels: {app: web}}
    note: Five replicas with a maxSkew of 1 land 2/2/1.
  - expect: {job: web, max_skew: 1}
  - deploy: {job: web}
    note: >-
      This is kubectl rollout restart. The constraint counts old and new pods alike, so it holds at every
      placement. Nothing checks it when an old pod goes.
  - expect: {job: web, running: 5}
    note: One node is empty. About one restart in four ends so, and only one in three ends 2/2/1.
  - submit:
      kubernetes: |
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          replicas: 5
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec:
              containers:
                - {name: web, image: "web:2", resources: {requests: {cpu: 500m, memory: 1Gi}}}
              topologySpreadConstraints:
                - maxSkew: 1
                  topologyKey: kubernetes.io/hostname
                  whenUnsatisfiable: DoNotSchedule
                  labelSelector: {matchLabels: {app: web}}
                  matchLabelKeys: [pod-template-hash]
    note: With matchLabelKeys, the constraint counts only the version being placed. Now every rollout ends 2/2/1.
  - expect: {job: web, running: 5, max_skew: 1}
