version: 1
title: Blank cluster
seed: 1
policy: nomad
nodes: []
steps: []
