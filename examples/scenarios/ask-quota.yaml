version: 1
title: The nodes have room, so why is my rollout stuck?
seed: 1
policy: kubernetes
nodes:
  - {name: node, count: 3, cpu: 4000, memory: 8 GiB}
steps:
  - submit:
      kubernetes: |
        apiVersion: v1
        kind: ResourceQuota
        metadata: {name: compute}
        spec: {hard: {requests.cpu: 3}}
        ---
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
                - {name: web, image: "web:1", resources: {requests: {cpu: 1, memory: 1Gi}}}
    note: Three replicas of one core each use up the namespace's quota of three cores. The nodes have nine to spare.
  - deploy: {job: web}
    note: >-
      The rollout makes a new pod before it lets an old one go, and the quota refuses that pod. It never exists, so
      kubectl get pods shows nothing pending. The error is in the events of the new ReplicaSet.
  - expect: {job: web, version: 1, running: 3}
  - expect: {job: web, pending: 0}
  - submit:
      kubernetes: |
        apiVersion: v1
        kind: ResourceQuota
        metadata: {name: compute}
        spec: {hard: {requests.cpu: 4}}
    note: >-
      With room in the quota for one more pod, the rollout goes on by itself. A maxUnavailable of 1 would do as well,
      at the cost of running one pod short.
  - expect: {job: web, version: 2, running: 3}
