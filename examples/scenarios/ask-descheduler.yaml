version: 1
title: Why does the descheduler evict the same pod for ever?
seed: 1
policy: kubernetes
nodes:
  - {name: busy, cpu: 4000, memory: 8 GiB, labels: {tier: fast}}
  - {name: idle, cpu: 4000, memory: 8 GiB}
steps:
  - submit:
      kubernetes: |
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: cache}
        spec:
          selector: {matchLabels: {app: cache}}
          template:
            metadata: {labels: {app: cache}}
            spec:
              nodeSelector: {tier: fast}
              containers: [{name: cache, image: cache, resources: {requests: {cpu: 1800m, memory: 2Gi}}}]
              volumes: [{name: data, emptyDir: {}}]
        ---
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec:
              affinity:
                nodeAffinity:
                  preferredDuringSchedulingIgnoredDuringExecution:
                    - {weight: 1, preference: {matchExpressions: [{key: tier, operator: In, values: [fast]}]}}
              containers: [{name: web, image: web, resources: {requests: {cpu: 800m, memory: 1Gi}}}]
    note: Both pods want a fast node, so one node is at 65% of its CPU and the other is empty.
  - deschedule: &policy |
      apiVersion: descheduler/v1alpha2
      kind: DeschedulerPolicy
      profiles:
        - name: even-out
          pluginConfig:
            - name: DefaultEvictor
              args: {nodeFit: true}
            - name: LowNodeUtilization
              args:
                thresholds: {cpu: 20}
                targetThresholds: {cpu: 50}
          plugins:
            balance: {enabled: [LowNodeUtilization]}
    note: The descheduler evicts web, which would fit on the idle node. But the scheduler chooses where it goes.
  - expect: {job: web, node: idle, running: 1}
    note: Click the new pod. Its preference is worth 200 points, even with a weight of 1, and that beats an empty node.
  - deschedule: *policy
    note: The descheduler remembers nothing, so each pass restarts web and changes nothing.
  - relabel: {nodes: [idle], labels: {tier: fast}}
    note: The loop ends when the two agree. Raise the target, drop the preference or, as here, let the idle node meet it.
  - deschedule: *policy
  - expect: {job: web, node: idle, running: 1}
  - deschedule: *policy
    note: Now a pass finds nothing to do, and says why.
