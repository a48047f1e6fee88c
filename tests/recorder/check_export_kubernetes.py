#!/usr/bin/env python3
"""Check that Kubernetes' export command, as the docs have it, gives an import that is the real cluster.

    check_export_kubernetes.py PLACEGROUND SEED...

Each seed's random scenario is played on a real control plane. The last then gets objects that none of them has.
"""

from __future__ import annotations

import argparse
import json
import sys
from pathlib import Path

from export_check import SECRET, State, import_cluster, matches
from kubernetes_api import Json
from kubernetes_plane import ControlPlane, control_plane
from kubernetes_scenarios import random_scenario
from record_kubernetes import record

COMPLAINTS = ("no Namespace", "no PriorityClass", "no Service", "cannot be read", "the export lacks", "skipped")


def manifest(version: str, kind: str, metadata: Json, **rest: object) -> Json:
    return {"apiVersion": version, "kind": kind, "metadata": metadata, **rest}


def add_oddities(plane: ControlPlane) -> None:
    """Add a namespace with a mirror pod, an operator's pod, a pod that waits, a CronJob and a Service, and a class."""
    node = plane.api.items("/api/v1/nodes")[0]["metadata"]
    spec = {"containers": [{"name": "main", "image": "app:1", "env": [{"name": "TOKEN", "value": SECRET}]}]}
    bound = spec | {"nodeName": node["name"]}
    kubelet = {"apiVersion": "v1", "kind": "Node", "name": node["name"], "uid": node["uid"], "controller": True}
    operator = {"apiVersion": "example.org/v1", "kind": "Broker", "name": "kafka", "uid": "kafka", "controller": True}
    mirror = {"annotations": {"kubernetes.io/config.mirror": SECRET}, "ownerReferences": [kubelet]}
    job = {"spec": {"template": {"spec": spec | {"restartPolicy": "Never"}}}}
    items = [
        manifest("v1", "Namespace", {"name": "team", "labels": {"tier": "gold"}}),
        manifest("scheduling.k8s.io/v1", "PriorityClass", {"name": "usual"}, value=5, globalDefault=True),
        manifest("v1", "Pod", {"name": "proxy"} | mirror, spec=bound),
        manifest("v1", "Pod", {"name": "kafka-0", "ownerReferences": [operator]}, spec=bound),
        manifest("v1", "Pod", {"name": "waiting"}, spec=spec),
        manifest("batch/v1", "CronJob", {"name": "backup"}, spec={"schedule": "@yearly", "jobTemplate": job}),
        manifest("v1", "Service", {"name": "web"}, spec={"selector": {"app": "web"}, "ports": [{"port": 80}]}),
    ]
    text = json.dumps({"apiVersion": "v1", "kind": "List", "items": items})
    plane.kubectl("apply", "--namespace=team", "--filename=-", text=text)


def job_name(pod: Json, replica_sets: dict[str, Json]) -> str:
    """The name of the pod's workload, or else its own."""
    metadata = pod["metadata"]
    name = metadata["name"]
    for owner in metadata.get("ownerReferences", []):
        if owner["kind"] == "ReplicaSet":
            name = replica_sets[owner["uid"]].get("ownerReferences", [owner])[0]["name"]
        elif owner["kind"] in ("StatefulSet", "DaemonSet", "Job"):
            name = owner["name"]
    return str(name) if metadata["namespace"] == "default" else f"{metadata['namespace']}/{name}"


def real_state(plane: ControlPlane) -> State:
    state = State()
    for node in plane.api.items("/api/v1/nodes"):
        state.nodes[node["metadata"]["name"]] = "cordoned" if node["spec"].get("unschedulable") else "up"
    replica_sets = {each["metadata"]["uid"]: each["metadata"] for each in plane.api.items("/apis/apps/v1/replicasets")}
    for pod in plane.api.items("/api/v1/pods"):
        if "deletionTimestamp" in pod["metadata"] or pod["status"]["phase"] in ("Succeeded", "Failed"):
            continue
        if node_name := pod["spec"].get("nodeName"):
            state.running[job_name(pod, replica_sets), node_name] += 1
        else:
            state.pending[job_name(pod, replica_sets)] += 1
    return state


def check(placeground: Path, name: str, plane: ControlPlane) -> bool:
    text, imported = import_cluster(placeground, "Kubernetes", {"KUBECONFIG": str(plane.kubeconfig)})
    return matches(name, real_state(plane), text, imported, COMPLAINTS)


def main() -> int:
    parser = argparse.ArgumentParser(description="Check Kubernetes' export command against a real control plane.")
    parser.add_argument("placeground", type=Path)
    parser.add_argument("seeds", type=int, nargs="+")
    arguments = parser.parse_args()
    results = []
    with control_plane() as plane:
        for seed in arguments.seeds:
            record(random_scenario(seed), plane)
            plane.await_rest()
            results.append(check(arguments.placeground, f"random-{seed}", plane))
        add_oddities(plane)
        results.append(check(arguments.placeground, "the same with odd objects", plane))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
