"""Times the command line beside a real Nomad server and beside the same engine as wasm, and prints Markdown."""

from __future__ import annotations

import json
import os
import platform
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from nomad_jobspec import jobspec, spread
from nomad_server import NomadError, fake_node, nomad_binary, running_server
from workloads import ASK, LARGE, MIXED, NODE, RACES, RACKS, Workload

FOLDER = Path("target/bench")
BINARY = os.environ.get("PLACEGROUND", "target/release/placeground")
SEEDS = 200_000
SWEEP = ["sweep", "examples/scenarios/blue-green.yaml", "--runs", str(SEEDS), "--format", "json"]
# A measure is the best of its tries, which stop at so many, or once they have taken so many seconds.
MOST_TRIES = 100
PATIENCE = 4


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def cost(arguments: list[str]) -> tuple[Cost, str]:
    """Of the whole process, with what it printed."""
    costs: list[Cost] = []
    while len(costs) < MOST_TRIES and sum(each.seconds for each in costs) < PATIENCE:
        start = time.perf_counter()
        with subprocess.Popen([BINARY, *arguments], stdout=subprocess.PIPE, text=True) as process:
            assert process.stdout is not None
            output = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            sys.exit(f"placeground {' '.join(arguments)} failed")
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        costs.append(Cost(time.perf_counter() - start, peak / 1e6))
    return min(costs, key=lambda each: each.seconds), output


def file_of(work: Workload) -> Path:
    path = FOLDER / f"{work.policy}-{work.nodes}-{work.allocations}-{work.jobs}{'-spread' if work.spread else ''}.json"
    path.write_text(work.scenario())
    return path


def native(work: Workload) -> Cost:
    best, output = cost(["run", str(file_of(work)), "--summary", "--format", "json"])
    if json.loads(output)["running"] != work.allocations:
        sys.exit(f"{work} ended with {output}")
    return best


def nomad_plan(work: Workload) -> float:
    """Seconds for `job plan` on a fresh server with fake nodes."""
    with running_server() as server:
        for number in range(work.nodes):
            server.register_node(fake_node({"name": f"node{number}", "labels": {"rack": str(number % RACKS)}, **NODE}))
        rules = [spread("${meta.rack}")] if work.spread else []
        job = server.parse(jobspec("web", work.allocations, ASK["cpu"], ASK["memory"], *rules))
        times: list[float] = []
        while len(times) < MOST_TRIES and sum(times) < PATIENCE * 2:
            start = time.perf_counter()
            if server.put("job/web/plan", {"Job": job})["FailedTGAllocs"]:
                sys.exit(f"Nomad could not place {work}")
            times.append(time.perf_counter() - start)
        return min(times)


def in_chromium(works: list[Workload]) -> dict[Workload, float]:
    command = ["node", "bench/wasm.js", *(str(file_of(work)) for work in works)]
    return dict(zip(works, json.loads(subprocess.check_output(command)), strict=True))


def has_nomad() -> bool:
    try:
        return bool(nomad_binary())
    except NomadError:
        return False


def judged(text: str, met: bool | None) -> str:
    return f"{text} (**missed**)" if met is False else text


def table(*rows: list[str]) -> None:
    lines = [rows[0], ["---"] * len(rows[0]), *rows[1:]]
    print("\n".join(f"| {' | '.join(line)} |" for line in lines), end="\n\n", flush=True)


def main() -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    print(f"{os.cpu_count()} cores, {platform.system()} on {platform.machine()}\n", flush=True)

    plans = {work: nomad_plan(work) for work in RACES} if has_nomad() else {}
    if not plans:
        print("No Nomad was timed, so goals that name it are not judged. Put `nomad` on PATH, or in NOMAD.\n")
    costs = {work: native(work) for work in (*RACES, *LARGE, *MIXED)}
    wasm = in_chromium(list(costs))
    allowed = plans.get(next(iter(RACES)))

    def as_wasm(work: Workload) -> str:
        ratio = wasm[work] / costs[work].seconds
        return judged(f"{ratio:.1f} ×", ratio <= 2.5)

    def race(work: Workload, goal: int) -> list[str]:
        own, plan = costs[work].seconds, plans.get(work)
        against = [f"{plan:.1f} s", judged(f"{plan / own:,.0f} ×", plan / own >= goal)] if plan else ["", ""]
        return [str(work), f"{own * 1000:.1f} ms", *against, f"{goal:,} ×", as_wasm(work)]

    def timed(seconds: float) -> str:
        return judged(f"{seconds:.2f} s", seconds < allowed if allowed else None)

    def large(work: Workload) -> list[str]:
        own, growth = costs[work], costs[work].seconds / native(work.tenth()).seconds
        memory = judged(f"{own.megabytes:.0f} MB", own.megabytes < 300)
        return [str(work), timed(own.seconds), memory, judged(f"{growth:.0f} ×", growth <= 20), as_wasm(work)]

    table(
        ["nodes × allocations", "time", "Nomad's plan", "faster by", "goal", "as wasm"],
        *map(race, RACES, RACES.values()),
    )
    sweep = [f"{SWEEP[0]} of {SEEDS:,} seeds of blue/green", timed(cost(SWEEP)[0].seconds), "", "", ""]
    table(["nodes × allocations", "time", "memory", "against a tenth", "as wasm"], *map(large, LARGE + MIXED), sweep)


if __name__ == "__main__":
    main()
