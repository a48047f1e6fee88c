"""What one step did on a real Nomad server."""

from __future__ import annotations

from dataclasses import dataclass

from nomad_clients import Stop, is_running, is_unknown, queued, raft_index
from nomad_player import Player
from nomad_server import Json, Server
from nomad_volumes import name_index

Group = tuple[str, str]  # job and group

# Parts of the reasons that Nomad gives for a stop.
UPDATED, RESCHEDULED, LOST, MIGRATED = "being updated", "was rescheduled", "is lost", "being migrated"
SURPLUS = "not needed"


def group_of(alloc: Json) -> Group:
    return alloc["JobID"], alloc["TaskGroup"]


def is_system(alloc: Json) -> bool:
    return alloc["Job"]["Type"] in ("system", "sysbatch")


@dataclass
class Change:
    """What one step did. Allocations are Nomad's full records."""

    step: Json
    first_index: int
    before: dict[str, Json]  # only the items of the list, not the full records
    allocs: dict[str, Json]
    placed: list[Json]
    stopped: list[Json]
    stops: dict[str, Stop]
    pending_before: dict[Group, int]
    pending: dict[Group, int]
    missed_deadlines: int

    def replaces(self, alloc: Json, reason: str) -> bool:
        previous = self.allocs.get(alloc.get("PreviousAllocation", ""))
        return previous is not None and reason in previous.get("DesiredDescription", "")

    def replaces_unknown(self, alloc: Json) -> bool:
        previous = self.allocs.get(alloc.get("PreviousAllocation", ""))
        return previous is not None and is_unknown(previous)

    def stopped_for(self, reason: str) -> list[Json]:
        return [alloc for alloc in self.stopped if reason in alloc.get("DesiredDescription", "")]

    def stop_index(self, alloc: Json) -> int:
        stop = self.stops.get(alloc["ID"])
        return stop.asked if stop else int(alloc["ModifyIndex"])


def missed_deadlines(server: Server) -> int:
    return sum("progress deadline" in each["StatusDescription"] for each in server.get("deployments"))


def play(player: Player, step: Json) -> Change:
    server = player.server
    first_index, pending_before = raft_index(server), queued(server)
    missed_before = missed_deadlines(server)
    before = {alloc["ID"]: alloc for alloc in server.get("allocations")}
    player.play(step)
    player.settle()
    allocs = {stub["ID"]: server.get(f"allocation/{stub['ID']}") for stub in server.get("allocations")}
    placed = [alloc for key, alloc in allocs.items() if key not in before]
    stopped = [allocs[key] for key, was in before.items() if is_running(was) and not is_running(allocs[key])]
    missed = missed_deadlines(server) - missed_before
    change = Change(
        step, first_index, before, allocs, placed, stopped, player.stops, pending_before, queued(server), missed
    )
    placed.sort(key=lambda alloc: placement_order(player, change, alloc))
    return change


def placement_order(player: Player, change: Change, alloc: Json) -> tuple[int, ...]:
    if is_system(alloc):
        return (0, list(player.nodes).index(alloc["NodeName"]))
    # Within a plan: updates, canaries, crashed, lost, new, migrating.
    is_canary = (alloc.get("DeploymentStatus") or {}).get("Canary", False)
    kinds = [
        change.replaces(alloc, UPDATED),
        is_canary,
        change.replaces(alloc, RESCHEDULED) or change.replaces_unknown(alloc),
        change.replaces(alloc, LOST),
    ]
    kinds += [not change.replaces(alloc, MIGRATED), True]
    return (alloc["CreateIndex"], kinds.index(True), name_index(alloc))
