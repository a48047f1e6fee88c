"""A throwaway Kubernetes control plane on the loopback interface, and the scheduler's log."""

from __future__ import annotations

import http.client
import json
import re
import secrets
import ssl
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

Json = dict[str, Any]

HOST = "127.0.0.1"
ETCD_PORT, ETCD_PEER_PORT, API_PORT = 25000, 25001, 25002
SCORE_LOGGING = ("--vmodule=schedule_one=10", "--secure-port=0")


class ApiError(Exception):
    """The API server refused a request."""


def wait_for(what: str, ready: Callable[[], bool], seconds: float = 90) -> None:
    deadline = time.monotonic() + seconds
    while not ready():
        if time.monotonic() > deadline:
            raise TimeoutError(f"timed out waiting for {what}")
        time.sleep(0.05)


class Api:
    """A minimal client for the API server."""

    def __init__(self, certificate: Path, token: str) -> None:
        context = ssl.create_default_context(cafile=certificate)
        self.connection = http.client.HTTPSConnection(HOST, API_PORT, context=context, timeout=60)
        self.token = token

    def call(self, method: str, path: str, body: Json | None = None) -> Json:
        """Send one request. An object that has already gone reads as empty."""
        kind = "merge-patch+json" if method == "PATCH" else "json"
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": f"application/{kind}"}
        self.connection.request(method, path, json.dumps(body) if body else None, headers)
        response = self.connection.getresponse()
        text = response.read().decode()
        if response.status == 404 and method != "POST":
            return {}
        if response.status >= 400:
            raise ApiError(f"{method} {path}: {text}")
        reply: Json = json.loads(text) if text.startswith("{") else {}
        return reply

    def items(self, path: str) -> list[Json]:
        return list(self.call("GET", path)["items"])

    def is_up(self) -> bool:
        try:
            self.call("GET", "/readyz")
            return bool(self.call("GET", "/api/v1/namespaces/default"))
        except (OSError, ApiError):
            self.connection.close()
            return False


@contextmanager
def running(folder: Path, *command: str) -> Iterator[Path]:
    """Keep a program running, and yield its log file."""
    log = folder / f"{command[0]}.log"
    with log.open("w") as stream:
        process = subprocess.Popen(command, cwd=folder, stdout=stream, stderr=stream)
        try:
            yield log
        finally:
            process.kill()
            process.wait()


def etcd_command() -> list[str]:
    client, peer = f"http://{HOST}:{ETCD_PORT}", f"http://{HOST}:{ETCD_PEER_PORT}"
    return [
        "etcd",
        "--data-dir=etcd",
        "--unsafe-no-fsync",
        f"--listen-client-urls={client}",
        f"--advertise-client-urls={client}",
        f"--listen-peer-urls={peer}",
        f"--initial-advertise-peer-urls={peer}",
        f"--initial-cluster=default={peer}",
    ]


def api_server_command() -> list[str]:
    return [
        "kube-apiserver",
        f"--etcd-servers=http://{HOST}:{ETCD_PORT}",
        f"--bind-address={HOST}",
        f"--advertise-address={HOST}",
        f"--secure-port={API_PORT}",
        "--endpoint-reconciler-type=none",
        "--tls-cert-file=server.crt",
        "--tls-private-key-file=server.key",
        "--token-auth-file=tokens.csv",
        "--anonymous-auth=false",
        f"--service-account-issuer=https://{HOST}:{API_PORT}",
        "--service-account-key-file=server.key",
        "--service-account-signing-key-file=server.key",
        "--service-cluster-ip-range=10.0.0.0/24",
        "--disable-admission-plugins=ServiceAccount,TaintNodesByCondition",
    ]


def controller_manager_command() -> list[str]:
    return [
        "kube-controller-manager",
        "--kubeconfig=kubeconfig",
        "--controllers=deployment,replicaset,garbagecollector,disruption",
        "--leader-elect=false",
        f"--bind-address={HOST}",
        "--secure-port=0",
        "--kube-api-qps=5000",
        "--kube-api-burst=5000",
    ]


def write_credentials(folder: Path) -> str:
    """Write a throwaway certificate, token and kubeconfig, and return the token."""
    request = "openssl req -x509 -newkey rsa:2048 -nodes -keyout server.key -out server.crt"
    subject = ["-subj", "/CN=recorder", "-addext", f"subjectAltName=IP:{HOST}"]
    subprocess.run([*request.split(), *subject], cwd=folder, check=True, capture_output=True)
    token = secrets.token_hex(16)
    (folder / "tokens.csv").write_text(f"{token},recorder,recorder,system:masters\n")
    cluster = {"server": f"https://{HOST}:{API_PORT}", "certificate-authority": "server.crt"}
    config = {
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{"name": "local", "cluster": cluster}],
        "users": [{"name": "local", "user": {"token": token}}],
        "contexts": [{"name": "local", "context": {"cluster": "local", "user": "local"}}],
        "current-context": "local",
    }
    (folder / "kubeconfig").write_text(json.dumps(config))
    return token


@contextmanager
def control_plane(folder: Path) -> Iterator[Api]:
    """Run everything but the scheduler."""
    api_token = write_credentials(folder)
    api = Api(folder / "server.crt", api_token)
    with running(folder, *etcd_command()), running(folder, *api_server_command()):
        wait_for("the API server", api.is_up)
        with running(folder, *controller_manager_command()):
            yield api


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


class Scheduler:
    """kube-scheduler. Stopping it during a change makes it see the whole change at once."""

    def __init__(self, folder: Path, policy: str | Json) -> None:
        self.folder = folder
        self.process = ExitStack()
        self.log: Path | None = None
        (folder / "scheduler.json").write_text(json.dumps(scheduler_config(policy)))

    def start(self) -> None:
        if self.log is None:
            command = ["kube-scheduler", "--config=scheduler.json", f"--bind-address={HOST}"]
            self.log = self.process.enter_context(running(self.folder, *command, *SCORE_LOGGING))

    def stop(self) -> None:
        self.process.close()
        self.log = None

    def attempts(self) -> list[Attempt]:
        return parse_attempts(self.log.read_text()) if self.log else []


# The scheduler's log

ATTEMPT_LINE = re.compile(r'"Attempting to schedule pod".* pod="[^/]+/([^"]+)"')
PLUGIN_LINE = re.compile(r'"Plugin scored node for pod".* plugin="(\w+)" node="(\S+)" score=(\d+)')
FINAL_LINE = re.compile(r'"Calculated node\'s final score for pod".* node="(\S+)" score=(\d+)')


@dataclass
class Attempt:
    """One scheduling cycle: the pod, and its weighted scores by node and plugin."""

    pod: str
    scores: dict[str, dict[str, int]] = field(default_factory=dict)


def parse_attempts(log: str) -> list[Attempt]:
    attempts: list[Attempt] = []
    for line in log.splitlines():
        if match := ATTEMPT_LINE.search(line):
            attempts.append(Attempt(match[1]))
        elif (match := PLUGIN_LINE.search(line)) and int(match[3]):
            attempts[-1].scores.setdefault(match[2], {})[match[1]] = int(match[3])
        elif match := FINAL_LINE.search(line):
            attempts[-1].scores.setdefault(match[1], {})["final"] = int(match[2])
    return attempts
