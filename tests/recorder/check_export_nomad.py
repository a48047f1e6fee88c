#!/usr/bin/env python3
"""Check that Nomad's export command, as the docs have it, gives an import that is the real server's cluster.

    check_export_nomad.py PLACEGROUND SEED...

Each seed's random scenario is played on a server of its own, which also gets a job in another namespace, and secrets.
"""

from __future__ import annotations

import argparse
import os
import sys
from contextlib import suppress
from pathlib import Path

from export_check import SECRET, State, import_cluster, matches
from nomad_change import play
from nomad_clients import is_running
from nomad_jobspec import block, jobspec
from nomad_player import Player, configure
from nomad_scenarios import random_scenario
from nomad_server import FIRST_PORT, HOST, Json, NomadError, Server, fake_node, nomad_binary, running_server
from record_nomad import name_nodes

COMPLAINTS = ("unknown", "cannot be read", "Rebuilt", "does not say why", "skipped", "placed afresh")


def add_oddities(server: Server) -> None:
    """Add what no random scenario has. The job is in a node pool of its own, and only one of it fits there."""
    node = {"name": "apart", "cpu": 1000, "memory": 1000, "pool": "apart", "labels": {"psk": SECRET}}
    server.register_node(fake_node(node))
    server.put("namespace/team", {"Name": "team"})
    text = jobspec("other", 2, 600, 100, block("meta", token=SECRET), namespace="team", node_pool="apart")
    server.put("jobs?namespace=team", {"Job": server.parse(text)})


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
        path = f"{Path(nomad_binary()).parent}{os.pathsep}{os.environ['PATH']}"
        text, imported = import_cluster(placeground, "Nomad", {"NOMAD_ADDR": f"http://{HOST}:{port}", "PATH": path})
        return matches(f"random-{seed}", real_state(server), text, imported, COMPLAINTS)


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
