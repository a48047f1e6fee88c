#!/usr/bin/env python3
"""Compare Placeground with recordings of real schedulers.

    check.py BINARY PATH...

Each PATH is a recording, or a folder that is searched for *.json. There are two kinds.

{"source", "scenario", "observed"} is replayed with `run --explain`. For each step:
  placements  must agree in number, order, job, group, version and node. Those that found no
              node are left out on both sides; `pending` accounts for them.
  scores      are compared for the nodes that the recording lists, if any. An absent scorer
              is 0 on either side. "final" is the candidate's final score.
  feasible    if recorded, is the number of nodes that the search reached and the filters passed.
  running, pending  must agree, in any order. So must a pending row's `message`, if it has one.
  evicted     if recorded, must agree with the step's `stops`, counted by job and node.

{"source", "scenario", "runs", "outcomes"} is compared with `sweep`: Fisher's exact test on each
layout, Bonferroni-corrected, so a correct scheduler fails a file at most once in 10,000.

Exit status: 0 if there are recordings and all match, 1 if not, 2 for bad usage.
"""

from __future__ import annotations

import json
import math
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

Json = dict[str, Any]

SCORE_TOLERANCE = 1e-6
SWEEP_RUNS = 20_000
FALSE_ALARM_RATE = 1e-4
TIMEOUT_SECONDS = 300
PLACEMENT_KEYS = ("job", "group", "version", "node")
STATE_KEYS = {"running": PLACEMENT_KEYS, "pending": ("job", "group")}


class Mismatch(Exception):
    """The first difference between the product and a recording."""


def invoke(binary: str, command: str, scenario: Json, *flags: str) -> Json:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "scenario.json")
        file.write_text(json.dumps(scenario), encoding="utf-8")
        argv = [binary, command, str(file), *flags, "--format", "json"]
        try:
            done = subprocess.run(argv, capture_output=True, timeout=TIMEOUT_SECONDS, check=False)
        except (OSError, subprocess.TimeoutExpired) as error:
            raise Mismatch(f"`{command}` did not run: {error}") from error
    if done.returncode != 0:
        cause = " ".join(done.stderr.decode(errors="replace").split())[:300]
        raise Mismatch(f"`{command}` exited with {done.returncode}: {cause}")
    output: Json = json.loads(done.stdout)
    return output


def compare_score(where: str, expected: float, actual: float) -> None:
    if not abs(expected - actual) <= SCORE_TOLERANCE:  # written so that NaN fails
        raise Mismatch(f"{where}: recorded {expected}, got {actual}")


def compare_scores(where: str, expected: Json, candidates: list[Json]) -> None:
    by_node = {candidate["node"]: candidate for candidate in candidates}
    for node, recorded in expected.items():
        if node not in by_node:
            raise Mismatch(f"{where}: {node} was scored in the recording but is not a candidate")
        scores = by_node[node]["scores"]
        for name in sorted((recorded.keys() | scores.keys()) - {"final"}):
            compare_score(f"{where}, {name} on {node}", recorded.get(name, 0), scores.get(name, 0))
        if "final" in recorded:
            compare_score(f"{where}, final on {node}", recorded["final"], by_node[node]["final"])


def landed(step: Json) -> list[Json]:
    return [placement for placement in step["placements"] if placement["node"] is not None]


def describe(placement: Json) -> str:
    return "{job}/{group} v{version} on {node}".format(**placement)


def compare_placements(where: str, expected: list[Json], actual: list[Json]) -> None:
    for number, (recorded, made) in enumerate(zip(expected, actual, strict=False), start=1):
        here = f"{where}, placement {number}"
        if any(recorded[key] != made[key] for key in PLACEMENT_KEYS):
            raise Mismatch(f"{here}: recorded {describe(recorded)}, got {describe(made)}")
        if recorded.get("scores"):
            compare_scores(here, recorded["scores"], made["candidates"])
        if "feasible" in recorded:
            found = sum(candidate["sampled"] for candidate in made["candidates"])
            compare_score(f"{here}, feasible nodes", recorded["feasible"], found)
    if len(expected) != len(actual):
        raise Mismatch(f"{where}: recorded {len(expected)} placements, got {len(actual)}")


def tally(rows: list[Json], keys: tuple[str, ...]) -> Counter[tuple[Any, ...]]:
    counts: Counter[tuple[Any, ...]] = Counter()
    for row in rows:
        counts[tuple(row[key] for key in keys)] += row["count"]
    return counts


