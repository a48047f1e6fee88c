"""Finds what Nomad left to chance or timing in a step, which a recording must not hold."""

from __future__ import annotations

from collections import Counter

from nomad_change import LOST, MIGRATED, SURPLUS, UPDATED, Change, group_of, is_system
from nomad_clients import is_running, is_unknown
from nomad_player import Player, action_of
from nomad_server import Json, Server


def attribute(node: Json, target: str) -> str | None:
    values = {"node.datacenter": node["Datacenter"], "node.class": node["NodeClass"]}
    values |= {"node.unique.name": node["Name"], "node.unique.id": node["ID"], "node.pool": node["NodePool"]}
    values |= {f"meta.{key}": value for key, value in node["Meta"].items()}
    values |= {f"attr.{key}": value for key, value in node["Attributes"].items()}
    return values.get(target.removeprefix("${").removesuffix("}"))


def even_spreads(alloc: Json) -> list[str]:
    job = alloc["Job"]
    group = next(each for each in job["TaskGroups"] if each["Name"] == alloc["TaskGroup"])
    spreads = (job["Spreads"] or []) + (group["Spreads"] or [])
    return [spread["Attribute"] for spread in spreads if not spread["SpreadTarget"]]


def empties_a_spread_value(player: Player, change: Change, alloc: Json, target: str) -> bool:
    """Even spread's minimum depends on map order once a plan brings a value's count to zero."""
    plan = alloc["CreateIndex"]
    stop_indexes = {each["ID"]: change.stop_index(each) for each in change.stopped}
    left: Counter[str | None] = Counter()
    touched = set()
    for peer in change.allocs.values():
        if group_of(peer) != group_of(alloc) or peer["CreateIndex"] >= plan:
            continue
        value = attribute(player.nodes[peer["NodeName"]], target)
        if stop_indexes.get(peer["ID"]) == plan:
            touched.add(value)
            left[value] -= peer["ClientStatus"] == "failed"  # subtracted, though never counted
        elif is_running(peer) or stop_indexes.get(peer["ID"], 0) > plan:
            left[value] += 1
    return any(left[value] <= 0 for value in touched - {None})


def scores_are_chance(player: Player, change: Change, alloc: Json) -> bool:
    if is_system(alloc):  # several for one node are placed in no fixed order
        return sum(is_system(each) and each["NodeID"] == alloc["NodeID"] for each in change.placed) > 1
    lost = [each for each in change.stopped_for(LOST) if group_of(each) == group_of(alloc)]
    moved = change.stopped_for(MIGRATED)
    for_unknown = [
        each for each in change.placed if change.replaces_unknown(each) and group_of(each) == group_of(alloc)
    ]
    return (
        len(lost) > 1
        or len(for_unknown) > 1
        or (len(moved) > 1 and any(each.get("RescheduleTracker") for each in moved))
        or any(empties_a_spread_value(player, change, alloc, target) for target in even_spreads(alloc))
    )


def groups_race(change: Change) -> bool:
    """Nomad takes jobs, and a job's groups, in no fixed order. Only a preemptor surely goes first."""
    if not change.placed:
        return False
    makes_room = change.stopped or action_of(change.step) in ("add", "recover")
    placing = {group_of(alloc) for alloc in change.placed}
    wanting = placing | (change.pending.keys() | change.pending_before.keys() if makes_room else set())
    preemptors = {group_of(alloc) for alloc in change.placed if alloc.get("PreemptedAllocations")}
    if len(preemptors) == 1 and not change.pending_before:
        return placing != preemptors and (any(map(is_system, change.placed)) or len(wanting - preemptors) > 1)
    return len(wanting) > 1


def fails_then_succeeds(server: Server, change: Change) -> bool:
    last_plan = max((alloc["CreateIndex"] for alloc in change.placed if not is_system(alloc)), default=0)
    return any(
        each.get("FailedTGAllocs") and change.first_index < each["CreateIndex"] <= each["ModifyIndex"] < last_plan
        for stub in server.get("evaluations?status=complete")
        for each in [server.get(f"evaluation/{stub['ID']}")]
    )


def shuffled_jobs(change: Change) -> set[str]:
    """Jobs for which chance has now decided which allocation index is on which node."""
    moved = Counter(alloc["JobID"] for alloc in change.stopped_for(MIGRATED))
    lost = Counter(alloc["JobID"] for alloc in change.stopped_for(LOST))
    short = {job for job, _ in change.pending}
    evicted = {alloc["JobID"] for alloc in change.stopped if alloc["DesiredStatus"] == "evict"}
    return evicted | {job for job in moved if moved[job] > 1} | {job for job in lost if lost[job] > 1 and job in short}


