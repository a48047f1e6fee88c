"""Applies a scenario's steps to a real API server, and stands in for the kubelets."""

from __future__ import annotations

import json
import time
from collections import Counter
from dataclasses import dataclass, field

import yaml

from kubernetes_plane import Api, Json

NODES = "/api/v1/nodes"
PODS = "/api/v1/namespaces/default/pods"
DEPLOYMENTS = "/apis/apps/v1/namespaces/default/deployments"
REPLICA_SETS = "/apis/apps/v1/namespaces/default/replicasets"
PRIORITY_CLASSES = "/apis/scheduling.k8s.io/v1/priorityclasses"
JOB_NOTE, VERSION_NOTE = "placeground/job", "placeground/version"
OBJECTS = {
    "PriorityClass": PRIORITY_CLASSES,
    "PodDisruptionBudget": "/apis/policy/v1/namespaces/default/poddisruptionbudgets",
    "Service": "/api/v1/namespaces/default/services",
}
CORDONED = {"key": "node.kubernetes.io/unschedulable", "effect": "NoSchedule"}


def mebibytes(size: int | str) -> str:
    return f"{size}Mi" if isinstance(size, int) else size.replace(" ", "").removesuffix("B")


def taint_object(text: str) -> Json:
    pair, effect = text.rsplit(":", 1)
    key, _, value = pair.partition("=")
    return {"key": key, "value": value, "effect": effect}


def node_object(name: str, spec: Json) -> Json:
    resources = {
        "cpu": f"{spec['cpu']}m",
        "memory": mebibytes(spec["memory"]),
        "ephemeral-storage": mebibytes(spec.get("disk", "1Ti")),
        "pods": str(spec.get("slots", 110)),
        **spec.get("allocatable", {}),
    }
    labels = {"kubernetes.io/hostname": name, **spec.get("labels", {})}
    ready = {"type": "Ready", "status": "True"}
    return {
        "metadata": {"name": name, "labels": labels},
        "spec": {"taints": [taint_object(text) for text in spec.get("taints", [])]},
        "status": {"capacity": resources, "allocatable": resources, "conditions": [ready]},
    }


def node_names(spec: Json) -> list[str]:
    if "count" not in spec:
        return [spec["name"]]
    return [f"{spec['name']}{number}" for number in range(1, spec["count"] + 1)]


@dataclass(frozen=True)
class Pod:
    name: str
    job: str
    version: int
    priority: int
    node: str | None
    started: bool
    terminating: bool
    given_up: bool  # tried, rejected everywhere, and not waiting on a preemption

    @staticmethod
    def parse(item: Json) -> Pod:
        meta, spec, status = item["metadata"], item["spec"], item["status"]
        rejected = any(c.get("reason") == "Unschedulable" for c in status.get("conditions", []))
        return Pod(
            name=meta["name"],
            job=meta["annotations"][JOB_NOTE],
            version=int(meta["annotations"][VERSION_NOTE]),
            priority=spec.get("priority", 0),
            node=spec.get("nodeName"),
            started=status["phase"] == "Running",
            terminating="deletionTimestamp" in meta,
            given_up=rejected and not status.get("nominatedNodeName"),
        )


@dataclass
class Workload:
    """What a job should look like once the controllers have caught up."""

    path: str
    replicas: int = 1
    version: int = 1
    templates: list[str] = field(default_factory=list)

    def stamp(self, job: str, template: Json) -> None:
        """Number a pod template, and note the job and that number on its pods."""
        text = json.dumps(template, sort_keys=True)
        if text not in self.templates:
            self.templates.append(text)
        self.version = self.templates.index(text) + 1
        notes = template["metadata"].setdefault("annotations", {})
        notes.update({JOB_NOTE: job, VERSION_NOTE: str(self.version)})


