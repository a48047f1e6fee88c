"""Writes down what a step did, in the form that check.py reads."""

from __future__ import annotations

import re
from collections import Counter

from kubernetes_api import Json, condition
from kubernetes_pods import Pod
from kubernetes_races import History

MESSAGE_TAIL = re.compile(r" preemption:| no new claims|(?<=\.) not found$")  # what follows the filters' reasons


def identity(job: str, version: int, node: str | None) -> Json:
    return {"job": job, "group": job, "version": version, "node": node}


def message(pod: Pod) -> str:
    return MESSAGE_TAIL.split(condition(pod.item, "PodScheduled")["message"])[0]


def pending_row(job: str, pods: list[Pod]) -> Json:
    """The row has its first pod's message, unless chance chose which pod is first or what it is called."""
    first = min(pods, key=lambda pod: pod.ordinal)
    named_by_chance = first.kind != "Pod" and first.item["metadata"]["name"] in message(first)
    sure = first.kind == "StatefulSet" or (len(set(map(message, pods))) == 1 and not named_by_chance)
    return {"job": job, "group": job, "count": len(pods)} | ({"message": message(first)} if sure else {})


def placement_rows(history: History) -> list[Json]:
    rows = [identity(each.pod.job, each.pod.version, each.pod.node) for each in history.placements]
    for row, placement in zip(rows[: history.sure], history.placements, strict=False):
        if placement.scores:
            row["scores"] = dict(sorted(placement.scores.items()))
        if placement.searched:
            row["feasible"] = len(placement.scores) or 1  # a lone node is not scored
    return rows


def observation(history: History, pods: list[Pod], dead_nodes: set[str]) -> Json:
    bound = Counter((pod.job, pod.version, pod.node) for pod in pods if pod.node and pod.node not in dead_nodes)
    unbound = [pod for pod in pods if not pod.node]
    waiting = {job: [pod for pod in unbound if pod.job == job] for job in sorted({pod.job for pod in unbound})}
    return {
        "placements": placement_rows(history),
        "running": [identity(*key) | {"count": count} for key, count in sorted(bound.items())],
        "pending": [pending_row(job, own) for job, own in waiting.items()],
    }


def pinned(step: Json, history: History) -> Json:
    action = {key: value for key, value in step.items() if key != "pin"}
    nodes = [each.pod.node for each in history.placements if each.pod.kind != "DaemonSet"]
    return action | {"pin": nodes} if nodes else action
