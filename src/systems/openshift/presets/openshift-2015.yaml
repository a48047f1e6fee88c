filters:
  capacity: true
  district: true
  region: true
preferences:
  active-capacity: true
  zone-gears: true
  zone-capacity: true
  least-preferred: true
  shortlist: true
scorers:
  weight: 1
search: all
pick: weighted
rollout: openshift
feed: reports
words: gear
