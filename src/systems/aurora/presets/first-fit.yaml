filters:
  dedicated: true
  maintenance: true
  value: true
  limit: true
  ports: true
  resources: true
  production-cap: true
preferences:
  spread: true
scorers:
  list-position: 1
search: first-fit
combine: in-order
best: lowest
preempt: aurora
rollout: aurora
words: task
