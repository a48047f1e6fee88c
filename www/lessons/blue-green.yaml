version: 1
title: The lopsided blue/green deploy
lesson:
  intro: |
    An operator runs three copies of `web` on four nodes, and has told Nomad to prefer empty nodes. Yet after a
    blue/green deploy, two copies often share a node while two nodes stand idle.

    Every single placement is reasonable. Find the moment where it goes wrong.
  takeaway: |
    The scheduler scored the cluster as it was **during** the deploy, and the result outlived the old version.
    Counting only the version being placed cures it, but Nomad has no setting for that.

    What you can do today is use a rolling update or a single canary, or have enough nodes for both versions and
    add a `distinct_hosts` constraint.
seed: 7
policy: {preset: nomad, algorithm: spread}
nodes:
  - {name: node, count: 4, cpu: 6600, memory: 8000}
steps:
  - submit: {job: web, count: 3, cpu: 100, memory: 1460}
    point: [web]
    note: Version 1 is as even as can be. Anti-affinity marks down any node that already runs `web`.
  - expect: {job: web, max_per_node: 1}
  - deploy: {job: web, canary: 3}
    ask:
      question: The first of three canaries has taken the empty node. Where does the **second** go?
      placement: 2
    note: |
      Anti-affinity counts old and new copies alike. With one copy on every node they tie, and the node that
      already has a canary looks no worse than the rest. This time, chance sent the third canary there.
  - promote: web
    ask:
      question: The canaries are promoted, and version 1 stops. What does the scheduler do about the layout?
      choices: [It moves a copy to an empty node, Nothing]
      answer: 2
    point: [web]
    note: A scheduler places work. It never moves running work to tidy up, so this stays until the next deploy.
  - expect: {job: web, node: node4, running: 2}
  - expect: {job: web, running: 3, max_per_node: 2}
    goal:
      task: Make **every** deploy end with at most one copy on a node.
      expect: {job: web, max_per_node: 1}
      runs: 1000
      try:
        - label: Make anti-affinity ten times as strong
          policy: {preset: nomad, algorithm: spread, scorers: {job-anti-affinity: 10}}
        - {label: Count only the version being placed, policy: {preset: nomad-version-aware, algorithm: spread}}
