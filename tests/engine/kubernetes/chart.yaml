---
# Source: shop/templates/secret.yaml
apiVersion: v1
kind: Secret
metadata: {name: hush-name}
stringData: {password: hush-secret}
---
# Source: shop/templates/empty.yaml
---
apiVersion: v1
kind: List
items:
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 1000, description: hush-text}
  - {apiVersion: v1, kind: Service, metadata: {name: web, namespace: shop}, spec: {selector: {app: web}, externalName: hush-host}}
  - {apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: other}}
  - apiVersion: v1
    kind: Node
    metadata: {name: gpu, annotations: {key: hush-node}}
    spec: {taints: [{key: gpu, effect: NoSchedule}], providerID: hush-provider}
    status: {allocatable: {cpu: 3920m, memory: 8090123Ki, pods: "20", nvidia.com/gpu: "1"}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: shop
  creationTimestamp: null
  labels:
    chart: shop
    chart: hush-label
spec:
  replicas: 3
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
      annotations:
        checksum/secret: hush-checksum
    spec:
      priorityClassName: high
      nodeSelector: {kubernetes.io/os: linux}
      affinity:
      tolerations: []
      volumes:
        - {name: hush-volume, persistentVolumeClaim: {claimName: uploads}}
      containers:
        - name: web
          image: hush-image:1
          args: [--token, hush-argument]
          env: [{name: PASSWORD, value: hush-env}]
          ports: [{containerPort: 80, name: hush-port}]
          resources:
            limits: {cpu: 0.5, memory: 200M}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: train}
spec:
  schedule: "@daily"
  jobTemplate:
    spec:
      parallelism: 2
      template:
        spec:
          restartPolicy: Never
          tolerations: [{key: gpu, operator: Exists}]
          containers: [{name: train, command: [hush-command], resources: {limits: {nvidia.com/gpu: 1}}}]

NOTES:
Thank you for installing: this is: not YAML