def chance_in_drain(change: Change) -> str | None:
    moved = [alloc for alloc in change.stopped_for(MIGRATED) if not is_system(alloc)]
    nodes = {alloc["NodeID"] for alloc in moved}
    groups = set(map(group_of, moved))
    left = [each for each in change.allocs.values() if is_running(each) and each["NodeID"] in nodes]
    left = [each for each in left if each not in change.placed]
    versions = {(group_of(each), each["Job"]["Version"]) for each in moved + left if group_of(each) in groups}
    if len(nodes) > 1:
        return "several nodes drain in no fixed order"
    return "several versions drain in no fixed order" if len(versions) > len(groups) else None


def ends_one_of_several(change: Change) -> bool:
    """A crash or an eviction names only a job and a node."""
    what = change.step[action_of(change.step)]
    stayed = [alloc for alloc in change.allocs.values() if is_running(alloc) and alloc not in change.placed]
    return sum((each["JobID"], each["NodeName"]) == (what["job"], what["node"]) for each in stayed + change.stopped) > 1


def shrinks_by_chance(change: Change) -> bool:
    """Nomad cannot stop a crashed allocation whose index is surplus, so it stops any other in its place."""
    crashed = [each for each in change.allocs.values() if each["ClientStatus"] == "failed" and not is_system(each)]
    short = {
        group_of(each)
        for each in crashed
        if each["DesiredStatus"] == "run" or change.stop_index(each) > change.first_index
    }
    return action_of(change.step) in ("scale", "promote", "wait") and any(
        group_of(alloc) in short for alloc in change.stopped_for(SURPLUS)
    )


def chooses_among_twins(change: Change) -> bool:
    """An unknown allocation and its replacement have one name, and Nomad takes them in no fixed order."""
    replaced = [each for each in change.before.values() if is_unknown(each) and each.get("NextAllocation")]
    stopped = change.stopped_for(UPDATED) + change.stopped_for(SURPLUS)
    names = {each["Name"] for each in stopped}
    if action_of(change.step) == "recover":  # that goes by `reconcile`, unless the replacement has stopped since
        replaced = [each for each in replaced if change.before[each["NextAllocation"]]["DesiredStatus"] != "run"]
        return bool(replaced)
    return bool(replaced and change.stopped_for(UPDATED)) or any(each["Name"] in names for each in replaced)


def chance_in_system_update(player: Player, change: Change) -> str | None:
    """Nomad updates a system job's nodes in no fixed order. Only by luck is that the scenario's order."""
    position = list(player.nodes).index
    eligible = {node["ID"] for node in player.server.get("nodes") if node["SchedulingEligibility"] == "eligible"}
    running = [alloc for alloc in change.allocs.values() if is_running(alloc) and alloc["NodeID"] in eligible]
    for old in filter(is_system, change.stopped_for(UPDATED)):
        left = [
            each for each in running if (each["JobID"], each["Job"]["Version"]) == (old["JobID"], old["Job"]["Version"])
        ]
        if any(position(each["NodeName"]) < position(old["NodeName"]) for each in left):
            return "a system job is updated on some nodes ahead of earlier ones"
        several = any(group["Count"] > 1 for group in old["Job"]["TaskGroups"])
        if several and group_of(old) in change.pending:
            return "any of a node's several allocations could be the one that fits"
    placed = [alloc for alloc in change.placed if is_system(alloc)]
    if len({alloc["CreateIndex"] for alloc in placed}) > 1 and not all(change.replaces(it, UPDATED) for it in placed):
        return "a system job fills a gap between the waves of an update"
    return None


def chance_in(player: Player, change: Change, shuffled: set[str]) -> str | None:
    """Why a step's outcome is not settled by its pins, if it is not."""
    action = action_of(change.step)
    stopping = change.stopped if action in ("submit", "deploy", "promote", "scale") else change.stopped_for(UPDATED)
    if change.missed_deadlines and action != "wait":
        return "a deadline passes outside a wait"
    if groups_race(change):
        return "several groups compete"
    if fails_then_succeeds(player.server, change):
        return "a placement fails, then succeeds when tried again"
    if shuffled & {alloc["JobID"] for alloc in stopping if alloc["DesiredStatus"] == "stop" and not is_system(alloc)}:
        return "it stops allocations by an index that chance gave them"
    if chooses_among_twins(change):
        return "it stops either an unknown allocation or its replacement"
    if shrinks_by_chance(change):
        return "it shrinks a group that has a crashed allocation"
    if action == "deploy" and any(job == change.step["deploy"]["job"] for job, _ in change.pending_before):
        return "it updates a job that is not fully placed"
    if action in ("crash", "evict") and ends_one_of_several(change):
        return "any of several allocations could end"
    return chance_in_drain(change) or chance_in_system_update(player, change)
