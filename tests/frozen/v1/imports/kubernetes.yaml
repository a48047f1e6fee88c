# Unknown, or left out:
# - Pods that are terminating are taken as gone: shop/web-79b5644465-pht8v, shop/web-79b5644465-v5zwm,
#   shop/web-79b5644465-zxhjt.
# - Pods that have ended hold no resources, and are left out: shop/migrate.
# - The export has no PodDisruptionBudget. They bear on drains and preemption; add `pdb` to what you get.
# - The scheduler's configuration is not in an export, so the defaults are assumed.
version: 1
title: Imported cluster
seed: 1
policy: kubernetes
nodes:
  - name: control
    cpu: 1930
    memory: 3500
    disk: 1048576
    labels:
      kubernetes.io/arch: amd64
      kubernetes.io/os: linux
      node-role.kubernetes.io/control-plane: ""
      topology.kubernetes.io/zone: a
    taints: ["node-role.kubernetes.io/control-plane:NoSchedule"]
    slots: 110
  - name: spot-c
    cpu: 1930
    memory: 7120
    disk: 1048576
    status: cordoned
    labels: {kubernetes.io/arch: amd64, kubernetes.io/os: linux, topology.kubernetes.io/zone: c}
    taints: ["spot=true:PreferNoSchedule"]
    slots: 29
    allocatable: {memory: "7291428Ki"}
  - name: worker-a
    cpu: 3920
    memory: 14782
    disk: 1048576
    labels: {kubernetes.io/arch: amd64, kubernetes.io/os: linux, topology.kubernetes.io/zone: a}
    slots: 58
    allocatable: {memory: "15136812Ki"}
  - name: worker-b
    cpu: 3920
    memory: 14782
    disk: 1048576
    labels: {kubernetes.io/arch: amd64, kubernetes.io/os: linux, topology.kubernetes.io/zone: b}
    slots: 58
    allocatable: {memory: "15136812Ki"}
steps:
  - submit:
      kubernetes: |
        apiVersion: v1
        kind: Service
        metadata: {name: web, namespace: shop}
        spec: {selector: {app: web}}
  - submit:
      kubernetes: |
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          replicas: 1
          selector: {matchLabels: {app: web}}
          strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: "25%", maxUnavailable: "25%"}}
          template:
            metadata: {labels: {app: web}}
            spec: {containers: [{name: web}], priority: 0, preemptionPolicy: PreemptLowerPriority}
      running: [{node: worker-a}]
  - submit:
      kubernetes: |
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: dns, namespace: kube-system}
        spec:
          replicas: 2
          selector: {matchLabels: {app: dns}}
          strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: "25%", maxUnavailable: "25%"}}
          template:
            metadata: {labels: {app: dns}}
            spec:
              containers: [{name: dns, resources: {requests: {cpu: 100m, memory: "70Mi"}}}]
              affinity:
                podAntiAffinity:
                  preferredDuringSchedulingIgnoredDuringExecution:
                    - weight: 100
                      podAffinityTerm: {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: dns}}}
              tolerations: [{key: node-role.kubernetes.io/control-plane, effect: NoSchedule}]
              priorityClassName: system-cluster-critical
              priority: 2000000000
              preemptionPolicy: PreemptLowerPriority
      running: [{node: worker-b}, {node: worker-a}]
  - submit:
      kubernetes: |
        apiVersion: batch/v1
        kind: CronJob
        metadata: {name: backup, namespace: shop}
        spec: {jobTemplate: {spec: {template: {spec: {containers: [{name: m}], restartPolicy: Never}}}}}
  - submit:
      kubernetes: |
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: db, namespace: shop}
        spec:
          replicas: 3
          selector: {matchLabels: {app: db}}
          strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: "25%", maxUnavailable: "25%"}}
          template:
            metadata: {labels: {app: db}}
            spec:
              containers:
                - {name: db, resources: {requests: {cpu: "2", memory: "8Gi"}, limits: {cpu: "2", memory: "8Gi"}}}
              affinity:
                podAntiAffinity:
                  requiredDuringSchedulingIgnoredDuringExecution:
                    - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: db}}}
              priority: 0
              preemptionPolicy: PreemptLowerPriority
      running: [{node: worker-b}, {node: worker-a}]
  - submit:
      kubernetes: |
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web, namespace: shop}
        spec:
          replicas: 3
          selector: {matchLabels: {app: web}}
          strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: "100%", maxUnavailable: 0}}
          template:
            metadata: {labels: {app: web}}
            spec:
              containers: [{name: web, resources: {requests: {cpu: 500m, memory: "512Mi"}}}]
              initContainers:
                - {name: proxy, restartPolicy: Always, resources: {requests: {cpu: 100m, memory: "64Mi"}}}
              topologySpreadConstraints:
                - maxSkew: 1
                  topologyKey: topology.kubernetes.io/zone
                  whenUnsatisfiable: ScheduleAnyway
                  labelSelector: {matchLabels: {app: web}}
                  matchLabelKeys: [pod-template-hash]
              priority: 0
              preemptionPolicy: PreemptLowerPriority
      running: [{node: worker-a}, {node: worker-a}, {node: worker-b}]
  - add: [{name: more, count: 3, cpu: 4000, memory: 16 GiB}]
  - submit: {job: new, count: 6}
