"""Runs kube-scheduler, and reads its scores from its log."""

from __future__ import annotations

import json
import re
import subprocess
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from kubernetes_api import HOST, Json
from kubernetes_plane import ControlPlane

ATTEMPT_LINE = re.compile(r'"Attempting to schedule pod".* pod="([^"]+)"')
REFUSAL_LINE = re.compile(r'"Unable to schedule pod.* pod="([^"]+)"')
PLUGIN_LINE = re.compile(r'"Plugin scored node for pod".* plugin="(\w+)" node="(\S+)" score=(\d+)')
FINAL_LINE = re.compile(r'"Calculated node\'s final score for pod".* node="(\S+)" score=(\d+)')


@dataclass
class Attempt:
    """One scheduling cycle: the pod as `namespace/name`, and its weighted scores by node and plugin."""

    pod: str
    scores: dict[str, dict[str, int]] = field(default_factory=dict)
    refused: bool = False


def parse_attempts(log: str) -> list[Attempt]:
    attempts: list[Attempt] = []
    for line in log.splitlines():
        if match := ATTEMPT_LINE.search(line):
            attempts.append(Attempt(match[1]))
        elif match := REFUSAL_LINE.search(line):
            attempts[-1].refused |= attempts[-1].pod == match[1]
        elif (match := PLUGIN_LINE.search(line)) and int(match[3]):
            attempts[-1].scores.setdefault(match[2], {})[match[1]] = int(match[3])
        elif match := FINAL_LINE.search(line):
            attempts[-1].scores.setdefault(match[1], {})["final"] = int(match[2])
    return attempts


def scheduler_config(policy: str | Json) -> Json:
    """The policy's `configuration`, or else one with its `strategy`."""
    options = policy if isinstance(policy, dict) else {}
    scoring = {"scoringStrategy": {"type": options.get("strategy", "LeastAllocated")}}
    usual = {"profiles": [{"pluginConfig": [{"name": "NodeResourcesFit", "args": scoring}]}]}
    return {
        "apiVersion": "kubescheduler.config.k8s.io/v1",
        "kind": "KubeSchedulerConfiguration",
        **(yaml.safe_load(options["configuration"]) if "configuration" in options else usual),
        "clientConnection": {"kubeconfig": "kubeconfig", "qps": 5000, "burst": 5000},
        "leaderElection": {"leaderElect": False},
    }


def scheduler_version() -> str:
    output = subprocess.check_output(["kube-scheduler", "--version"], text=True)
    return "kube-scheduler " + output.split()[-1].removeprefix("v")


class Scheduler:
    """kube-scheduler. When it starts, it sees the cluster whole, and tries the pending pods by priority and name."""

    def __init__(self, plane: ControlPlane, policy: str | Json) -> None:
        self.plane = plane
        self.process = ExitStack()
        self.log: Path | None = None
        (plane.folder / "scheduler.json").write_text(json.dumps(scheduler_config(policy)))

    def is_running(self) -> bool:
        return self.log is not None

    def start(self) -> None:
        command = ["kube-scheduler", "--config=scheduler.json", f"--bind-address={HOST}", "--secure-port=0"]
        self.log = self.process.enter_context(self.plane.running([*command, "--vmodule=schedule_one=10"]))

    def stop(self) -> None:
        self.process.close()
        self.log = None

    def hopefuls(self) -> set[str]:
        """The pods whose last attempt was not refused. One may still read as unschedulable while its volumes bind."""
        return {pod for pod, attempt in {each.pod: each for each in self.attempts()}.items() if not attempt.refused}

    def attempts(self) -> list[Attempt]:
        """Every attempt since it last started."""
        return parse_attempts(self.log.read_text()) if self.log else []