def compare_state(where: str, expected: Json, actual: Json) -> None:
    for table, keys in STATE_KEYS.items():
        recorded, got = tally(expected[table], keys), tally(actual[table], keys)
        for row in sorted(recorded.keys() | got.keys(), key=str):
            if recorded[row] != got[row]:
                label = " ".join(f"{key}={value}" for key, value in zip(keys, row, strict=True))
                raise Mismatch(f"{where}, {table} {label}: recorded {recorded[row]}, got {got[row]}")


def compare_messages(where: str, expected: Json, actual: Json) -> None:
    said = {row["job"]: row.get("message") for row in actual["pending"]}
    for row in expected["pending"]:
        if "message" in row and row["message"] != said.get(row["job"]):
            raise Mismatch(f"{where}, {row['job']}: recorded {row['message']!r}, got {said.get(row['job'])!r}")


def compare_evictions(where: str, expected: Json, actual: Json) -> None:
    if "evicted" in expected:
        recorded = tally(expected["evicted"], ("job", "node"))
        got = Counter((stop["job"], stop["node"]) for stop in actual["stops"])
        if recorded != got:
            raise Mismatch(f"{where}: recorded the evictions {dict(recorded)}, got {dict(got)}")


def check_replay(binary: str, recording: Json) -> None:
    observed = recording["observed"]
    steps = invoke(binary, "run", recording["scenario"], "--explain")["steps"]
    if len(steps) != len(observed):
        raise Mismatch(f"recorded {len(observed)} steps, got {len(steps)}")
    for number, (expected, actual) in enumerate(zip(observed, steps, strict=True), start=1):
        compare_placements(f"step {number}", landed(expected), landed(actual))
        compare_state(f"step {number}", expected, actual)
        compare_messages(f"step {number}", expected, actual)
        compare_evictions(f"step {number}", expected, actual)


def log_choose(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)


def fisher_p(hits_a: int, runs_a: int, hits_b: int, runs_b: int) -> float:
    """The chance of a split this unlikely if both samples share one rate (two-sided)."""
    hits = hits_a + hits_b

    def chance(in_a: int) -> float:
        ways = log_choose(runs_a, in_a) + log_choose(runs_b, hits - in_a)
        return math.exp(ways - log_choose(runs_a + runs_b, hits))

    seen = chance(hits_a) * (1 + 1e-7)  # so that rounding does not hide an equal tail
    chances = map(chance, range(max(0, hits - runs_b), min(runs_a, hits) + 1))
    return sum(each for each in chances if each <= seen)


def layouts(outcomes: list[Json]) -> Counter[tuple[int, ...]]:
    """Runs by layout, with empty nodes left out."""
    counts: Counter[tuple[int, ...]] = Counter()
    for outcome in outcomes:
        counts[tuple(count for count in outcome["layout"] if count)] += outcome["runs"]
    return counts


def check_odds(binary: str, recording: Json) -> None:
    sweep = invoke(binary, "sweep", recording["scenario"], "--runs", str(SWEEP_RUNS))
    real, simulated = layouts(recording["outcomes"]), layouts(sweep["outcomes"])
    real_runs, simulated_runs = sum(real.values()), sum(simulated.values())
    if simulated_runs != SWEEP_RUNS:
        raise Mismatch(f"the sweep's outcomes add up to {simulated_runs} runs, not {SWEEP_RUNS}")
    seen = real.keys() | simulated.keys()
    p, worst = min((fisher_p(real[key], real_runs, simulated[key], SWEEP_RUNS), key) for key in seen)
    if p < FALSE_ALARM_RATE / len(seen):
        raise Mismatch(
            f"layout {list(worst)}: recorded in {real[worst] / real_runs:.1%} of {real_runs} runs, "
            f"got {simulated[worst] / SWEEP_RUNS:.1%} (p = {p:.1e})"
        )


def first_difference(binary: str, file: Path) -> str | None:
    try:
        recording = json.loads(file.read_text(encoding="utf-8"))
        (check_odds if "outcomes" in recording else check_replay)(binary, recording)
    except Mismatch as mismatch:
        return str(mismatch)
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        return f"unreadable recording or output: {error!r}"
    return None


def recordings(paths: list[str]) -> list[Path]:
    files: list[Path] = []
    for path in map(Path, paths):
        files += sorted(path.rglob("*.json")) if path.is_dir() else [path]
    return files


def main(arguments: list[str]) -> int:
    if len(arguments) < 2:
        print(__doc__, file=sys.stderr)
        return 2
    binary, files = arguments[0], recordings(arguments[1:])
    matches = 0
    for file in files:
        difference = first_difference(binary, file)
        if difference is None:
            matches += 1
        else:
            print(f"{file}: {difference}", flush=True)
    print(f"{matches} of {len(files)} recordings match")
    return 0 if files and matches == len(files) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
