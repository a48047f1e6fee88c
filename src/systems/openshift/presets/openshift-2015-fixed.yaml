preset: openshift-2015
preferences:
  least-preferred: false
  app-gears: true
fix: full
