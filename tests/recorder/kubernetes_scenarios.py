"""Seeded random Kubernetes scenarios. A seed always gives the same one; the recorder ends it at the first race."""

from __future__ import annotations

from copy import deepcopy
from random import Random

import yaml

from kubernetes_api import Json
from kubernetes_templates import chance, loose_pod_spec, random_node, random_pod_spec

# Jobs are named in the order in which they get their turn, since a new scheduler tries pending pods by name.
DAEMON = "agent"
NAMES = ["api", "cache", "mail", "queue", "search", "web"]
TIERS = ["front", "back"]
API_VERSIONS = {"Job": "batch/v1", "Pod": "v1", "PodDisruptionBudget": "policy/v1"}
SCALABLE = ("Deployment", "StatefulSet", "ReplicaSet")
FULL_SURGE = {"rollingUpdate": {"maxSurge": "100%", "maxUnavailable": 0}}
RECREATE = {"type": "Recreate"}
IGNORE_DISRUPTIONS = {"rules": [{"action": "Ignore", "onPodConditions": [{"type": "DisruptionTarget"}]}]}


def manifest(kind: str, name: str, spec: Json) -> Json:
    return {"apiVersion": API_VERSIONS.get(kind, "apps/v1"), "kind": kind, "metadata": {"name": name}, "spec": spec}


def random_settings(rng: Random, kind: str) -> Json:
    """The keys of a workload's spec beside its selector and template."""
    match kind:
        case "Deployment":
            no_surge = {"rollingUpdate": {"maxSurge": 0, "maxUnavailable": rng.randint(1, 2)}}
            strategy = rng.choice([FULL_SURGE, FULL_SURGE, FULL_SURGE, RECREATE, no_surge, {}, {}])
            return {"replicas": rng.randint(2, 5), "strategy": strategy}
        case "StatefulSet":
            partition = {"rollingUpdate": {"partition": rng.randint(1, 2)}}
            return {
                "replicas": rng.randint(2, 4),
                "podManagementPolicy": rng.choice(["OrderedReady", "OrderedReady", "Parallel"]),
                "updateStrategy": rng.choice([{}, {}, {"type": "RollingUpdate"}, {"type": "OnDelete"}, partition]),
            }
        case "DaemonSet":
            surge = {"rollingUpdate": {"maxSurge": 1, "maxUnavailable": 0}}
            half = {"rollingUpdate": {"maxUnavailable": "50%"}}
            return {"updateStrategy": rng.choice([{}, surge, half, {"type": "OnDelete"}])}
        case "Job":
            policy = {"podFailurePolicy": IGNORE_DISRUPTIONS} if chance(rng, 0.2) else {}
            return {"parallelism": rng.randint(1, 4), "completions": 5, "backoffLimit": rng.choice([0, 1, 6])} | policy
        case _:
            return {"replicas": rng.randint(2, 4)}


def random_workload(rng: Random, kind: str, job: str, earlier: list[str]) -> Json:
    settings = random_settings(rng, kind)
    # Chance picks the old pod that a rollout removes next, which must not decide where the new one fits.
    pod_by_pod = kind == "Deployment" and settings["strategy"] not in (FULL_SURGE, RECREATE)
    loose = pod_by_pod or kind == "DaemonSet" or chance(rng, 0.2)
    pod_spec = loose_pod_spec(rng, job) if loose else random_pod_spec(rng, job, earlier)
    labels = {"app": job, "tier": rng.choice(TIERS)}
    if kind == "Pod":
        return manifest(kind, job, pod_spec) | {"metadata": {"name": job, "labels": labels}}
    if kind == "Job":
        pod_spec["restartPolicy"] = "Never"
    else:
        settings["selector"] = {"matchLabels": {"app": job}}
    return manifest(kind, job, settings | {"template": {"metadata": {"labels": labels}, "spec": pod_spec}})


def random_budget(rng: Random, name: str, jobs: list[str]) -> Json:
    labels = {"tier": rng.choice(TIERS)} if chance(rng, 0.35) else {"app": rng.choice(jobs)}
    bounds: list[Json] = [
        {"maxUnavailable": rng.choice([0, 1, 1, 2])},
        {"maxUnavailable": rng.choice([1, "25%", "50%"])},
        {"minAvailable": rng.randint(1, 3)},
        {"minAvailable": rng.choice(["30%", "50%", "100%"])},
    ]
    spec = {"selector": {"matchLabels": labels}} | ({} if chance(rng, 0.08) else rng.choice(bounds))
    if chance(rng, 0.2):
        spec["unhealthyPodEvictionPolicy"] = "AlwaysAllow"
    return manifest("PodDisruptionBudget", name, spec)


def submit(document: Json, healthy: bool = True) -> Json:
    return {
        "submit": {"kubernetes": yaml.safe_dump(document, sort_keys=False)} | ({} if healthy else {"healthy": False})
    }


