version: 1
title: Every policy, on enough nodes for sampling to show
seed: 5
policy: nomad
nodes:
  - {name: a, count: 70, cpu: 4000, memory: 8000, labels: {rack: a, zone: a}}
  - {name: b, count: 50, cpu: 6000, memory: 6000, labels: {rack: b, zone: b}}
steps:
  - submit: {job: first, count: 12, cpu: 700}
  - policy: nomad-version-aware
  - submit: {job: job1, count: 8, cpu: 500}
  - policy: first-fit
  - submit: {job: job2, count: 8, cpu: 600, spread: rack}
  - policy: bin-packed
  - submit: {job: job3, count: 8, cpu: 700}
  - policy: even-distribution
  - submit: {job: job4, count: 8, cpu: 800, spread: rack}
  - policy: {preset: aurora, offer_order: [CPU, RANDOM], production_cap: 0.75}
  - submit: {job: job5, count: 8, cpu: 500}
  - policy: openshift-2015
  - submit: {job: job6, count: 8, cpu: 600, spread: rack}
  - policy: openshift-2015-partial-fix
  - submit: {job: job7, count: 8, cpu: 700}
  - policy: openshift-2015-fixed
  - submit: {job: job8, count: 8, cpu: 800, spread: rack}
  - policy: {preset: kubernetes, strategy: MostAllocated}
  - submit: {job: job9, count: 8, cpu: 500}
  - policy: balanced
  - submit: {job: job10, count: 8, cpu: 600, spread: rack}
  - policy: {preset: nomad, release: 1.9.0, search_limit: 3}
  - submit: {job: job11, count: 8, cpu: 700}
  - policy: {preset: nomad, filters: {distinct_property: off}, scorers: {binpack: 2, job-anti-affinity: off, own: {formula: "-(same_version + 1) / count", weight: 1}}, search: best-of-k, sample: 3, pick: random}
  - submit: {job: job12, count: 8, cpu: 800, spread: rack}
