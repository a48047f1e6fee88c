"""A throwaway Kubernetes control plane on the loopback interface: etcd, the API server and the controllers."""

from __future__ import annotations

import json
import os
import secrets
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from kubernetes_api import HOST, PATIENCE, Api, ApiError, wait_for

CONTROLLERS = (
    "deployment,replicaset,replicationcontroller,statefulset,daemonset,job,garbagecollector,disruption,"
    "persistentvolume-binder,pvc-protection,pv-protection,ephemeral-volume,resourcequota,horizontalpodautoscaling,"
    "nodelifecycle,taint-eviction-controller"
)
NODE_MONITOR_SECONDS = 0.3
STAT_BYTES = 64  # enough of a thread's line in /proc to hold its state
SELDOM_COLLECT = {"GOGC": "400"}  # the programs are short-lived, and time is dearer than memory
REST_SAMPLES, SAMPLE_SECONDS = 3, 0.012  # together they outlast a controller's first retries after a conflict


def free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        listeners = [stack.enter_context(socket.create_server((HOST, 0))) for _ in range(count)]
        return [listener.getsockname()[1] for listener in listeners]


def etcd_command(port: int, peer_port: int) -> list[str]:
    client = f"http://{HOST}:{port}"
    peer = f"http://{HOST}:{peer_port}"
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


def api_server_command(port: int, etcd_port: int) -> list[str]:
    return [
        "kube-apiserver",
        f"--etcd-servers=http://{HOST}:{etcd_port}",
        f"--bind-address={HOST}",
        f"--advertise-address={HOST}",
        f"--secure-port={port}",
        "--endpoint-reconciler-type=none",
        "--tls-cert-file=server.crt",
        "--tls-private-key-file=server.key",
        "--token-auth-file=tokens.csv",
        "--anonymous-auth=false",
        f"--service-account-issuer=https://{HOST}:{port}",
        "--service-account-key-file=server.key",
        "--service-account-signing-key-file=server.key",
        "--service-cluster-ip-range=10.0.0.0/24",
        "--disable-admission-plugins=ServiceAccount,TaintNodesByCondition",
        "--profiling=false",
        "--enable-priority-and-fairness=false",
        "--watch-cache=false",  # a read from the cache may sleep until the cache is known to be fresh
    ]


def controller_manager_command() -> list[str]:
    return [
        "kube-controller-manager",
        "--kubeconfig=kubeconfig",
        f"--controllers={CONTROLLERS}",
        "--leader-elect=false",
        f"--bind-address={HOST}",
        "--secure-port=0",
        "--kube-api-qps=5000",
        "--kube-api-burst=5000",
        f"--node-monitor-period={NODE_MONITOR_SECONDS}s",
        "--node-eviction-rate=100",
        "--horizontal-pod-autoscaler-sync-period=1s",
        # The recorder says when a node is silent, and when claims and quotas are looked at again.
        "--node-monitor-grace-period=24h",
        "--pvclaimbinder-sync-period=24h",
        "--resource-quota-sync-period=24h",
    ]


def write_credentials(folder: Path, port: int) -> str:
    """Write a throwaway certificate, token and kubeconfig, and return the token."""
    request = "openssl req -x509 -newkey rsa:2048 -nodes -keyout server.key -out server.crt"
    subject = ["-subj", "/CN=recorder", "-addext", f"subjectAltName=IP:{HOST}"]
    subprocess.run([*request.split(), *subject], cwd=folder, check=True, capture_output=True)
    token = secrets.token_hex(16)
    (folder / "tokens.csv").write_text(f"{token},recorder,recorder,system:masters\n")
    cluster = {"server": f"https://{HOST}:{port}", "certificate-authority": "server.crt"}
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


def is_asleep(process: subprocess.Popen[bytes]) -> bool:
    """Say whether no thread of the process is running or waiting for a core. This needs Linux's /proc."""
    threads = f"/proc/{process.pid}/task"
    for thread in os.listdir(threads):  # this is the recorder's hottest loop, and pathlib would double its cost
        with suppress(FileNotFoundError, ProcessLookupError), open(f"{threads}/{thread}/stat", "rb", 0) as stat:
            if not stat.read(STAT_BYTES).rpartition(b") ")[2].startswith(b"S"):
                return False
    return True


class ControlPlane:
    """The programs of one cluster, with their files in one folder. `control_plane` starts one."""

    def __init__(self, folder: Path, port: int) -> None:
        token = write_credentials(folder, port)
        self.folder = folder
        self.kubeconfig = folder / "kubeconfig"
        self.api = Api(port, folder / "server.crt", token)
        self.processes: list[subprocess.Popen[bytes]] = []

    @contextmanager
    def running(self, command: list[str]) -> Iterator[Path]:
        """Keep a program running, and yield its log file."""
        log = self.folder / f"{command[0]}.log"
        with log.open("w") as stream:
            process = subprocess.Popen(
                command, cwd=self.folder, env=os.environ | SELDOM_COLLECT, stdout=stream, stderr=stream
            )
            self.processes.append(process)
            try:
                yield log
            finally:
                self.processes.remove(process)
                process.kill()
                process.wait()

    def kubectl(self, *words: str, text: str | None = None) -> str:
        """Run kubectl on this cluster, with `text` as its input, and return its output."""
        command = ["kubectl", f"--kubeconfig={self.kubeconfig}", f"--cache-dir={self.folder / 'cache'}", *words]
        done = subprocess.run(
            command, input=text, env=os.environ | SELDOM_COLLECT, capture_output=True, text=True, check=False
        )
        if done.returncode:
            raise ApiError(done.stderr)
        return done.stdout

    def await_sleep(self) -> None:
        deadline = time.monotonic() + PATIENCE
        asleep = 0
        while asleep < REST_SAMPLES:
            if time.monotonic() > deadline or any(process.poll() is not None for process in self.processes):
                raise TimeoutError("a program of the control plane has ended, or never sleeps")
            time.sleep(SAMPLE_SECONDS)
            asleep = asleep + 1 if all(map(is_asleep, self.processes)) else 0

    def await_rest(self) -> str:
        """Wait until every program sleeps and writes nothing, and return the store's revision.

        A program that a busy machine keeps waiting is not asleep, so this does not depend on the machine's speed.
        """
        self.await_sleep()
        revision = self.api.revision()
        self.await_sleep()
        return revision if self.api.revision() == revision else self.await_rest()

    def await_controllers(self) -> None:
        """Wait until the garbage collector, which is the last controller to start, removes an orphan."""
        path = "/api/v1/namespaces/default/configmaps"
        owner = {"apiVersion": "v1", "kind": "ConfigMap", "name": "gone", "uid": "gone"}
        self.api.call("POST", path, {"metadata": {"name": "orphan", "ownerReferences": [owner]}})
        wait_for("the controllers", lambda: not self.api.call("GET", f"{path}/orphan"))
        self.await_rest()


@contextmanager
def control_plane() -> Iterator[ControlPlane]:
    """Run everything but the scheduler, on free ports, so that several can run at once."""
    port, etcd_port, peer_port = free_ports(3)
    with ExitStack() as stack:
        plane = ControlPlane(Path(stack.enter_context(tempfile.TemporaryDirectory())), port)
        stack.enter_context(plane.running(etcd_command(etcd_port, peer_port)))
        stack.enter_context(plane.running(api_server_command(port, etcd_port)))
        wait_for("the API server", plane.api.is_up)
        stack.enter_context(plane.running(controller_manager_command()))
        plane.await_controllers()
        yield plane
