# Evicts pods of a workload from a node that has more than its share of them.
apiVersion: descheduler/v1alpha2
kind: DeschedulerPolicy
profiles:
  - name: default
    pluginConfig:
      - name: DefaultEvictor
        args:
          # Evict a pod only if it fits on another node.
          nodeFit: true
      - name: RemoveDuplicates
    plugins:
      balance:
        enabled: [RemoveDuplicates]
