"""Applies a scenario's actions to a real API server."""

from __future__ import annotations

import json
import time
from dataclasses import dataclass, field

import yaml

from kubernetes_api import Json, address, condition
from kubernetes_drain import Drain
from kubernetes_plane import ControlPlane
from kubernetes_pods import JOB_NOTE, PODS, VERSION_NOTE, Pod, list_pods

NODES = "/api/v1/nodes"
JOBS = "/apis/batch/v1/jobs"
WORKLOADS = {
    "Deployment": "/apis/apps/v1/deployments",
    "ReplicaSet": "/apis/apps/v1/replicasets",
    "StatefulSet": "/apis/apps/v1/statefulsets",
    "DaemonSet": "/apis/apps/v1/daemonsets",
    "Job": JOBS,
    "Pod": PODS,
}
OTHER_COLLECTIONS = (
    "/apis/apps/v1/controllerrevisions",
    "/apis/policy/v1/poddisruptionbudgets",
    "/apis/scheduling.k8s.io/v1/priorityclasses",
    "/api/v1/services",
    NODES,
)
CORDONED = {"key": "node.kubernetes.io/unschedulable", "effect": "NoSchedule"}
KUBELET_LABELS = {
    "kubernetes.io/os": "linux",
    "kubernetes.io/arch": "amd64",
    "beta.kubernetes.io/os": "linux",
    "beta.kubernetes.io/arch": "amd64",
}
LONGEST_WAIT = 10  # real seconds; a deadline that a `wait` is to pass must be shorter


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
    labels = {"kubernetes.io/hostname": name, **KUBELET_LABELS, **spec.get("labels", {})}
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


def seconds(duration: str) -> int:
    return int(duration[:-1]) * {"s": 1, "m": 60, "h": 3600}[duration[-1]]


def has_its_pods(job: Json, pods: list[Pod]) -> bool:
    """Say whether a Job has as many pods as it should. Its controller sleeps for a second before it acts."""
    spec = job["spec"]
    over = spec.get("suspend") or condition(job, "Failed") or condition(job, "Complete")
    wanted = 0 if over else min(spec["parallelism"], spec.get("completions", spec["parallelism"]))
    name = "{namespace}/{name}".format(**job["metadata"]).removeprefix("default/")
    return sum(pod.job == name for pod in pods) == wanted


@dataclass
class Workload:
    """A job of the scenario, with the templates that it has had."""

    kind: str
    path: str
    version: int = 0
    templates: list[str] = field(default_factory=list)
    unhealthy: set[int] = field(default_factory=set)  # the versions whose pods never turn ready
    changed: float = 0

    def take_template(self, template: str, healthy: bool) -> None:
        # ReplicaSets are ordered by their time of creation, which is kept to the second.
        time.sleep(max(0, self.changed + 1 - time.monotonic()))
        if template not in self.templates:
            self.templates.append(template)
        self.version = self.templates.index(template) + 1
        if not healthy:
            self.unhealthy.add(self.version)