class Cluster:
    """Applies a scenario's actions, and does the kubelets' part."""

    def __init__(self, api: Api) -> None:
        self.api = api
        self.workloads: dict[str, Workload] = {}

    def pods(self) -> list[Pod]:
        return [Pod.parse(item) for item in self.api.items(PODS)]

    def clear(self) -> bool:
        """Delete what an earlier scenario left, and say whether it has all gone."""
        for path in (DEPLOYMENTS, REPLICA_SETS, PODS, NODES):
            self.api.call("DELETE", path, {"gracePeriodSeconds": 0})
        for path in OBJECTS.values():
            for item in self.api.items(path):
                if not (name := item["metadata"]["name"]).startswith(("system-", "kubernetes")):
                    self.api.call("DELETE", f"{path}/{name}")
        time.sleep(0.1)
        return not any(self.api.items(path) for path in (REPLICA_SETS, PODS))

    def apply(self, step: Json) -> None:
        match step:
            case {"submit": {"kubernetes": text}}:
                for manifest in yaml.safe_load_all(text):
                    self.submit(manifest)
            case {"scale": {"job": job, "count": count}}:
                self.workloads[job].replicas = count
                self.api.call("PATCH", f"{DEPLOYMENTS}/{job}", {"spec": {"replicas": count}})
            case {"stop": job}:
                self.workloads[job].replicas = 0
                self.api.call("DELETE", f"{self.workloads[job].path}/{job}")
            case {"add": specs}:
                self.add_nodes(specs)
            case {"cordon": names}:
                for name in names:
                    # The node lifecycle controller, which would add the taint, is not running.
                    taints = self.api.call("GET", f"{NODES}/{name}")["spec"].get("taints", [])
                    spec = {"unschedulable": True, "taints": [*taints, CORDONED]}
                    self.api.call("PATCH", f"{NODES}/{name}", {"spec": spec})
            case {"wait": _}:
                time.sleep(2)  # start times are kept to the second
            case _:
                raise ValueError(f"cannot record the step {step}")

    def add_nodes(self, specs: list[Json]) -> None:
        for spec in specs:
            for name in node_names(spec):
                self.api.call("POST", NODES, node_object(name, spec))

    def submit(self, manifest: Json) -> None:
        job = manifest["metadata"]["name"]
        match manifest["kind"]:
            case kind if kind in OBJECTS:
                self.api.call("POST", OBJECTS[kind], manifest)
                time.sleep(1)  # they are read from caches, and a budget's status must be worked out
            case "Pod":
                self.workloads[job] = Workload(PODS)
                self.workloads[job].stamp(job, manifest)
                self.api.call("POST", PODS, manifest)
            case "Deployment":
                known = job in self.workloads
                workload = self.workloads.setdefault(job, Workload(DEPLOYMENTS))
                workload.replicas = manifest["spec"].get("replicas", 1)
                workload.stamp(job, manifest["spec"]["template"])
                method, path = ("PUT", f"{DEPLOYMENTS}/{job}") if known else ("POST", DEPLOYMENTS)
                self.api.call(method, path, manifest)
            case kind:
                raise ValueError(f"cannot record a {kind}")

    def is_current(self, pod: Pod) -> bool:
        return pod.version == self.workloads[pod.job].version

    def pods_exist(self) -> bool:
        """Finish deletions, and say whether every Deployment has its newest version's pods."""
        pods = self.pods()
        for pod in pods:
            if pod.terminating:
                self.api.call("DELETE", f"{PODS}/{pod.name}", {"gracePeriodSeconds": 0})
        counts = Counter(pod.job for pod in pods if self.is_current(pod))
        return not any(pod.terminating for pod in pods) and all(
            counts[job] == workload.replicas for job, workload in self.workloads.items() if workload.path == DEPLOYMENTS
        )

    def pods_decided(self) -> bool:
        return self.pods_exist() and all(pod.node or pod.given_up for pod in self.pods())

    def start_pods(self) -> None:
        now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
        conditions = [{"type": kind, "status": "True", "lastTransitionTime": now} for kind in ("PodScheduled", "Ready")]
        status = {"phase": "Running", "startTime": now, "conditions": conditions}
        for pod in self.pods():
            if pod.node and not pod.started:
                self.api.call("PATCH", f"{PODS}/{pod.name}/status", {"status": status})

    def rollouts_over(self) -> bool:
        """Say whether old pods are gone, except where no new pod found a node."""
        pods = self.pods()
        moving = {pod.job for pod in pods if pod.node and self.is_current(pod)}
        old = {pod.job for pod in pods if not self.is_current(pod)}
        return self.pods_exist() and not moving & old
