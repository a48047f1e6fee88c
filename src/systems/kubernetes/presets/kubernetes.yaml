filters:
  NodeUnschedulable: true
  NodeName: true
  TaintToleration: true
  NodeAffinity: true
  NodePorts: true
  NodeResourcesFit: true
  VolumeRestrictions: true
  NodeVolumeLimits: true
  VolumeBinding: true
  VolumeZone: true
  PodTopologySpread: true
  InterPodAffinity: true
  # These are for the rules of plain jobs and jobspecs, and pass every pod of a manifest.
  pool: true
  datacenter: true
  volumes: true
  devices: true
  free-devices: true
  job-limit: true
scorers:
  TaintToleration: 3
  NodeAffinity: 2
  NodeResourcesFit: 1
  PodTopologySpread: 2
  InterPodAffinity: 2
  NodeResourcesBalancedAllocation: 1
  ImageLocality: 1
search: rotating
pick: random
preempt: kubernetes
rollout: kubernetes
words: pod