class Cluster:
    """A scenario's nodes, workloads and drains on a control plane."""

    def __init__(self, plane: ControlPlane) -> None:
        self.plane = plane
        self.api = plane.api
        self.nodes: list[str] = []
        self.workloads: dict[str, Workload] = {}
        self.drains: list[Drain] = []

    def pods(self) -> list[Pod]:
        return list_pods(self.api)

    def jobs_have_their_pods(self, pods: list[Pod]) -> bool:
        has_jobs = any(workload.kind == "Job" for workload in self.workloads.values())
        return not has_jobs or all(has_its_pods(job, pods) for job in self.api.items(JOBS))

    def clear(self) -> bool:
        """Delete what an earlier scenario left, and say whether there was nothing."""
        self.plane.await_rest()
        empty = True
        at_once = {"gracePeriodSeconds": 0, "propagationPolicy": "Background"}
        for collection in (*WORKLOADS.values(), *OTHER_COLLECTIONS):
            for item in self.api.items(collection):
                if not item["metadata"]["name"].startswith(("system-", "kubernetes")):
                    empty = False
                    self.api.call("DELETE", address(collection, item), at_once)
        return empty

    def apply(self, step: Json) -> None:
        match step:
            case {"submit": {"kubernetes": text} as submit}:
                self.submit(list(yaml.safe_load_all(text)), submit.get("healthy", True))
            case {"deploy": {"job": job} as deploy}:
                self.restart(self.workloads[job], deploy.get("healthy", True))
            case {"scale": {"job": job, "count": count}}:
                self.api.call("PATCH", self.workloads[job].path, {"spec": {"replicas": count}})
            case {"stop": job}:
                self.api.call("DELETE", self.workloads[job].path, {"propagationPolicy": "Background"})
            case {"add": specs}:
                self.add_nodes(specs)
            case {"cordon": nodes}:
                self.set_cordons(nodes, cordoned=True)
            case {"drain": nodes}:
                self.set_cordons(nodes, cordoned=True)
                self.drains.append(Drain(list(nodes)))
            case {"recover": nodes}:
                self.end_drains(nodes)
                self.set_cordons(nodes, cordoned=False)
            case {"wait": duration}:
                time.sleep(min(seconds(duration), LONGEST_WAIT))
            case _:
                raise ValueError(f"cannot record the step {step}")

    def add_nodes(self, specs: list[Json]) -> None:
        for spec in specs:
            for name in node_names(spec):
                self.nodes.append(name)
                self.api.call("POST", NODES, node_object(name, spec))

    def set_cordons(self, nodes: list[str], cordoned: bool) -> None:
        """The node lifecycle controller, which would see to the taint, is not running."""
        for node in nodes:
            taints = self.api.call("GET", f"{NODES}/{node}")["spec"].get("taints", [])
            others = [taint for taint in taints if taint["key"] != CORDONED["key"]]
            spec = {"unschedulable": cordoned, "taints": [*others, CORDONED] if cordoned else others}
            self.api.call("PATCH", f"{NODES}/{node}", {"spec": spec})

    def end_drains(self, nodes: list[str]) -> None:
        for drain in self.drains:
            drain.waiting = [node for node in drain.waiting if node not in nodes]
            if drain.node in nodes:
                drain.listed.clear()

    def submit(self, manifests: list[Json], healthy: bool) -> None:
        """Apply everything else before the workloads, since admission reads it from caches."""
        others = [manifest for manifest in manifests if manifest["kind"] not in WORKLOADS]
        workloads = [manifest for manifest in manifests if manifest["kind"] in WORKLOADS]
        stamped = [self.stamp(manifest, healthy) for manifest in workloads]
        for batch in filter(None, (others, workloads)):
            text = json.dumps({"apiVersion": "v1", "kind": "List", "items": batch})
            self.plane.kubectl("apply", "--validate=false", "--openapi-patch=false", "--filename=-", text=text)
            self.plane.await_rest()
        for workload in stamped:
            workload.changed = time.monotonic()

    def stamp(self, manifest: Json, healthy: bool) -> Workload:
        """Have the manifest's pods carry their job and version, and start behind a scheduling gate."""
        kind = manifest["kind"]
        meta = {"namespace": "default"} | manifest["metadata"]
        job = f"{meta['namespace']}/{meta['name']}".removeprefix("default/")
        workload = self.workloads.setdefault(job, Workload(kind, address(WORKLOADS[kind], {"metadata": meta})))
        template = manifest if kind == "Pod" else manifest["spec"]["template"]
        workload.take_template(json.dumps(template, sort_keys=True), healthy)
        notes = template.setdefault("metadata", {}).get("annotations") or {}
        template["metadata"]["annotations"] = notes | {JOB_NOTE: job, VERSION_NOTE: str(workload.version)}
        template["spec"]["schedulingGates"] = [{"name": "placeground/turn"}]
        return workload

    def restart(self, workload: Workload, healthy: bool) -> None:
        """Change an annotation of the template, as `kubectl rollout restart` does."""
        workload.take_template(f"restart {len(workload.templates)}", healthy)
        notes = {VERSION_NOTE: str(workload.version)}
        self.api.call("PATCH", workload.path, {"spec": {"template": {"metadata": {"annotations": notes}}}})
        self.plane.await_rest()
        workload.changed = time.monotonic()
