# Evicts pods from busy nodes while other nodes are nearly idle.
apiVersion: descheduler/v1alpha2
kind: DeschedulerPolicy
profiles:
  - name: default
    pluginConfig:
      - name: DefaultEvictor
        args:
          # Evict a pod only if it fits on another node.
          nodeFit: true
      - name: LowNodeUtilization
        args:
          # A node is idle if its requests are at most all of these, in percent.
          thresholds: {cpu: 20, memory: 20, pods: 20}
          # A node is busy if they are above any of these.
          targetThresholds: {cpu: 50, memory: 50, pods: 50}
    plugins:
      balance:
        enabled: [LowNodeUtilization]
