"""Pods as the recorder sees them, and what it does to them in place of the kubelets."""

from __future__ import annotations

import time
from dataclasses import dataclass, field

from kubernetes_api import Api, Json, address, condition

PODS = "/api/v1/pods"
JOB_NOTE, VERSION_NOTE = "placeground/job", "placeground/version"
LONG_AGO = "2020-01-01T00:00:00Z"


@dataclass(frozen=True)
class Pod:
    uid: str
    name: str  # with its namespace
    job: str
    version: int
    kind: str  # of its controller, or else Pod
    priority: int
    node: str | None
    started: bool
    ready: bool
    terminating: bool
    gated: bool  # hidden from the scheduler until `release`
    refused: bool  # tried, rejected everywhere, and not waiting on a preemption
    preempting: bool
    item: Json = field(compare=False, repr=False)

    @staticmethod
    def parse(item: Json) -> Pod:
        meta, spec, status = item["metadata"], item["spec"], item["status"]
        rejected = condition(item, "PodScheduled").get("reason") == "Unschedulable" and "nodeName" not in spec
        nominated = bool(status.get("nominatedNodeName"))
        return Pod(
            uid=meta["uid"],
            name=f"{meta['namespace']}/{meta['name']}",
            job=meta["annotations"][JOB_NOTE],
            version=int(meta["annotations"][VERSION_NOTE]),
            kind=next((owner["kind"] for owner in meta.get("ownerReferences", [])), "Pod"),
            priority=spec.get("priority", 0),
            node=spec.get("nodeName"),
            started=status["phase"] != "Pending",
            ready=condition(item, "Ready").get("status") == "True",
            terminating="deletionTimestamp" in meta,
            gated=bool(spec.get("schedulingGates")),
            refused=rejected and not nominated,
            preempting=rejected and nominated,
            item=item,
        )

    @property
    def path(self) -> str:
        return address(PODS, self.item)

    @property
    def ordinal(self) -> int:
        """Its number in a StatefulSet or an indexed Job, or else 0."""
        labels = self.item["metadata"].get("labels", {})
        keys = ("apps.kubernetes.io/pod-index", "batch.kubernetes.io/job-completion-index")
        return next((int(labels[key]) for key in keys if key in labels), 0)


def list_pods(api: Api) -> list[Pod]:
    return [Pod.parse(item) for item in api.items(PODS)]


def release(api: Api, pod: Pod) -> None:
    """Lift the pod's scheduling gate."""
    api.call("PATCH", pod.path, {"spec": {"schedulingGates": None}})


def start(api: Api, pod: Pod, ready: bool) -> None:
    now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
    states = {"PodScheduled": True, "Ready": ready}
    conditions = [{"type": kind, "status": str(state), "lastTransitionTime": now} for kind, state in states.items()]
    status = {"phase": "Running", "startTime": now, "conditions": conditions}
    api.call("PATCH", f"{pod.path}/status", {"status": status})


def finish_deletion(api: Api, pod: Pod) -> None:
    """End a pod that is terminating. A Job's is said to have failed long ago, so that its back-off is over."""
    if pod.kind == "Job":
        state = {"terminated": {"exitCode": 143, "finishedAt": LONG_AGO}}
        containers = [{"name": each["name"], "state": state} for each in pod.item["spec"]["containers"]]
        api.call("PATCH", f"{pod.path}/status", {"status": {"phase": "Failed", "containerStatuses": containers}})
    api.call("DELETE", pod.path, {"gracePeriodSeconds": 0})
