"""Applies a scenario's actions to a real API server."""

from __future__ import annotations

import json
import time
from dataclasses import dataclass, field

import yaml

import kubernetes_admission as admission
import kubernetes_storage as storage
from kubernetes_api import Json, address, condition
from kubernetes_drain import Drain
from kubernetes_nodes import NODES, Nodes
from kubernetes_plane import ControlPlane
from kubernetes_pods import JOB_NOTE, PODS, TURN_GATE, VERSION_NOTE, Pod, list_pods, set_ready

AUTOSCALERS = "/apis/autoscaling/v2/horizontalpodautoscalers"
JOBS = "/apis/batch/v1/jobs"
WORKLOADS = {
    "Deployment": "/apis/apps/v1/deployments",
    "ReplicaSet": "/apis/apps/v1/replicasets",
    "ReplicationController": "/api/v1/replicationcontrollers",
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
    "/api/v1/limitranges",
    "/apis/node.k8s.io/v1/runtimeclasses",
    "/apis/storage.k8s.io/v1/csinodes",
    AUTOSCALERS,
    admission.QUOTAS,
    storage.CLAIMS,
    storage.VOLUMES,
    storage.CLASSES,
    NODES,
)
JOB_ENDS = ("Complete", "Failed", "FailureTarget")  # a Job is not yet Failed while a pod of it is Terminating
LONGEST_WAIT = 10  # real seconds; a deadline that a `wait` is to pass must be shorter


def manifests_of(step: Json) -> list[Json]:
    return [each for each in yaml.safe_load_all(step.get("submit", {}).get("kubernetes", "")) if each]


def job_name(metadata: Json) -> str:
    return f"{metadata.get('namespace', 'default')}/{metadata['name']}".removeprefix("default/")


def seconds(duration: str) -> int:
    return int(duration[:-1]) * {"s": 1, "m": 60, "h": 3600}[duration[-1]]


