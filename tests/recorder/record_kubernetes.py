#!/usr/bin/env python3
"""Play scenarios on a real kube-scheduler and record its choices and scores, for check.py to compare with.

    record_kubernetes.py replay FOLDER FILE...    scenarios, or recordings to make anew
    record_kubernetes.py random FOLDER SEED...    scenarios from kubernetes_scenarios.py

Pins are dropped: the scheduler breaks ties at random, so each recording gets its own. Needs PyYAML, and
openssl, etcd, kube-apiserver, kube-controller-manager and kube-scheduler on PATH. Everything listens on
127.0.0.1, and no container runs: this program stands in for the kubelets.

Steps: submit (Deployment, Pod, PriorityClass, PodDisruptionBudget, Service), scale, stop, add, cordon and wait.
A run whose outcome hung on a race or on a random victim is refused. The one exception is a tie between
preemption victims, which goes unnoticed: give victims distinct priorities, or wait between them.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import yaml

from kubernetes_cluster import Cluster, Pod
from kubernetes_plane import Api, ApiError, Attempt, Json, Scheduler, control_plane, wait_for
from kubernetes_scenarios import random_scenario

RETRY_WINDOW = 1.2  # seconds in which a pending pod would have been tried again


class Unrepeatable(Exception):
    """The outcome depended on chance that pins cannot express."""


# Refusing what cannot be replayed


def check_rollouts(cluster: Cluster, pods: list[Pod]) -> None:
    for job in {pod.job for pod in pods if not cluster.is_current(pod)}:
        if len({bool(p.node) for p in pods if p.job == job and cluster.is_current(p)}) > 1:
            raise Unrepeatable(f"only part of {job}'s rollout fits")


def check_scaling(step: Json, before: list[Pod]) -> None:
    """A scale-down's cut must not fall among nodes that hold equally many of the job's pods."""
    job, keep = step["scale"]["job"], step["scale"]["count"]
    if len({pod.version for pod in before if pod.job == job}) > 1:
        raise Unrepeatable(f"{job} is scaled in mid-rollout")
    counts = Counter(pod.node for pod in before if pod.job == job and pod.node)
    ranks = sorted(count for count in counts.values() for _ in range(count))
    if 0 < keep < len(ranks) and ranks[keep - 1] == ranks[keep] < ranks.count(ranks[keep]):
        raise Unrepeatable(f"{job}'s scale-down chooses among equal nodes")


def check_order(step: Json, before: list[Pod], after: list[Pod], placed: list[Pod]) -> None:
    """Pods of different jobs must not have competed at equal priority, or with deletions."""
    survivors = {pod.name for pod in after}
    lost = {pod.job for pod in before if pod.name not in survivors}
    waited = {pod.name for pod in before if not pod.node}
    retried = any(pod.name in waited for pod in placed)
    rivals = {pod.job: pod.priority for pod in after if pod in placed or not pod.node}
    several_jobs = len({pod.job for pod in placed}) > 1
    if lost and (several_jobs or (retried and "submit" in step)):
        raise Unrepeatable("placements raced with deletions")
    new = [pod for pod in placed if pod.name not in waited]
    if "submit" in step and len(new) == 1 and new[0] == placed[0]:
        del rivals[placed[0].job]  # a lone new pod, which is what let the others in
    if retried and len(set(rivals.values())) < len(rivals):
        raise Unrepeatable("pending jobs of equal priority competed")


# Recording


def settle(cluster: Cluster, scheduler: Scheduler) -> None:
    """Let the scheduler decide on every pod, and only then let the new pods turn ready."""
    while True:
        wait_for("the scheduler", cluster.pods_decided)
        pods = cluster.pods()
        check_rollouts(cluster, pods)
        cluster.start_pods()
        wait_for("old pods to go", cluster.rollouts_over)
        if all(pod.node for pod in pods):
            return
        pods = cluster.pods()
        wait_for("the scheduler to start", lambda: bool(scheduler.attempts()))
        time.sleep(RETRY_WINDOW)
        if pods == cluster.pods():
            return


def identity(job: str, version: int, node: str | None) -> Json:
    return {"job": job, "group": job, "version": version, "node": node}


def placement(pod: Pod, attempt: Attempt) -> Json:
    scores = {"scores": dict(sorted(attempt.scores.items()))} if attempt.scores else {}
    return identity(pod.job, pod.version, pod.node) | scores


def state(pods: list[Pod]) -> Json:
    bound = Counter((pod.job, pod.version, pod.node) for pod in pods if pod.node)
    unbound = Counter(pod.job for pod in pods if not pod.node)
    return {
        "running": [identity(*key) | {"count": n} for key, n in sorted(bound.items())],
        "pending": [{"job": job, "group": job, "count": n} for job, n in sorted(unbound.items())],
    }


def play(step: Json, cluster: Cluster, scheduler: Scheduler) -> Json:
    before = cluster.pods()
    if "scale" in step:
        check_scaling(step, before)
    if step.keys() & {"add", "cordon"} or not all(pod.node for pod in before):
        scheduler.stop()
    cluster.apply(step)
    wait_for("the controllers", cluster.pods_exist)
    scheduler.start()
    settle(cluster, scheduler)

    after, attempts = cluster.pods(), scheduler.attempts()
    last_try = {attempt.pod: index for index, attempt in enumerate(attempts)}
    already_bound = {pod.name for pod in before if pod.node}
    placed = [pod for pod in after if pod.node and pod.name not in already_bound]
    placed.sort(key=lambda pod: last_try[pod.name])
    check_order(step, before, after, placed)
    placements = [placement(pod, attempts[last_try[pod.name]]) for pod in placed]
    return {"placements": placements, **state(after)}


def pinned(step: Json, observed: Json) -> Json:
    action = {key: value for key, value in step.items() if key != "pin"}
    nodes = [entry["node"] for entry in observed["placements"]]
    return action | {"pin": nodes} if nodes else action


def scheduler_version() -> str:
    output = subprocess.check_output(["kube-scheduler", "--version"], text=True)
    return "kube-scheduler " + output.split()[-1].removeprefix("v")


def record(scenario: Json, api: Api, folder: Path) -> Json:
    cluster = Cluster(api)
    wait_for("an empty cluster", cluster.clear)
    cluster.add_nodes(scenario["nodes"])
    scheduler = Scheduler(folder, scenario["policy"])
    try:
        observed = [play(step, cluster, scheduler) for step in scenario["steps"]]
    finally:
        scheduler.stop()
    steps = [pinned(step, seen) for step, seen in zip(scenario["steps"], observed, strict=True)]
    return {"scenario": scenario | {"steps": steps}, "observed": observed}


def scenarios(mode: str, sources: list[str]) -> Iterator[tuple[str, Json]]:
    for source in sources:
        if mode == "random":
            yield f"random-{source}", random_scenario(int(source))
        else:
            document = yaml.safe_load(Path(source).read_text())
            yield Path(source).stem, document.get("scenario", document)


def main() -> int:
    parser = argparse.ArgumentParser(description="Record a real kube-scheduler's decisions.")
    parser.add_argument("mode", choices=["replay", "random"])
    parser.add_argument("folder", type=Path, help="where the recordings go")
    parser.add_argument("sources", nargs="+", help="files, or seeds")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    source, failed = scheduler_version(), 0
    with tempfile.TemporaryDirectory() as folder, control_plane(Path(folder)) as api:
        for name, scenario in scenarios(arguments.mode, arguments.sources):
            try:
                recording = record(scenario, api, Path(folder))
            except (Unrepeatable, ApiError, TimeoutError) as error:
                print(f"{name}: not recorded: {error}", file=sys.stderr)
                failed += arguments.mode == "replay" or not isinstance(error, Unrepeatable)
                continue
            text = json.dumps({"source": source, **recording}, separators=(",", ":"))
            (arguments.folder / f"{name}.json").write_text(text + "\n")
            print(f"{name}: recorded", flush=True)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
