#!/usr/bin/env python3
"""Play scenarios on a real Kubernetes control plane and record its choices and scores, for check.py to compare with.

    record_kubernetes.py replay FOLDER FILE...    scenarios, or recordings to make anew
    record_kubernetes.py random FOLDER SEED...    scenarios from kubernetes_scenarios.py
    record_kubernetes.py more FOLDER SEED...      scenarios with volumes, quotas and failures, from kubernetes_more.py

Pins are dropped: the scheduler breaks ties at random, so each recording gets its own. Needs Linux, PyYAML, and
openssl, etcd, kubectl, kube-apiserver, kube-controller-manager and kube-scheduler on PATH. Everything listens on
127.0.0.1, and no container runs: this program stands in for the kubelets and the storage drivers.

Steps: submit, deploy, scale, stop, add, cordon, drain, fail, recover, remove, taint and wait. Among a step's nodes,
"@NAME" is the node of the pod or job of that name. A random scenario is kept up to the first step whose outcome hung
on a race or on chance. A scenario from a file is recorded whole or not at all.
"""

from __future__ import annotations

import argparse
import json
import sys
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import yaml

from kubernetes_api import ApiError, Json, wait_for
from kubernetes_cluster import Cluster
from kubernetes_more import more_scenario
from kubernetes_observe import observation, pinned
from kubernetes_plane import ControlPlane, control_plane
from kubernetes_player import Player
from kubernetes_pods import Pod
from kubernetes_races import Unrepeatable
from kubernetes_scenarios import random_scenario
from kubernetes_scheduler import Scheduler, scheduler_version

GENERATORS = {"random": random_scenario, "more": more_scenario}


def with_nodes_named(step: Json, pods: list[Pod]) -> Json:
    text = json.dumps(step)
    for pod in pods:
        for name in (pod.item["metadata"]["name"], pod.job) if pod.node else ():
            text = text.replace(f'"@{name}"', json.dumps(pod.node))
    return dict(json.loads(text))


@contextmanager
def new_player(scenario: Json, plane: ControlPlane) -> Iterator[Player]:
    """Leave nothing in the cluster but the scenario's nodes, and yield a player for its steps."""
    cluster = Cluster(plane)
    wait_for("an empty cluster", cluster.clear)
    cluster.nodes.add(scenario["nodes"])
    scheduler = Scheduler(plane, scenario["policy"])
    try:
        yield Player(cluster, scheduler)
    finally:
        scheduler.stop()


def record_step(player: Player, written: Json) -> tuple[Json, Json]:
    """Return the step with its pins, and what was observed."""
    step = with_nodes_named(written, player.pods)
    history = player.play(step)
    return pinned(step, history), observation(history, player.pods, player.cluster.nodes.dead)


def record(scenario: Json, plane: ControlPlane) -> tuple[Json, Unrepeatable | None]:
    """Return the recording, and what ended it early, if anything did."""
    played: list[tuple[Json, Json]] = []
    race = None
    with new_player(scenario, plane) as player:
        try:
            for step in scenario["steps"]:
                played.append(record_step(player, step))
        except Unrepeatable as error:
            race = error
    steps = [step for step, _ in played]
    return {"scenario": scenario | {"steps": steps}, "observed": [seen for _, seen in played]}, race


def load(mode: str, source: str) -> tuple[str, Json]:
    if mode in GENERATORS:
        return f"{mode}-{source}", GENERATORS[mode](int(source))
    document = yaml.safe_load(Path(source).read_text())
    return Path(source).stem, document.get("scenario", document)


def record_all(mode: str, folder: Path, sources: list[str]) -> Counter[str]:
    """Record on one control plane, and count the recordings by how they ended."""
    endings: Counter[str] = Counter()
    version = scheduler_version()
    with control_plane() as plane:
        for name, scenario in (load(mode, source) for source in sources):
            try:
                recording, race = record(scenario, plane)
                if race and (mode == "replay" or not recording["observed"]):
                    raise race
            except (Unrepeatable, ApiError, TimeoutError) as error:
                print(f"{name}: not recorded: {error}", file=sys.stderr, flush=True)
                endings["failed"] += 1
                continue
            text = json.dumps({"source": version, **recording}, separators=(",", ":"))
            (folder / f"{name}.json").write_text(text + "\n")
            extent = f"{len(recording['observed'])} of {len(scenario['steps'])} steps"
            print(f"{name}: recorded {extent}" + (f"; then {race}" if race else ""), flush=True)
            endings["in part" if race else "whole"] += 1
    return endings


def main() -> int:
    parser = argparse.ArgumentParser(description="Record a real Kubernetes control plane's decisions.")
    parser.add_argument("--servers", type=int, default=2, help="how many control planes run at once")
    parser.add_argument("mode", choices=["replay", *GENERATORS])
    parser.add_argument("folder", type=Path, help="where the recordings go")
    parser.add_argument("sources", nargs="+", help="files, or seeds")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    servers = min(arguments.servers, len(arguments.sources))
    shares = [arguments.sources[first::servers] for first in range(servers)]
    with ThreadPoolExecutor(servers) as pool:
        endings = sum(
            pool.map(lambda share: record_all(arguments.mode, arguments.folder, share), shares), Counter[str]()
        )
    print(f"{endings['whole']} recorded whole, {endings['in part']} in part, {endings['failed']} not at all")
    return 1 if endings["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
