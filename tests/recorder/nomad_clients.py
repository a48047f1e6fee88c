"""Acts as the clients of a real Nomad server, and waits until the server is at rest."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass

from nomad_server import Json, Server, go_time
from nomad_volumes import claim, group_in_full, release

POLL_SECONDS = 0.15
# How long nothing must change before the cluster counts as at rest. Nomad's deployment watcher
# and its drainer each gather changes for a little over a second before they act.
QUIET_IDLE, QUIET_WAITING, QUIET_OVERDUE = 0.5, 2.5, 8.0
LONGER_THAN_ANY_RESCHEDULE_DELAY = 2 * 3600

# What a client knows of a running allocation's health: good, bad, or (None) nothing yet.
Health = Callable[[Json], bool | None]


@dataclass
class Stop:
    """The raft indexes at which an allocation was told to stop, and at which it had."""

    asked: int
    done: int


def is_running(alloc: Json) -> bool:
    return alloc["DesiredStatus"] == "run" and alloc["ClientStatus"] in ("pending", "running")


def is_unknown(alloc: Json) -> bool:
    return bool(alloc["DesiredStatus"] == "run" and alloc["ClientStatus"] == "unknown")


def reported_health(alloc: Json) -> bool | None:
    health: bool | None = (alloc.get("DeploymentStatus") or {}).get("Healthy")
    return health


def status_update(alloc: Json, status: str) -> Json:
    return {"ID": alloc["ID"], "NodeID": alloc["NodeID"], "ClientStatus": status}


def report_crash(server: Server, alloc: Json) -> None:
    """The crash is dated so long ago that Nomad waits out no reschedule delay."""
    long_ago = go_time(time.time() - LONGER_THAN_ANY_RESCHEDULE_DELAY)
    tasks = {"task": {"State": "dead", "Failed": True, "FinishedAt": long_ago}}
    update = status_update(alloc, "failed") | {"TaskStates": tasks}
    if reported_health(alloc) is None:  # a client never takes back a verdict that it has given
        update["DeploymentStatus"] = {"Healthy": False, "Timestamp": go_time(time.time())}
    release(server, alloc)
    server.report([update])


def status_when_silent(server: Server, node: Json) -> str:
    """What the server makes of a node that misses its heartbeats: that depends on whether any `lost_after` applies."""
    wanted = [each for each in server.get(f"node/{node['ID']}/allocations") if each["DesiredStatus"] == "run"]
    may_come_back = any((group_in_full(server, alloc)["Disconnect"] or {}).get("LostAfter") for alloc in wanted)
    return "disconnected" if may_come_back else "down"


def reconnect(server: Server, node: Json) -> None:
    """A heartbeat, word of the allocations that ran on meanwhile, and another heartbeat."""
    server.set_node_status(node, "ready")
    allocs = server.get(f"node/{node['ID']}/allocations")
    if updates := [status_update(alloc, "running") for alloc in allocs if alloc["ClientStatus"] == "unknown"]:
        server.report(updates)
        server.set_node_status(node, "ready")


def waits_for_timer(evaluation: Json) -> bool:
    """Whether a pending evaluation is for `lost_after` or `stop_on_client_after`, which pass only in a wait."""
    is_delayed = not evaluation.get("WaitUntil", "0001").startswith("0001")
    return is_delayed and evaluation["TriggeredBy"] != "alloc-reschedule"


def next_update(alloc: Json, health: Health) -> Json | None:
    """What a well-behaved client would report next about an allocation."""
    if alloc["ClientStatus"] not in ("pending", "running"):
        return None
    if alloc["DesiredStatus"] != "run":
        return status_update(alloc, "complete")
    if reported_health(alloc) is None and (healthy := health(alloc)) is not None:
        verdict = {"Healthy": healthy, "Timestamp": go_time(time.time())}
        return status_update(alloc, "running") | {"DeploymentStatus": verdict}
    return status_update(alloc, "running") if alloc["ClientStatus"] == "pending" else None


def queued(server: Server) -> dict[tuple[str, str], int]:
    """How many placements wait for room, by job and group."""
    return {
        (job["ID"], group): summary["Queued"]
        for job in server.get("jobs")
        for group, summary in job["JobSummary"]["Summary"].items()
        if summary["Queued"] > 0 and not job["Stop"]
    }


def raft_index(server: Server) -> int:
    return int(server.get("agent/self")["stats"]["raft"]["last_log_index"])


def quiet_needed(server: Server, allocs: list[Json]) -> float:
    """The wait is longest where the server is sure to act again, in case the machine is busy."""
    running = [alloc for alloc in allocs if is_running(alloc)]
    stuck = {job for job, _ in queued(server)} | {alloc["JobID"] for alloc in running if not reported_health(alloc)}
    deployments = [each for each in server.get("deployments") if each["Status"] == "running"]
    moving = [each for each in deployments if "promotion" not in each["StatusDescription"]]
    draining = {node["ID"] for node in server.get("nodes") if node["Drain"]}
    staying = [each for each in running if each["JobType"] in ("batch", "sysbatch") or each["JobID"] in stuck]
    if any(each["JobID"] not in stuck for each in moving) or draining - {alloc["NodeID"] for alloc in staying}:
        return QUIET_OVERDUE
    return QUIET_WAITING if deployments or draining else QUIET_IDLE


def answer(server: Server, allocs: list[Json], health: Health) -> dict[str, Stop]:
    """Report all that is due from the nodes that are up. Returns the stops among it, by allocation."""
    heard = [alloc for alloc in allocs if server.nodes[alloc["NodeID"]]["Status"] == "ready"]
    due = [(alloc, update) for alloc in heard if (update := next_update(alloc, health))]
    for alloc, _ in sorted(due, key=lambda pair: is_running(pair[0])):  # releases go first
        (claim if is_running(alloc) else release)(server, alloc)
    if due:
        server.report([update for _, update in due])
    now = raft_index(server)
    return {alloc["ID"]: Stop(alloc["ModifyIndex"], now) for alloc, _ in due if not is_running(alloc)}


def settle(server: Server, health: Health = lambda _: True) -> dict[str, Stop]:
    """Answer the scheduler in waves until it is at rest. Returns the stops seen, by allocation."""
    stops: dict[str, Stop] = {}
    index, changed_at, patience = 0, 0.0, None
    while patience is None or time.monotonic() - changed_at < patience or index != raft_index(server):
        time.sleep(POLL_SECONDS)
        if index != (latest := raft_index(server)):
            index, changed_at, patience = latest, time.monotonic(), None
        elif patience is None and all(map(waits_for_timer, server.get("evaluations?status=pending"))):
            allocs = server.get("allocations?task_states=false")
            stops |= answer(server, allocs, health)
            patience = quiet_needed(server, allocs)
    return stops
