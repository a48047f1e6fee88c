"""One `kubectl drain`, a move at a time.

kubectl chooses the pods, and the API server rules on each eviction. The requests are sent from here, since kubectl
sends them all at once and repeats them only every five seconds.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from http import HTTPStatus

from kubernetes_api import Api, ApiError
from kubernetes_plane import ControlPlane
from kubernetes_pods import Pod

FLAGS = ("--ignore-daemonsets", "--delete-emptydir-data", "--force")


def evict(api: Api, pod: Pod) -> bool:
    """Ask for the pod's eviction, and say whether its budget allowed it."""
    eviction = {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": pod.item["metadata"]["name"]}}
    try:
        api.call("POST", f"{pod.path}/eviction", eviction)
    except ApiError as error:
        if error.status == HTTPStatus.TOO_MANY_REQUESTS or "more than one PodDisruptionBudget" in str(error):
            return False
        raise
    return True


@dataclass
class Drain:
    """Like kubectl, it takes its nodes in turn, and lists a node's pods once, when that turn comes."""

    waiting: list[str]
    node: str | None = None
    listed: set[str] = field(default_factory=set)

    def remaining(self, pods: list[Pod]) -> list[Pod]:
        return [pod for pod in pods if pod.uid in self.listed]

    def take_next_node(self, plane: ControlPlane, pods: list[Pod]) -> None:
        self.node = self.waiting.pop(0)
        names = re.findall(r"evicting pod (\S+)", plane.kubectl("drain", self.node, *FLAGS, "--dry-run=client"))
        self.listed = {pod.uid for pod in pods if pod.name in names}
