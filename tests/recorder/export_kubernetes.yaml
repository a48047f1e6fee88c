# For check_export_kubernetes.py. The cluster is exported at the `fail`. The later steps are played both on it and on
# its import, and each has an outcome that only the exported storage or rules can explain.
policy: kubernetes
nodes:
  - {name: a, count: 2, cpu: 4000, memory: 8192, labels: {topology.kubernetes.io/zone: a}}
  - {name: b, cpu: 8000, memory: 16384, labels: {topology.kubernetes.io/zone: b}}
  - {name: c, cpu: 16000, memory: 32768, labels: {topology.kubernetes.io/zone: c}}
steps:
  - submit:
      kubernetes: |
        {apiVersion: v1, kind: Namespace, metadata: {name: shop}}
        ---
        apiVersion: storage.k8s.io/v1
        kind: StorageClass
        metadata: {name: zonal}
        provisioner: ebs.csi.aws.com
        parameters: {kmsKeyId: hunter2}
        volumeBindingMode: WaitForFirstConsumer
        allowedTopologies: [{matchLabelExpressions: [{key: topology.kubernetes.io/zone, values: [a, b]}]}]
        ---
        apiVersion: storage.k8s.io/v1
        kind: CSINode
        metadata: {name: b}
        spec: {drivers: [{name: ebs.csi.aws.com, nodeID: b, allocatable: {count: 1}}]}
        ---
        apiVersion: v1
        kind: PersistentVolume
        metadata: {name: spare}
        spec:
          capacity: {storage: 1Gi}
          accessModes: [ReadWriteMany]
          csi: {driver: efs.csi.aws.com, volumeHandle: hunter2, volumeAttributes: {password: hunter2}}
        ---
        apiVersion: node.k8s.io/v1
        kind: RuntimeClass
        metadata: {name: sandbox}
        handler: sandbox
        overhead: {podFixed: {cpu: 100m}}
        ---
        apiVersion: v1
        kind: LimitRange
        metadata: {name: limits, namespace: shop}
        spec: {limits: [{type: Container, defaultRequest: {cpu: 400m, memory: 256Mi}}]}
        ---
        apiVersion: v1
        kind: ResourceQuota
        metadata: {name: team, namespace: shop}
        spec: {hard: {requests.cpu: "2"}}
  - submit:
      kubernetes: |
        apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: db}
        spec:
          replicas: 3
          selector: {matchLabels: {app: db}}
          template:
            metadata: {labels: {app: db}}
            spec: {containers: [{name: db, image: db, resources: {requests: {cpu: "1", memory: 1Gi}}}]}
          volumeClaimTemplates:
            - metadata: {name: data}
              spec: {storageClassName: zonal, accessModes: [ReadWriteOnce], resources: {requests: {storage: 5Gi}}}
  - submit:
      kubernetes: |
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web, namespace: shop}
        spec:
          replicas: 2
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}}
            spec:
              runtimeClassName: sandbox
              nodeSelector: {topology.kubernetes.io/zone: c}
              containers: [{name: web, image: web}]
  - fail: [a1]
  - scale: {job: db, count: 4}
    note: It waits for the pod that is Terminating.
  - remove: [a1]
    note: That pod follows its disk to a2, and the fourth finds no room to attach one on b.
  - scale: {job: shop/web, count: 6}
    note: With the default request and the overhead, the quota has room for four.
  - drain: [b]
    note: The disk of the pod that was there is in a zone with no other node.
