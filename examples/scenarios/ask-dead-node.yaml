version: 1
title: Why is my StatefulSet's pod not replaced when its node dies?
seed: 1
policy: kubernetes
nodes:
  - {name: node, count: 4, cpu: 4000, memory: 8 GiB}
steps:
  - submit:
      kubernetes: |
        apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: db}
        spec:
          replicas: 2
          serviceName: db
          selector: {matchLabels: {app: db}}
          template:
            metadata: {labels: {app: db}}
            spec:
              containers:
                - {name: db, image: "db:1", resources: {requests: {cpu: 1, memory: 2Gi}}}
        ---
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
    pin: [node1, node1, node3, node2]
    note: node1 runs one pod of a StatefulSet and one of a Deployment.
  - fail: [node1]
    note: >-
      After five minutes both pods are evicted, but a dead node cannot confirm that they have stopped, so they stay
      Terminating. The Deployment makes a pod with a new name.
  - expect: {job: web, running: 2}
  - expect: {job: db, running: 1, pending: 0}
    note: >-
      A StatefulSet's pod keeps its name, and there must never be two of one name. The node may only be cut off, with
      the old pod still writing to its disk. No pod is even pending.
  - scale: {job: db, count: 3}
    note: Scaling up does not help. Each pod waits for those before it to be ready.
  - remove: [node1]
    note: >-
      Deleting the Node tells Kubernetes that the machine is really gone. So would the taint
      node.kubernetes.io/out-of-service, and a `recover` would let the node confirm the stop itself.
  - expect: {job: db, running: 3}
