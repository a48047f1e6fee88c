filters:
  pool: true
  datacenter: true
  constraints: true
  volumes: true
  devices: true
  limit: true
  slots: true
  ports: true
  resources: true
  free-devices: true
  headroom: true
preferences:
  even-labels: true
  even-nodes: true
scorers:
  load: 1
  crowd: 1
search: all
combine: in-order
best: lowest
preempt: balanced
rollout: balanced
production_cap: 0.75
