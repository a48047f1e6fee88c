#!/usr/bin/env python3
"""Play scenarios on a real Kubernetes control plane and record its choices and scores, for check.py to compare with.

    record_kubernetes.py replay FOLDER FILE...    scenarios, or recordings to make anew
    record_kubernetes.py random FOLDER SEED...    scenarios from kubernetes_scenarios.py

Pins are dropped: the scheduler breaks ties at random, so each recording gets its own. Needs Linux, PyYAML, and
openssl, etcd, kubectl, kube-apiserver, kube-controller-manager and kube-scheduler on PATH. Everything listens on
127.0.0.1, and no container runs: this program stands in for the kubelets.

Steps: submit, deploy, scale, stop, add, cordon, drain, recover and wait. A random scenario is kept up to the first
step whose outcome hung on a race or on chance. A scenario from a file is recorded whole or not at all.
"""

from __future__ import annotations

import argparse
import json
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import yaml

from kubernetes_api import ApiError, Json, wait_for
from kubernetes_cluster import Cluster
from kubernetes_plane import ControlPlane, control_plane
from kubernetes_player import Player
from kubernetes_pods import Pod
from kubernetes_races import History, Unrepeatable
from kubernetes_scenarios import random_scenario
from kubernetes_scheduler import Scheduler, scheduler_version


def identity(job: str, version: int, node: str | None) -> Json:
    return {"job": job, "group": job, "version": version, "node": node}


def observation(history: History, pods: list[Pod]) -> Json:
    placements = [identity(each.pod.job, each.pod.version, each.pod.node) for each in history.placements]
    for row, placement in zip(placements[: history.sure], history.placements, strict=False):
        if placement.scores:
            row["scores"] = dict(sorted(placement.scores.items()))
    bound = Counter((pod.job, pod.version, pod.node) for pod in pods if pod.node)
    unbound = Counter(pod.job for pod in pods if not pod.node)
    return {
        "placements": placements,
        "running": [identity(*key) | {"count": count} for key, count in sorted(bound.items())],
        "pending": [{"job": job, "group": job, "count": count} for job, count in sorted(unbound.items())],
    }


def pinned(step: Json, history: History) -> Json:
    action = {key: value for key, value in step.items() if key != "pin"}
    nodes = [each.pod.node for each in history.placements if each.pod.kind != "DaemonSet"]
    return action | {"pin": nodes} if nodes else action


def record(scenario: Json, plane: ControlPlane) -> tuple[Json, Unrepeatable | None]:
    """Return the recording, and what ended it early, if anything did."""
    cluster = Cluster(plane)
    wait_for("an empty cluster", cluster.clear)
    cluster.add_nodes(scenario["nodes"])
    scheduler = Scheduler(plane, scenario["policy"])
    player = Player(cluster, scheduler)
    steps: list[Json] = []
    observed: list[Json] = []
    race = None
    try:
        for step in scenario["steps"]:
            history = player.play(step)
            steps.append(pinned(step, history))
            observed.append(observation(history, player.pods))
    except Unrepeatable as error:
        race = error
    finally:
        scheduler.stop()
    return {"scenario": scenario | {"steps": steps}, "observed": observed}, race


def load(mode: str, source: str) -> tuple[str, Json]:
    if mode == "random":
        return f"random-{source}", random_scenario(int(source))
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
    parser.add_argument("mode", choices=["replay", "random"])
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
