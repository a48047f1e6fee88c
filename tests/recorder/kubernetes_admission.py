"""Hurries the slow timers that follow a refusal: a controller's back-off, and the recount of a quota."""

from __future__ import annotations

import time
from dataclasses import dataclass

from kubernetes_api import Api, Json, address, nudge
from kubernetes_plane import ControlPlane
from kubernetes_pods import Pod

QUOTAS = "/api/v1/resourcequotas"
KINDS = ("ResourceQuota", "LimitRange", "RuntimeClass")
DAEMON_SETS = "/apis/apps/v1/daemonsets"
STATEFUL_SETS = "/apis/apps/v1/statefulsets"
COUNTED_MAKERS = ("/apis/apps/v1/replicasets", "/api/v1/replicationcontrollers", STATEFUL_SETS)
SHORTEST_GRACE = 1  # seconds; with 0 a pod would go for good


@dataclass(frozen=True)
class Maker:
    """An object that makes pods."""

    namespace: str
    uid: str


def is_short(maker: Json) -> bool:
    return bool(maker["status"].get("replicas", 0) < maker["spec"]["replicas"])


def awaits_own_pod(stateful_set: Json) -> bool:
    status = stateful_set["status"]
    return bool(status.get("readyReplicas", 0) < status.get("replicas", 0))


def recount(api: Api, quota: Json) -> None:
    """The quota controller counts afresh only when a limit changes, so the limits are 0 for a moment."""
    limits = quota["spec"]["hard"]
    for hard in (dict.fromkeys(limits, "0"), limits):
        api.call("PATCH", address(QUOTAS, quota), {"spec": {"hard": hard}})


class Admission:
    """Sees to it that, at rest, every pod that admission would let in has been made."""

    def __init__(self, plane: ControlPlane) -> None:
        self.api = plane.api
        self.changes = 0  # how often the rules have changed
        self.tried: tuple[int, set[str]] = (0, set())  # the rules and the pods as of the last retry
        self.expired: set[str] = set()

    def expire(self, stranded: list[Pod]) -> bool:
        """End the grace period of pods that terminate on dead nodes, since a quota counts them until then."""
        fresh = [pod for pod in stranded if pod.uid not in self.expired]
        if not self.changes or not fresh:
            return False
        self.expired.update(pod.uid for pod in fresh)
        for pod in fresh:
            self.api.call("DELETE", pod.path, {"gracePeriodSeconds": SHORTEST_GRACE})
        time.sleep(SHORTEST_GRACE)
        for quota in self.api.items(QUOTAS):
            recount(self.api, quota)
        return True

    def retry(self, pods: list[Pod]) -> bool:
        """Have the controllers that lack pods try again, unless nothing has changed since they last did."""
        state = self.changes + len(self.expired), {pod.uid for pod in pods}
        if not self.changes or state == self.tried:
            return False
        changed_rules = state[0] != self.tried[0]
        self.tried = state
        due = [(each, maker) for each in COUNTED_MAKERS for maker in self.api.items(each) if is_short(maker)]
        if changed_rules:
            due += [(DAEMON_SETS, maker) for maker in self.api.items(DAEMON_SETS)]
        for collection, maker in due:
            nudge(self.api, collection, maker)
        return bool(due)

    def short_under_quota(self) -> set[Maker]:
        """The makers that lack pods in a namespace with a quota."""
        limited = {quota["metadata"]["namespace"] for quota in self.api.items(QUOTAS)} if self.changes else set()
        short = set()
        for collection in COUNTED_MAKERS if limited else ():
            for maker in filter(is_short, self.api.items(collection)):
                meta = maker["metadata"]
                if meta["namespace"] in limited and not (collection == STATEFUL_SETS and awaits_own_pod(maker)):
                    short.add(Maker(meta["namespace"], meta["uid"]))
        return short
