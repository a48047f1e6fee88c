filters:
  pool: true
  datacenter: true
  constraints: true
  volumes: true
  volume-claims: true
  csi: true
  network: true
  devices: true
  distinct_hosts: true
  distinct_property: true
  ports: true
  node_max_allocs: true
  resources: true
  free-devices: true
scorers:
  binpack: 1
  devices: 1
  job-anti-affinity: 1
  node-reschedule-penalty: 1
  node-affinity: 1
  allocation-spread: 1
  preemption: 1
search: ring
combine: mean
preempt: nomad
rollout: nomad