def has_its_pods(job: Json, pods: list[Pod]) -> bool:
    """Say whether a Job has as many pods as it should. Its controller sleeps for a second before it acts."""
    spec = job["spec"]
    over = spec.get("suspend") or any(condition(job, end) for end in JOB_ENDS)
    wanted = 0 if over else min(spec["parallelism"], spec.get("completions", spec["parallelism"]))
    return sum(pod.job == job_name(job["metadata"]) for pod in pods) == wanted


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
        self.nodes = Nodes(plane)
        self.admission = admission.Admission(plane)
        self.kinds: set[str] = set()  # of all that was submitted
        self.workloads: dict[str, Workload] = {}
        self.drains: list[Drain] = []

    def pods(self) -> list[Pod]:
        return list_pods(self.api)

    def jobs_have_their_pods(self, pods: list[Pod]) -> bool:
        has_jobs = any(workload.kind == "Job" for workload in self.workloads.values())
        return not has_jobs or all(has_its_pods(job, pods) for job in self.api.items(JOBS))

    def has_claims(self) -> bool:
        return bool(self.kinds & {"StorageClass", "PersistentVolume"})

    def autoscalers_are_content(self) -> bool:
        """Say whether each count is within its autoscaler's bounds. The controller acts only on a timer."""
        for autoscaler in self.api.items(AUTOSCALERS) if "HorizontalPodAutoscaler" in self.kinds else []:
            spec = autoscaler["spec"]
            workload = self.workloads.get(job_name(autoscaler["metadata"] | {"name": spec["scaleTargetRef"]["name"]}))
            count = self.api.call("GET", workload.path).get("spec", {}).get("replicas") if workload else 0
            if count and not spec["minReplicas"] <= count <= spec["maxReplicas"]:
                return False
        return True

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
            case {"submit": {"kubernetes": _} as submit}:
                self.submit(manifests_of(step), submit.get("healthy", True))
            case {"deploy": {"job": job} as deploy}:
                self.restart(self.workloads[job], deploy.get("healthy", True))
            case {"scale": {"job": job, "count": count}}:
                self.api.call("PATCH", self.workloads[job].path, {"spec": {"replicas": count}})
            case {"stop": job}:
                self.api.call("DELETE", self.workloads[job].path, {"propagationPolicy": "Background"})
            case {"add": specs}:
                self.nodes.add(specs)
            case {"cordon": nodes}:
                self.nodes.set_cordons(nodes, cordoned=True)
            case {"drain": nodes}:
                self.nodes.set_cordons(nodes, cordoned=True)
                self.drains.append(Drain(list(nodes)))
            case {"recover": nodes}:
                self.end_drains(nodes)
                revived = self.nodes.dead.intersection(nodes)
                self.nodes.recover(nodes)
                self.report_on_pods(revived)
            case {"fail": nodes}:
                self.nodes.fail(nodes)
                self.report_on_pods(set(nodes))
            case {"remove": nodes}:
                self.end_drains(nodes)
                self.nodes.remove(nodes)
            case {"taint": {"nodes": nodes} as change}:
                self.nodes.change_taints(nodes, change.get("add", []), change.get("remove", []))
            case {"wait": duration}:
                time.sleep(min(seconds(duration), LONGEST_WAIT))
            case _:
                raise ValueError(f"cannot record the step {step}")

    def is_healthy(self, pod: Pod) -> bool:
        return pod.version not in self.workloads[pod.job].unhealthy and pod.node not in self.nodes.dead

    def report_on_pods(self, nodes: set[str]) -> None:
        """Pods turn unready when their node falls silent, and ready when its kubelet is back."""
        for pod in self.pods():
            if pod.node in nodes and pod.started and not pod.terminating:
                set_ready(self.api, pod, self.is_healthy(pod))

    def end_drains(self, nodes: list[str]) -> None:
        for drain in self.drains:
            drain.waiting = [node for node in drain.waiting if node not in nodes]
            if drain.node in nodes:
                drain.listed.clear()

    def kubectl_apply(self, manifests: list[Json]) -> None:
        if manifests:
            text = json.dumps({"apiVersion": "v1", "kind": "List", "items": manifests})
            self.plane.kubectl("apply", "--validate=false", "--openapi-patch=false", "--filename=-", text=text)
            self.plane.await_rest()

    def submit(self, manifests: list[Json], healthy: bool) -> None:
        """Apply claims after the volumes that they choose from, and workloads last, since admission reads caches."""
        kinds = {manifest["kind"] for manifest in manifests}
        self.kinds |= kinds
        self.admission.changes += bool(kinds.intersection(admission.KINDS))
        claims = [manifest for manifest in manifests if manifest["kind"] == "PersistentVolumeClaim"]
        workloads = [manifest for manifest in manifests if manifest["kind"] in WORKLOADS]
        others = [manifest for manifest in manifests if manifest not in claims + workloads]
        for manifest in others:
            if manifest["kind"] == "Node":
                self.nodes.note_arrival(manifest["metadata"]["name"])
        self.kubectl_apply(others)
        if kinds & {"PersistentVolume", "StorageClass"}:
            storage.retry_claims(self.api)
        self.kubectl_apply(claims)
        stamped = [self.stamp(manifest, healthy) for manifest in workloads]
        self.kubectl_apply(workloads)
        for workload in stamped:
            workload.changed = time.monotonic()

    def stamp(self, manifest: Json, healthy: bool) -> Workload:
        """Have the manifest's pods carry their job and version, and start behind a scheduling gate."""
        kind = manifest["kind"]
        meta = {"namespace": "default"} | manifest["metadata"]
        job = job_name(meta)
        workload = self.workloads.setdefault(job, Workload(kind, address(WORKLOADS[kind], {"metadata": meta})))
        template = manifest if kind == "Pod" else manifest["spec"]["template"]
        text = "" if kind == "Pod" else json.dumps(template, sort_keys=True)  # a Pod changes in place
        workload.take_template(text, healthy)
        notes = template.setdefault("metadata", {}).get("annotations") or {}
        template["metadata"]["annotations"] = notes | {JOB_NOTE: job, VERSION_NOTE: str(workload.version)}
        template["spec"]["schedulingGates"] = [*template["spec"].get("schedulingGates", []), TURN_GATE]
        return workload

    def restart(self, workload: Workload, healthy: bool) -> None:
        """Change an annotation of the template, as `kubectl rollout restart` does."""
        workload.take_template(f"restart {len(workload.templates)}", healthy)
        notes = {VERSION_NOTE: str(workload.version)}
        self.api.call("PATCH", workload.path, {"spec": {"template": {"metadata": {"annotations": notes}}}})
        self.plane.await_rest()
        workload.changed = time.monotonic()
