# Evicts the pods of nearly idle nodes. They pack onto other nodes only if the
# scheduler's strategy is MostAllocated.
apiVersion: descheduler/v1alpha2
kind: DeschedulerPolicy
profiles:
  - name: default
    pluginConfig:
      - name: DefaultEvictor
        args:
          # Evict a pod only if it fits on another node.
          nodeFit: true
      - name: HighNodeUtilization
        args:
          # A node is idle if its requests are at most all of these, in percent.
          thresholds: {cpu: 20, memory: 20}
    plugins:
      balance:
        enabled: [HighNodeUtilization]