class Author:
    """Writes one scenario's steps."""

    def __init__(self, rng: Random, nodes: list[str]) -> None:
        self.rng = rng
        self.open_nodes = nodes
        self.drained: list[str] = []
        self.manifests: dict[str, Json] = {}  # each job's last one that works
        self.steps: list[Json] = []

    def pick(self, *kinds: str) -> str:
        return self.rng.choice([job for job, each in self.manifests.items() if each["kind"] in kinds])

    def add_workload(self, kind: str, job: str) -> None:
        self.manifests[job] = random_workload(self.rng, kind, job, list(self.manifests))
        self.steps.append(submit(self.manifests[job]))

    def add_budget(self) -> None:
        name = self.rng.choice(["first", "second"])
        self.steps.append(submit(random_budget(self.rng, name, list(self.manifests))))

    def next_version(self, job: str) -> Json:
        self.manifests[job]["spec"]["template"]["spec"]["containers"][0]["image"] = f"{job}:{len(self.steps) + 1}"
        return self.manifests[job]

    def roll_out(self) -> None:
        job = self.pick(*SCALABLE, "DaemonSet")
        if chance(self.rng, 0.15):
            self.manifests[job]["spec"].pop("replicas", None)
        self.steps.append(submit(self.next_version(job)))

    def break_rollout(self) -> None:
        """Roll out a version that fits nowhere, or one that never turns ready, where no old pod goes by chance."""
        jobs = []
        for job, each in self.manifests.items():
            strategy = each["spec"].get("strategy")
            timid = strategy in (FULL_SURGE, RECREATE) or (strategy == {} and each["spec"].get("replicas", 1) < 4)
            if timid or each["kind"] in ("StatefulSet", "ReplicaSet"):
                jobs.append(job)
        broken = deepcopy(self.manifests[self.rng.choice(jobs)])
        container = broken["spec"]["template"]["spec"]["containers"][0]
        container["image"] = f"broken:{len(self.steps) + 1}"
        too_large = chance(self.rng, 0.5)
        if too_large:
            container["resources"] = {"requests": {"cpu": "64"}}
        self.steps.append(submit(broken, healthy=too_large))

    def apply_again(self) -> None:
        self.steps.append(submit(self.manifests[self.pick(*SCALABLE)]))

    def scale(self) -> None:
        job = self.pick(*SCALABLE)
        spec = self.manifests[job]["spec"]
        changes = [-2, -1, 1, 2] if self.manifests[job]["kind"] == "StatefulSet" else [1, 2]
        count = max(0, spec.get("replicas", 1) + self.rng.choice(changes))
        if "replicas" in spec:
            spec["replicas"] = count
        self.steps.append({"scale": {"job": job, "count": count}})

    def stop(self) -> None:
        job = self.rng.choice(list(self.manifests))
        if self.manifests[job]["kind"] != "StatefulSet":  # one stays, so that every change has a job to pick
            del self.manifests[job]
            self.steps.append({"stop": job})

    def add_nodes(self) -> None:
        node = random_node(self.rng, f"extra{len(self.steps) + 1}")
        self.open_nodes.append(node["name"])
        self.steps.append({"add": [node]})

    def drain(self) -> None:
        if len(self.open_nodes) > 2:
            nodes = self.rng.sample(self.open_nodes, self.rng.choice([1, 1, 1, 2]))
            self.open_nodes = [node for node in self.open_nodes if node not in nodes]
            self.drained += nodes
            self.steps.append({"drain": nodes})

    def recover(self) -> None:
        if self.drained:
            self.steps.append({"recover": self.drained})
            self.open_nodes += self.drained
            self.drained = []


def random_scenario(seed: int) -> Json:
    rng = Random(seed)
    nodes = [random_node(rng, f"node{number}") for number in range(1, rng.randint(4, 6) + 1)]
    author = Author(rng, [node["name"] for node in nodes])
    extras = rng.sample(["Deployment", "StatefulSet", "Job", "Job", "ReplicaSet", "Pod"], rng.randint(1, 2))
    kinds = ["Deployment", "StatefulSet", *extras]
    rng.shuffle(kinds)
    if chance(rng, 0.4):
        author.add_workload("DaemonSet", DAEMON)
    for kind, job in zip(kinds, sorted(rng.sample(NAMES, len(kinds))), strict=True):
        author.add_workload(kind, job)
    author.add_budget()
    others = [author.roll_out, author.roll_out, author.break_rollout, author.apply_again, author.scale, author.stop]
    others += [author.add_nodes, author.add_budget, author.drain, author.recover]
    early = [author.drain, author.break_rollout if chance(rng, 0.6) else author.roll_out]
    for change in rng.sample(early, len(early)) + rng.sample(others, 4):
        change()
    scoring = rng.choice(["LeastAllocated", "LeastAllocated", "MostAllocated"])
    return {
        "version": 1,
        "title": f"Random mix {seed}",
        "policy": {"preset": "kubernetes", "strategy": scoring},
        "nodes": nodes,
        "steps": author.steps,
    }
