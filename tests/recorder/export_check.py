"""Runs an export command as docs/import.md has it, and compares the import of its output with a server's state."""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import yaml

DOCS = Path(__file__).resolve().parents[2] / "docs" / "import.md"
SECRET = "hunter2"  # planted in the clusters, and never to be seen in an import


@dataclass
class State:
    """What a cluster holds."""

    nodes: dict[str, str] = field(default_factory=dict)  # the status of each: up, cordoned or down
    running: Counter[tuple[str, str]] = field(default_factory=Counter)  # by job and node
    pending: Counter[str] = field(default_factory=Counter)  # by job


def documented_command(heading: str) -> str:
    """The first block of shell under that heading."""
    section = DOCS.read_text().split(f"\n## {heading}\n")[1]
    return section.split("```sh\n")[1].split("```")[0]


def output_of(command: list[str], folder: str, variables: dict[str, str]) -> str:
    """Run a command that sees none of the user's settings, and so can reach no cluster but the one it is given."""
    environment = {"PATH": os.environ["PATH"], "HOME": folder} | variables
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(f"{' '.join(command)} failed:\n{done.stderr}")
    return done.stdout


def import_cluster(placeground: Path, heading: str, variables: dict[str, str]) -> tuple[str, State]:
    """Export and import the cluster that `variables` lead to. Return the scenario, and the state that it starts in."""
    program = str(placeground.resolve())
    with tempfile.TemporaryDirectory() as folder:
        output_of(["sh", "-ec", documented_command(heading)], folder, variables)
        text = output_of([program, "import", "cluster.json"], folder, {})
        Path(folder, "cluster.yaml").write_text(text)
        start = json.loads(output_of([program, "run", "cluster.yaml", "--format", "json"], folder, {}))["start"]
    state = State({node["name"]: node.get("status", "up") for node in yaml.safe_load(text)["nodes"]})
    for row in start["running"]:
        state.running[row["job"], row["node"]] += row["count"]
    for row in start["pending"]:
        state.pending[row["job"]] += row["count"]
    return text, state


def matches(name: str, real: State, text: str, imported: State, complaints: tuple[str, ...]) -> bool:
    """Print how an import differs from the cluster. `complaints` are words that a whole export gives no cause for."""
    comments = " ".join(line.lstrip("# -") for line in text.splitlines() if line.startswith("#"))
    faults = [f"the import says: {words}" for words in complaints if words in comments]
    if SECRET in text:
        faults.append("the import holds a secret")
    for part, there in vars(real).items():
        here = vars(imported)[part]
        differing = sorted(key for key in there.keys() | here.keys() if there.get(key) != here.get(key))
        faults += [f"{part} {key}: {there.get(key)} on the server, {here.get(key)} in the import" for key in differing]
    extent = f"{len(real.nodes)} nodes, {real.running.total()} running, {real.pending.total()} pending"
    print(f"export of {name}: {'differs' if faults else 'matches'} ({extent})", *faults, sep="\n  ", flush=True)
    return not faults
