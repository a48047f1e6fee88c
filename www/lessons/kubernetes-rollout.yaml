version: 1
title: The lopsided Kubernetes rollout
lesson:
  intro: |
    A Deployment has five replicas on three nodes, and a topology spread constraint with `maxSkew: 1`. It is a hard
    rule: no pod may land where it would make the skew more than 1.

    That sounds like a promise of an even layout. Is it?
  takeaway: |
    A constraint is checked when a pod is **placed**, and never when one stops. So count only the pods that will
    still be there, as in the blue/green lesson. Add one line to the constraint:

    ```
    topologySpreadConstraints:
      - maxSkew: 1
        matchLabelKeys: [pod-template-hash]
    ```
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
                - {name: web, image: web, resources: {requests: {cpu: 500m, memory: 1Gi}}}
              topologySpreadConstraints:
                - maxSkew: 1
                  topologyKey: kubernetes.io/hostname
                  whenUnsatisfiable: DoNotSchedule
                  labelSelector: {matchLabels: {app: web}}
    ask: {question: "Two of the five pods have landed. Where does the third go?", placement: 3}
    note: The constraint is a filter, and it left one node. All five land as evenly as five can.
  - expect: {job: web, running: 5, max_skew: 1}
  - deploy: {job: web}
    ask:
      question: Someone runs `kubectl rollout restart`. Can a node end up with **no** pod at all?
      choices: ["No: that would break `maxSkew`", "Yes"]
      answer: 2
    point: [node3]
    note: |
      Old and new pods have the same label, so the constraint counted both, and it held at every placement. Then
      the old pods left, and nothing checked it again.
  - expect: {job: web, node: node3, running: 0}
    goal:
      task: Change the manifest, so that **every** restart ends as evenly as it began.
      expect: {job: web, running: 5, max_skew: 1}
      runs: 200
      try:
        - label: Make the constraint soft, with `ScheduleAnyway`
          instead:
            submit:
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
                        - {name: web, image: web, resources: {requests: {cpu: 500m, memory: 1Gi}}}
                      topologySpreadConstraints:
                        - maxSkew: 1
                          topologyKey: kubernetes.io/hostname
                          whenUnsatisfiable: ScheduleAnyway
                          labelSelector: {matchLabels: {app: web}}
        - label: Count only the new version's pods, with `matchLabelKeys`
          instead:
            submit:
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
                        - {name: web, image: web, resources: {requests: {cpu: 500m, memory: 1Gi}}}
                      topologySpreadConstraints:
                        - maxSkew: 1
                          topologyKey: kubernetes.io/hostname
                          whenUnsatisfiable: DoNotSchedule
                          labelSelector: {matchLabels: {app: web}}
                          matchLabelKeys: [pod-template-hash]
