version: 1
title: Ten thousand nodes
seed: 1
policy: nomad
nodes:
  - {name: a-, count: 500, cpu: 16000, memory: 32 GiB, class: general, labels: {row: a}}
  - {name: b-, count: 500, cpu: 16000, memory: 32 GiB, class: general, labels: {row: b}}
  - {name: c-, count: 500, cpu: 16000, memory: 32 GiB, class: general, labels: {row: c}}
  - {name: d-, count: 500, cpu: 16000, memory: 32 GiB, class: general, labels: {row: d}}
  - {name: e-, count: 500, cpu: 16000, memory: 32 GiB, class: general, labels: {row: e}}
  - {name: f-, count: 500, cpu: 16000, memory: 32 GiB, class: general, labels: {row: f}}
  - {name: g-, count: 500, cpu: 16000, memory: 32 GiB, class: general, labels: {row: g}}
  - {name: h-, count: 500, cpu: 16000, memory: 32 GiB, class: general, labels: {row: h}}
  - {name: i-, count: 500, cpu: 16000, memory: 32 GiB, class: general, labels: {row: i}}
  - {name: j-, count: 500, cpu: 16000, memory: 32 GiB, class: general, labels: {row: j}}
  - {name: k-, count: 500, cpu: 16000, memory: 128 GiB, class: memory, labels: {row: k}}
  - {name: l-, count: 500, cpu: 16000, memory: 128 GiB, class: memory, labels: {row: l}}
  - {name: m-, count: 500, cpu: 16000, memory: 128 GiB, class: memory, labels: {row: m}}
  - {name: n-, count: 500, cpu: 16000, memory: 128 GiB, class: memory, labels: {row: n}}
  - {name: o-, count: 500, cpu: 32000, memory: 64 GiB, class: compute, labels: {row: o}}
  - {name: p-, count: 500, cpu: 32000, memory: 64 GiB, class: compute, labels: {row: p}}
  - {name: q-, count: 500, cpu: 32000, memory: 64 GiB, class: compute, labels: {row: q}}
  - {name: r-, count: 500, cpu: 32000, memory: 64 GiB, class: compute, labels: {row: r}}
  - {name: s-, count: 500, cpu: 32000, memory: 64 GiB, class: compute, labels: {row: s}}
  - {name: t-, count: 500, cpu: 32000, memory: 64 GiB, class: compute, labels: {row: t}}
steps:
  - submit: {job: web, copies: 40, count: 1000, cpu: 900, memory: 1 GiB, require: {class: general}}
    note: Forty web services fill the general rows. Each placement looks at only a few of the nodes that fit.
  - submit: {job: cache, copies: 20, count: 500, cpu: 500, memory: 16 GiB, require: {class: memory}}
    note: The caches need the rows with the most memory.
  - submit: {job: batch, type: batch, copies: 20, count: 1000, cpu: 3000, memory: 4 GiB, require: {class: compute}}
    note: Batch work compares only two nodes, so it lands more evenly.
  - submit: {job: api, copies: 30, count: 1000, cpu: 400, memory: 768}
    note: The rest may run anywhere, and goes where nodes are fullest. That makes 100,000 allocations.
  - fail: {row: c}
    note: A whole row fails, and its work moves to the others.
board: {group_by: row}
