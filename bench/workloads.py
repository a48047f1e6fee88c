"""The scenarios that the benchmark runs."""

from __future__ import annotations

import json
from dataclasses import dataclass, replace

RACKS = 50
NODE = {"cpu": 16000, "memory": 32768}
ASK = {"cpu": 100, "memory": 128}


@dataclass(frozen=True)
class Workload:
    """So many allocations in all, in so many equal jobs, on equal nodes in 50 racks and 3 zones."""

    policy: str
    nodes: int
    allocations: int
    jobs: int = 1
    spread: bool = False

    def __str__(self) -> str:
        jobs = f", {self.jobs:,} jobs" if self.jobs > 1 else ""
        return f"`{self.policy}`, {self.nodes:,} × {self.allocations:,}{jobs}{', spread' if self.spread else ''}"

    def tenth(self) -> Workload:
        return replace(self, nodes=self.nodes // 10, allocations=self.allocations // 10, jobs=max(self.jobs // 10, 1))

    def scenario(self) -> str:
        nodes = [
            {
                "name": f"r{rack}-",
                "count": self.nodes // RACKS,
                "labels": {"rack": str(rack), "topology.kubernetes.io/zone": str(rack % 3)},
                **NODE,
            }
            for rack in range(RACKS)
        ]
        submit: dict[str, object] = {"job": "web", "count": self.allocations // self.jobs, **ASK}
        if self.jobs > 1:
            submit["copies"] = self.jobs
        if self.spread:
            submit["spread"] = "rack"
        return json.dumps({"version": 1, "policy": self.policy, "nodes": nodes, "steps": [{"submit": submit}]})


# Each with how many times faster than Nomad's own plan it should be.
RACES = {
    Workload("nomad", 5000, 10_000): 100,
    Workload("nomad", 500, 500, spread=True): 300,
    Workload("nomad", 1000, 1000, spread=True): 1000,
}

PRESETS = (
    *("nomad", "nomad-version-aware", "kubernetes", "balanced"),
    *("first-fit", "bin-packed", "even-distribution", "aurora"),
)
OPENSHIFT = ("openshift-2015", "openshift-2015-partial-fix", "openshift-2015-fixed")

LARGE = (
    *(Workload(preset, 10_000, 100_000) for preset in PRESETS),
    *(Workload(preset, 1000, 10_000) for preset in OPENSHIFT),
)

# No goal names these, but they are nearer to real clusters.
MIXED = tuple(
    Workload(preset, 10_000, 100_000, jobs=1000, spread=True)
    for preset in ("nomad", "kubernetes", "balanced", "aurora")
)
