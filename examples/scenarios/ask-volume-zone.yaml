version: 1
title: Why is my database Pending, with room to spare?
seed: 1
policy: kubernetes
board: {group_by: topology.kubernetes.io/zone}
nodes:
  - {name: a1, cpu: 4000, memory: 8 GiB, labels: {topology.kubernetes.io/zone: a}}
  - {name: b1, cpu: 4000, memory: 8 GiB, labels: {topology.kubernetes.io/zone: b}}
  - {name: b2, cpu: 4000, memory: 8 GiB, labels: {topology.kubernetes.io/zone: b}}
steps:
  - submit:
      kubernetes: |
        apiVersion: storage.k8s.io/v1
        kind: StorageClass
        metadata:
          name: gp3
        provisioner: ebs.csi.aws.com
        volumeBindingMode: WaitForFirstConsumer
        ---
        apiVersion: apps/v1
        kind: StatefulSet
        metadata:
          name: db
        spec:
          replicas: 2
          selector:
            matchLabels: {app: db}
          template:
            metadata:
              labels: {app: db}
            spec:
              containers:
                - name: postgres
                  image: postgres:17
                  resources:
                    requests: {cpu: "1", memory: 2Gi}
          volumeClaimTemplates:
            - metadata:
                name: data
              spec:
                storageClassName: gp3
                accessModes: [ReadWriteOnce]
                resources:
                  requests: {storage: 100Gi}
    pin: [a1, b1]
    note: Each pod gets a disk in the zone where it first lands. The disk never leaves that zone.
  - drain: [b1]
    note: The second pod moves to b2, which is in the same zone as its disk.
  - recover: [b1]
    note: Now b1 is empty, and has plenty of room.
  - drain: [a1]
    note: The first pod cannot use b1. Its disk is in zone a, and a1 is the only node there.
  - expect: {job: db, running: 1, pending: 1}
    note: Click db in the tray of pending work, to see its disk and the scheduler's own message.
  - add: [{name: a2, cpu: 4000, memory: 8 GiB, labels: {topology.kubernetes.io/zone: a}}]
    note: Only a node in zone a helps. So keep room for a second node in each zone that has a disk.
  - expect: {job: db, running: 2, pending: 0}
