version: 1
title: A burst spreads, a trickle piles up
seed: 4
policy: aurora
nodes:
  - {name: host, count: 4, cpu: 4000, memory: 8 GiB}
steps:
  - submit: {job: burst, count: 20, cpu: 100, memory: 256}
    note: Aurora takes the first offer that fits. A launch uses the offer up for 5 seconds, so a burst goes round the hosts.
  - expect: {job: burst, running: 20, max_per_node: 5}
    note: Twenty tasks at once end with five on each host, whatever the seed.
  - churn: {job: drip, for: 3m20s, rate: 6, steady: true, sizes: {cpu: 100, memory: 256}}
    note: Now one task every 10 seconds. Watch the offers. The losers keep their poor ranks, and only the winner draws again.
  - expect: {job: drip, running: 20, max_per_node: 5}
    note: The same twenty tasks form streaks. The pace of launches, not the load, decides the balance.
try:
  - label: Aurora's offers
    about: What Aurora really did.
    policy: aurora
  - label: Even distribution
    about: "Proposed: the emptiest host, at any pace."
    policy: even-distribution
