#!/usr/bin/env python3
"""Check that Kubernetes' export command, as the docs have it, gives an import that is the real cluster.

    check_export_kubernetes.py PLACEGROUND random SEED...
    check_export_kubernetes.py PLACEGROUND more SEED...

Each seed's scenario is played on a real control plane, up to its first failure if it has one. The last then gets
objects that none of them has. With `more`, the cluster of export_kubernetes.yaml is exported too, and its import must
go on as the cluster does.
"""

from __future__ import annotations

import argparse
import json
import sys
from pathlib import Path

import yaml

from check import Mismatch, compare_messages, invoke, tally
from export_check import SECRET, State, import_cluster, matches
from kubernetes_api import Json, condition
from kubernetes_plane import ControlPlane, control_plane
from record_kubernetes import GENERATORS, new_player, record, record_step

COMPLAINTS = ("no Namespace", "no PriorityClass", "no Service", "cannot be read", "the export lacks", "skipped")
SEQUEL = Path(__file__).with_name("export_kubernetes.yaml")


def manifest(version: str, kind: str, metadata: Json, **rest: object) -> Json:
    return {"apiVersion": version, "kind": kind, "metadata": metadata, **rest}


def add_oddities(plane: ControlPlane) -> None:
    """Add a namespace with a mirror pod, an operator's pod, a pod that waits, a CronJob and a Service, and a class."""
    node = next(each["metadata"] for each in plane.api.items("/api/v1/nodes") if node_status(each) != "down")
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
        elif owner["kind"] in ("StatefulSet", "DaemonSet", "Job", "ReplicationController"):
            name = owner["name"]
    return str(name) if metadata["namespace"] == "default" else f"{metadata['namespace']}/{name}"


def node_status(node: Json) -> str:
    if condition(node, "Ready")["status"] != "True":
        return "down"
    return "cordoned" if node["spec"].get("unschedulable") else "up"


def real_state(plane: ControlPlane) -> State:
    state = State()
    for node in plane.api.items("/api/v1/nodes"):
        state.nodes[node["metadata"]["name"]] = node_status(node)
    replica_sets = {each["metadata"]["uid"]: each["metadata"] for each in plane.api.items("/apis/apps/v1/replicasets")}
    for pod in plane.api.items("/api/v1/pods"):
        if "deletionTimestamp" in pod["metadata"] or pod["status"]["phase"] in ("Succeeded", "Failed"):
            continue
        node_name = pod["spec"].get("nodeName")
        if not node_name:
            state.pending[job_name(pod, replica_sets)] += 1
        elif state.nodes[node_name] != "down":
            state.running[job_name(pod, replica_sets), node_name] += 1
    return state


def export(placeground: Path, plane: ControlPlane) -> tuple[str, State]:
    return import_cluster(placeground, "Kubernetes", {"KUBECONFIG": str(plane.kubeconfig)})


def check(placeground: Path, name: str, plane: ControlPlane) -> bool:
    return matches(name, real_state(plane), *export(placeground, plane), COMPLAINTS)


def split_after_failure(steps: list[Json]) -> tuple[list[Json], list[Json]]:
    end = next((number for number, step in enumerate(steps, start=1) if "fail" in step), len(steps))
    return steps[:end], steps[end:]


def compare_sequel(placeground: Path, imported: Json, played: list[tuple[Json, Json]]) -> None:
    steps = imported["steps"] + [step for step, _ in played]
    run = invoke(str(placeground), "run", imported | {"steps": steps})["steps"][-len(played) :]
    for (step, real), simulated in zip(played, run, strict=True):
        for table, keys in (("running", ("job", "node")), ("pending", ("job",))):
            if tally(real[table], keys) != tally(simulated[table], keys):
                raise Mismatch(f"{step}: {table} is {real[table]} on the server, {simulated[table]} in the import")
        compare_messages(str(step), real, simulated)


def check_sequel(placeground: Path, plane: ControlPlane) -> bool:
    """Export a cluster in mid-scenario, and play the other steps both on it and on its import."""
    scenario = yaml.safe_load(SEQUEL.read_text())
    before, after = split_after_failure(scenario["steps"])
    with new_player(scenario, plane) as player:
        for step in before:
            player.play(step)
        text, imported = export(placeground, plane)
        starts_alike = matches(SEQUEL.name, real_state(plane), text, imported, COMPLAINTS)
        played = [record_step(player, step) for step in after]
    try:
        compare_sequel(placeground, yaml.safe_load(text), played)
    except Mismatch as mismatch:
        print(f"its {len(played)} later steps differ: {mismatch}")
        return False
    print(f"its {len(played)} later steps match")
    return starts_alike


def main() -> int:
    parser = argparse.ArgumentParser(description="Check Kubernetes' export command against a real control plane.")
    parser.add_argument("placeground", type=Path)
    parser.add_argument("mode", choices=GENERATORS)
    parser.add_argument("seeds", type=int, nargs="+")
    arguments = parser.parse_args()
    results = []
    with control_plane() as plane:
        if arguments.mode == "more":
            results.append(check_sequel(arguments.placeground, plane))
        for seed in arguments.seeds:
            scenario = GENERATORS[arguments.mode](seed)
            record(scenario | {"steps": split_after_failure(scenario["steps"])[0]}, plane)
            plane.await_rest()
            results.append(check(arguments.placeground, f"{arguments.mode}-{seed}", plane))
        add_oddities(plane)
        results.append(check(arguments.placeground, "the same with odd objects", plane))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
