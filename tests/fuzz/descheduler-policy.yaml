# A policy that uses every plugin and most of their arguments, as a start for the fuzzer.
apiVersion: descheduler/v1alpha2
kind: DeschedulerPolicy
nodeSelector: "kubernetes.io/os in (linux),!spot"
maxNoOfPodsToEvictPerNode: 3
metricsProviders:
  - source: KubernetesMetrics
  - {source: Prometheus, prometheus: {url: "http://metrics", authToken: {secretReference: {namespace: a, name: b}}}}
profiles:
  - name: all
    pluginConfig:
      - name: DefaultEvictor
        args:
          nodeFit: true
          minReplicas: 2
          minPodAge: 1s
          priorityThreshold: {value: 1000}
          labelSelector: {matchExpressions: [{key: keep, operator: DoesNotExist}]}
          podProtections:
            extraEnabled: [PodsWithPVC]
            config: {PodsWithPVC: {protectedStorageClasses: [{name: local}]}}
      - {name: RemovePodsViolatingNodeTaints, args: {includedTaints: []}}
      - {name: RemovePodsViolatingNodeAffinity, args: {nodeAffinityType: [preferredDuringSchedulingIgnoredDuringExecution]}}
      - {name: RemovePodsViolatingInterPodAntiAffinity, args: {namespaces: {exclude: [shop]}}}
      - {name: PodLifeTime, args: {maxPodLifeTimeSeconds: 5, conditions: [{type: Ready, status: "True"}]}}
      - {name: RemovePodsHavingTooManyRestarts, args: {podRestartThreshold: 3}}
      - {name: RemoveFailedPods, args: {exitCodes: [1]}}
      - {name: RemoveDuplicates, args: {excludeOwnerKinds: [Job]}}
      - name: LowNodeUtilization
        args: {thresholds: {cpu: 1.5}, targetThresholds: {cpu: 2}, metricsUtilization: {source: KubernetesMetrics}}
      - {name: HighNodeUtilization, args: {thresholds: {pods: 1}, evictionModes: [OnlyThresholdingResources]}}
      - {name: RemovePodsViolatingTopologySpreadConstraint, args: {constraints: [ScheduleAnyway]}}
    plugins:
      deschedule:
        enabled:
          - RemovePodsViolatingNodeTaints
          - RemovePodsViolatingNodeAffinity
          - RemovePodsViolatingInterPodAntiAffinity
          - PodLifeTime
          - RemovePodsHavingTooManyRestarts
          - RemoveFailedPods
      balance:
        enabled: [RemoveDuplicates, LowNodeUtilization, HighNodeUtilization, RemovePodsViolatingTopologySpreadConstraint]
