"""Writes down a step's placements and the state after it, as check.py reads them."""

from __future__ import annotations

from collections import Counter

from nomad_chance import scores_are_chance
from nomad_change import Change
from nomad_clients import is_running
from nomad_player import Player
from nomad_server import Json


def scores(player: Player, change: Change, alloc: Json) -> Json:
    """Scores by node, less the nodes on which something was still shutting down."""
    plan = alloc["CreateIndex"]
    busy = {change.allocs[key]["NodeID"] for key, stop in change.stops.items() if stop.asked < plan <= stop.done}
    table = {}
    for row in alloc["Metrics"]["ScoreMetaData"]:
        if row["NodeID"] not in busy:
            values = {name: round(score, 9) for name, score in sorted(row["Scores"].items()) if score}
            table[player.server.nodes[row["NodeID"]]["Name"]] = values | {"final": round(row["NormScore"], 9)}
    return table


def identify(player: Player, alloc: Json) -> Json:
    version = player.revision(alloc["JobID"], alloc["Job"]["Version"]).version
    return {"job": alloc["JobID"], "group": alloc["TaskGroup"], "version": version, "node": alloc["NodeName"]}


def observe(player: Player, change: Change) -> Json:
    placements = [
        identify(player, alloc)
        | ({} if scores_are_chance(player, change, alloc) else {"scores": scores(player, change, alloc)})
        for alloc in change.placed
    ]
    running = Counter(tuple(identify(player, each).items()) for each in change.allocs.values() if is_running(each))
    return {
        "placements": placements,
        "running": [dict(row, count=count) for row, count in sorted(running.items())],
        "pending": [{"job": job, "group": group, "count": n} for (job, group), n in sorted(change.pending.items())],
    }
