"""Pods as the recorder sees them, and what it does to them in place of the kubelets."""

from __future__ import annotations

from dataclasses import dataclass, field

from kubernetes_api import Api, Json, address, condition, now, timestamp

PODS = "/api/v1/pods"
JOB_NOTE, VERSION_NOTE = "placeground/job", "placeground/version"
TURN_GATE = {"name": "placeground/turn"}
LONG_AGO = 1_600_000_000  # seconds since 1970


@dataclass(frozen=True)
class Pod:
    uid: str
    name: str  # with its namespace
    job: str
    version: int
    kind: str  # of its controller, or else Pod
    owner: str | None  # the uid of its controller
    priority: int
    node: str | None
    started: bool
    ready: bool
    terminating: bool
    disruption: str | None  # the reason, if it is evicted, preempted or ended by a taint
    gated: bool  # hidden from the scheduler until `release`
    held: bool  # behind a gate of the scenario's own
    refused: bool  # tried, rejected everywhere, and not waiting on a preemption
    preempting: bool
    item: Json = field(compare=False, repr=False)

    @staticmethod
    def parse(item: Json) -> Pod:
        meta, spec, status = item["metadata"], item["spec"], item["status"]
        rejected = condition(item, "PodScheduled").get("reason") == "Unschedulable" and "nodeName" not in spec
        nominated = bool(status.get("nominatedNodeName"))
        gates = spec.get("schedulingGates", [])
        return Pod(
            uid=meta["uid"],
            name=f"{meta['namespace']}/{meta['name']}",
            job=meta["annotations"][JOB_NOTE],
            version=int(meta["annotations"][VERSION_NOTE]),
            kind=next((owner["kind"] for owner in meta.get("ownerReferences", [])), "Pod"),
            owner=next((owner["uid"] for owner in meta.get("ownerReferences", [])), None),
            priority=spec.get("priority", 0),
            node=spec.get("nodeName"),
            started=status["phase"] != "Pending",
            ready=condition(item, "Ready").get("status") == "True",
            terminating="deletionTimestamp" in meta,
            disruption=condition(item, "DisruptionTarget").get("reason"),
            gated=gates == [TURN_GATE],
            held=any(gate != TURN_GATE for gate in gates),
            refused=rejected and not nominated,
            preempting=rejected and nominated,
            item=item,
        )

    @property
    def path(self) -> str:
        return address(PODS, self.item)

    @property
    def namespace(self) -> str:
        return str(self.item["metadata"]["namespace"])

    @property
    def claims(self) -> set[str]:
        """The claims that it names, each with its namespace."""
        sources = [volume.get("persistentVolumeClaim") for volume in self.item["spec"].get("volumes", [])]
        return {f"{self.namespace}/{source['claimName']}" for source in sources if source}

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


def readiness(ready: bool) -> list[Json]:
    states = {"PodScheduled": True, "Ready": ready}
    return [{"type": kind, "status": str(state), "lastTransitionTime": now()} for kind, state in states.items()]


def start(api: Api, pod: Pod, ready: bool, rank: int) -> None:
    """Start the pod. Preemption goes by start times, which are kept to the second, so `rank` sets them apart."""
    status = {"phase": "Running", "startTime": timestamp(LONG_AGO + rank), "conditions": readiness(ready)}
    api.call("PATCH", f"{pod.path}/status", {"status": status})


def set_ready(api: Api, pod: Pod, ready: bool) -> None:
    api.call("PATCH", f"{pod.path}/status", {"status": {"conditions": readiness(ready)}})


def finish_deletion(api: Api, pod: Pod) -> None:
    """End a pod for good. A Job's is said to have failed long ago, so that its back-off is over."""
    if pod.kind == "Job":
        state = {"terminated": {"exitCode": 143, "finishedAt": timestamp(LONG_AGO)}}
        containers = [{"name": each["name"], "state": state} for each in pod.item["spec"]["containers"]]
        api.call("PATCH", f"{pod.path}/status", {"status": {"phase": "Failed", "containerStatuses": containers}})
    api.call("DELETE", pod.path, {"gracePeriodSeconds": 0})
