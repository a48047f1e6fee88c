#!/usr/bin/env python3
"""Check that Nomad's export command, as the docs have it, gives an import that is the real server's cluster.

    check_export_nomad.py PLACEGROUND SEED...

Each seed's random scenario is played on a server of its own, which also gets a job in another namespace, a CSI volume,
an unknown allocation, and secrets.
"""

from __future__ import annotations

import argparse
import os
import sys
from contextlib import suppress
from pathlib import Path

import yaml

from export_check import SECRET, State, import_cluster, matches
from nomad_change import play
from nomad_clients import is_running
from nomad_jobspec import block, jobspec
from nomad_player import Player, configure
from nomad_scenarios import random_scenario
from nomad_server import FIRST_PORT, HOST, Json, NomadError, Server, fake_node, nomad_binary, running_server
from nomad_volumes import register_volume
from record_nomad import name_nodes

COMPLAINTS = (
    "are unknown",
    "is unknown",
    "has no CSI",
    "cannot be read",
    "Rebuilt",
    "does not say why",
    "skipped",
    "placed afresh",
)


def add_oddities(server: Server) -> None:
    """Add what no random scenario has. The job is in a node pool of its own, and only one of it fits there."""
    node: Json = {"name": "apart", "cpu": 1000, "memory": 1000, "pool": "apart"}
    server.register_node(fake_node(node | {"csi": ["nfs:3"], "slots": 5, "labels": {"psk": SECRET, "site": "far"}}))
    server.put("namespace/team", {"Name": "team"})
    text = jobspec("other", 2, 600, 100, block("meta", token=SECRET), namespace="team", node_pool="apart")
    server.put("jobs?namespace=team", {"Job": server.parse(text)})
    secrets = {field: {"key": SECRET} for field in ("Secrets", "Parameters", "Context")}
    register_volume(
        server, {"id": "spare[0]", "plugin": "nfs", "namespace": "team", "topology": {"site": "far"}}, secrets
    )


def silence_a_node(player: Player) -> None:
    """Leave an allocation unknown, and unreplaced, on a node that is in a pool of its own."""
    player.register([{"name": "silent", "cpu": 1000, "memory": 1000, "pool": "silent"}])
    text = jobspec("till", 1, 100, 100, block("disconnect", lost_after="1h", replace=False), node_pool="silent")
    play(player, {"submit": {"nomad": text}})
    play(player, {"fail": ["silent"]})


def has_oddities(text: str, server: Server) -> bool:
    """Whether the import has the server's volumes, and what `add_oddities` and `silence_a_node` have left."""
    scenario = yaml.safe_load(text)
    real = {(each["Namespace"], each["ID"], each["PluginID"]) for each in server.get("volumes?type=csi&namespace=*")}
    apart = next(node for node in scenario["nodes"] if node["name"] == "apart")
    allocations = [each for job in scenario["start"] for each in job["running"]]
    found = {
        "volumes": {(each["namespace"], each["id"], each["plugin"]) for each in scenario["volumes"]} == real,
        "plugin and slots": (apart["csi"], apart["slots"]) == (["nfs:3"], 5),
        "unknown allocation": any(each["node"] == "silent" and "stranded" in each for each in allocations),
    }
    for part in (part for part, is_there in found.items() if not is_there):
        print(f"  the import lacks the {part}")
    return all(found.values())


def node_status(node: Json) -> str:
    if node["Status"] != "ready":
        return "down"
    return "up" if node["SchedulingEligibility"] == "eligible" else "cordoned"


def real_state(server: Server) -> State:
    state = State({node["Name"]: node_status(node) for node in server.get("nodes")})
    for alloc in filter(is_running, server.get("allocations?namespace=*")):
        state.running[alloc["JobID"], alloc["NodeName"]] += 1
    for job in server.get("jobs?namespace=*"):
        queued = sum(group["Queued"] for group in job["JobSummary"]["Summary"].values())
        if queued > 0 and not job["Stop"]:
            state.pending[job["ID"]] = queued
    return state


def check(placeground: Path, seed: int, port: int) -> bool:
    scenario = random_scenario(seed)
    with running_server(port) as server:
        configure(server, scenario["policy"])
        player = Player(server)
        player.register(scenario["nodes"])
        # A step that Nomad refuses leaves a cluster that is as good to export as any other.
        with suppress(NomadError):
            for wanted in scenario["steps"]:
                if step := name_nodes(server, wanted):
                    play(player, step)
        add_oddities(server)
        player.settle()
        silence_a_node(player)
        path = f"{Path(nomad_binary()).parent}{os.pathsep}{os.environ['PATH']}"
        text, imported = import_cluster(placeground, "Nomad", {"NOMAD_ADDR": f"http://{HOST}:{port}", "PATH": path})
        return matches(f"random-{seed}", real_state(server), text, imported, COMPLAINTS) and has_oddities(text, server)


def main() -> int:
    parser = argparse.ArgumentParser(description="Check Nomad's export command against a real server.")
    parser.add_argument("--port", type=int, default=FIRST_PORT, help="the first of the server's three ports")
    parser.add_argument("placeground", type=Path)
    parser.add_argument("seeds", type=int, nargs="+")
    arguments = parser.parse_args()
    results = [check(arguments.placeground, seed, arguments.port) for seed in arguments.seeds]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
