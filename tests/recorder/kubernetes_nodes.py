"""A scenario's nodes, and what the recorder does to them in place of their kubelets and their operators."""

from __future__ import annotations

import time

from kubernetes_api import Json, now, wait_for
from kubernetes_plane import NODE_MONITOR_SECONDS, ControlPlane

NODES = "/api/v1/nodes"
UNREACHABLE = "node.kubernetes.io/unreachable"
OUT_OF_SERVICE = "node.kubernetes.io/out-of-service"
KUBELET_LABELS = {
    "kubernetes.io/os": "linux",
    "kubernetes.io/arch": "amd64",
    "beta.kubernetes.io/os": "linux",
    "beta.kubernetes.io/arch": "amd64",
}
MONITOR_PASSES = 15  # a node that has no NoExecute taint after so many is in a zone where eviction has stopped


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


class Nodes:
    """The nodes of one scenario. The real node controller gives them the taints that follow from their state."""

    def __init__(self, plane: ControlPlane) -> None:
        self.plane = plane
        self.api = plane.api
        self.names: list[str] = []  # in the order in which they came
        self.dead: set[str] = set()
        self.removed: set[str] = set()

    def note_arrival(self, name: str) -> None:
        self.removed.discard(name)
        if name not in self.names:
            self.names.append(name)

    def add(self, specs: list[Json]) -> None:
        for spec in specs:
            for name in node_names(spec):
                self.note_arrival(name)
                self.api.call("POST", NODES, node_object(name, spec))

    def remove(self, names: list[str]) -> None:
        self.removed.update(names)
        self.dead.difference_update(names)
        for name in names:
            self.api.call("DELETE", f"{NODES}/{name}")

    def set_cordons(self, names: list[str], cordoned: bool) -> None:
        for name in names:
            self.api.call("PATCH", f"{NODES}/{name}", {"spec": {"unschedulable": cordoned}})

    def change_taints(self, names: list[str], add: list[str], remove: list[str]) -> None:
        added = [taint_object(text) for text in add]
        replaced = {(taint["key"], taint["effect"]) for taint in added}
        for name in names:
            taints = self.api.call("GET", f"{NODES}/{name}")["spec"].get("taints", [])
            kept = [each for each in taints if each["key"] not in remove]
            kept = [each for each in kept if (each["key"], each["effect"]) not in replaced]
            self.api.call("PATCH", f"{NODES}/{name}", {"spec": {"taints": kept + added}})

    def evicting(self) -> dict[str, set[str]]:
        """The keys of the NoExecute taints, for each node that has any."""
        keys: dict[str, set[str]] = {}
        for node in self.api.items(NODES):
            for taint in node["spec"].get("taints", []):
                if taint["effect"] == "NoExecute":
                    keys.setdefault(node["metadata"]["name"], set()).add(taint["key"])
        return keys

    def unreachable(self) -> set[str]:
        return {name for name, keys in self.evicting().items() if UNREACHABLE in keys}

    def stranding(self) -> set[str]:
        """The nodes on which a pod stays Terminating: those that are dead, and not declared out of service."""
        tainted = self.evicting() if self.dead else {}
        return {name for name in self.dead if OUT_OF_SERVICE not in tainted.get(name, ())}

    def set_readiness(self, names: list[str], status: str) -> None:
        ready = {"type": "Ready", "status": status, "lastHeartbeatTime": now(), "lastTransitionTime": now()}
        for name in names:
            self.api.call("PATCH", f"{NODES}/{name}/status", {"status": {"conditions": [ready]}})

    def fail(self, names: list[str]) -> None:
        """Mark the nodes as silent. Heartbeats would never let the plane rest, and a busy machine would miss some."""
        self.dead.update(names)
        self.set_readiness(names, "Unknown")
        self.await_monitor()

    def recover(self, names: list[str]) -> None:
        revived = self.dead.intersection(names)
        self.dead -= revived
        self.set_readiness(sorted(revived), "True")
        wait_for("the node controller", lambda: not revived & self.unreachable())
        self.await_monitor()
        self.set_cordons(names, cordoned=False)

    def await_monitor(self) -> None:
        for _ in range(MONITOR_PASSES):
            if self.unreachable() == self.dead:
                return
            time.sleep(NODE_MONITOR_SECONDS)
            self.plane.await_rest()
