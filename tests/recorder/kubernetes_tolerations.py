"""Lets finite tolerations run out without the wait. The real eviction controller decides which pods that ends."""

from __future__ import annotations

from kubernetes_api import Json
from kubernetes_plane import ControlPlane
from kubernetes_pods import Pod

SECONDS = "tolerationSeconds"


def tolerations(pod: Pod) -> list[Json]:
    return list(pod.item["spec"].get("tolerations", []))


def next_deadline(pods: list[Pod], elapsed: int) -> int | None:
    """The shortest toleration of these pods that is longer than `elapsed`."""
    lengths = [each.get(SECONDS, 0) for pod in pods for each in tolerations(pod)]
    return min((length for length in lengths if length > elapsed), default=None)


def is_on_borrowed_time(pod: Pod, taint_keys: set[str]) -> bool:
    return any(SECONDS in each and each.get("key") in taint_keys for each in tolerations(pod))


def run_out(plane: ControlPlane, pods: list[Pod], deadline: int) -> None:
    """Cut the tolerations of this length to nothing, and then give the survivors theirs back.

    The controller never brings an eviction forward, so each is first called off by a toleration that lasts for ever.
    """
    due = [pod for pod in pods if any(each.get(SECONDS) == deadline for each in tolerations(pod))]
    lasting = [[{key: each[key] for key in each.keys() - {SECONDS}} for each in tolerations(pod)] for pod in due]
    cut = [[each | {SECONDS: 0} if each.get(SECONDS) == deadline else each for each in tolerations(pod)] for pod in due]
    for stage in (lasting, cut, map(tolerations, due)):
        for pod, changed in zip(due, stage, strict=True):
            plane.api.call("PATCH", pod.path, {"metadata": {"uid": pod.uid}, "spec": {"tolerations": changed}})
        plane.await_rest()
