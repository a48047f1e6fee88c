"""Random steps that exercise Nomad's controllers: failed deployments, reverts, system jobs and drains."""

from __future__ import annotations

from dataclasses import dataclass, field
from random import Random

from nomad_jobspec import block, constraint, jobspec, spread
from nomad_random_placement import random_node
from nomad_server import Json

# A server keeps its progress deadlines by the real clock, so these are short.
TIMES = {"min_healthy_time": "1s", "healthy_deadline": "10s", "progress_deadline": "20s"}
PAST_DEPLOYMENT_DEADLINES = {"wait": "10m"}
PAST_DRAIN_DEADLINES = {"wait": "2h"}
TOO_MUCH_MEMORY = 20_000


@dataclass
class Draft:
    """A job that is edited and submitted again and again."""

    name: str
    kind: str
    count: int
    cpu: int
    memory: int
    rules: list[str] = field(default_factory=list)
    update: Json | None = None
    priority: int = 50
    image: int = 0
    healthy: bool = True

    def submit(self) -> Json:
        blocks = self.rules + ([block("update", **self.update)] if self.update else [])
        sizes = self.count, self.cpu, self.memory
        text = jobspec(self.name, *sizes, *blocks, kind=self.kind, image=f"app:{self.image}", priority=self.priority)
        return {"submit": {"nomad": text} | ({} if self.healthy else {"healthy": False})}

    def new_version(self, healthy: bool = True) -> Json:
        self.image += 1
        self.healthy = healthy
        return self.submit()


def small_job(rng: Random, name: str, kind: str, count: int) -> Draft:
    return Draft(name, kind, count, rng.randrange(100, 600, 10), rng.randrange(64, 600, 8))


def random_service(rng: Random) -> Draft:
    job = small_job(rng, "web", "service", rng.randint(2, 4))
    job.update = TIMES | {"max_parallel": rng.choice((1, 1, 2)), "auto_revert": rng.random() < 0.5}
    if rng.random() < 0.5:
        job.rules.append(constraint(None, "distinct_hosts", "true"))
    elif rng.random() < 0.3:
        job.rules.append(spread("${meta.tier}", targets={"gold": 60}))
    if rng.random() < 0.25:
        job.update["progress_deadline"] = "0s"
    elif rng.random() < 0.25:
        job.rules.append(block("reschedule", attempts=0, unlimited=False))
    return job


def spare_node(rng: Random, names: list[str], large: bool = False) -> Json:
    """A step that adds a node, whose name joins `names`."""
    names.append(f"spare{len(names) + 1}")
    return {"add": [random_node(rng, names[-1]) | ({"memory": 2 * TOO_MUCH_MEMORY} if large else {})]}


def risky_change(rng: Random, job: Draft, names: list[str]) -> list[Json]:
    """A change whose deployment may well not finish."""
    assert job.update
    kind = rng.choice(("unhealthy", "unhealthy", "unhealthy", "too large", "scale", "healthy"))
    if kind == "scale":
        return [{"scale": {"job": job.name, "count": rng.choice((2, len(names), len(names) + 1))}}]
    job.update["canary"] = rng.choice((0, 0, 1, 2))
    job.memory = TOO_MUCH_MEMORY if kind == "too large" else rng.randrange(64, 600, 8)
    steps = [job.new_version(healthy=kind != "unhealthy")]
    if kind == "healthy" and job.update["canary"] and rng.random() < 0.5:
        steps.append({"promote": job.name})
    return steps


def mishap(rng: Random, job: Draft, names: list[str]) -> Json:
    """Something that happens to one of a service's allocations, or that makes room for one."""
    node = f"@{job.name}" + rng.choice(("", "/oldest", "/oldest", "/newest"))
    match action := rng.choice(("fail", "fail", "drain", "crash", "crash", "evict", "add", "recover")):
        case "fail" | "drain":
            return {action: [node]}
        case "crash" | "evict":
            return {action: {"job": job.name, "node": node}}
        case "add":
            return spare_node(rng, names, large=True)
        case _:
            return {"recover": list(names)}


def deployment_steps(rng: Random, nodes: list[Json]) -> list[Json]:
    names = [node["name"] for node in nodes]
    job = random_service(rng)
    steps = [job.new_version(healthy=rng.random() < 0.9)]
    for _ in range(rng.choice((1, 1, 2))):
        steps += risky_change(rng, job, names)
        if rng.random() < 0.3:
            steps.append(mishap(rng, job, names))
        steps.append(PAST_DEPLOYMENT_DEADLINES)
        steps += [mishap(rng, job, names) for _ in range(rng.randint(1, 2))]
    if rng.random() < 0.3:
        steps.append({"scale": {"job": job.name, "count": rng.randint(1, 4)}})
    return steps


def node_change(rng: Random, names: list[str]) -> Json:
    node = rng.choice(names)
    match action := rng.choice(("cordon", "cordon", "fail", "drain", "recover", "relabel", "relabel", "add")):
        case "add":
            return spare_node(rng, names)
        case "recover":
            return {"recover": list(names)}
        case "relabel":
            return {"relabel": {"nodes": [node], "labels": {"tier": rng.choice(("gold", "bronze"))}}}
        case _:
            return {action: [node]}


def system_change(rng: Random, job: Draft) -> list[Json]:
    # With several on a node, chance would say which one ends.
    choices = ["same", "in place", "new", "count"] + (["crash", "crash", "evict"] if job.count == 1 else [])
    match choice := rng.choice(choices + (["unhealthy", "canary"] if job.update else [])):
        case "crash" | "evict":
            return [{choice: {"job": job.name, "node": f"@{job.name}"}}]
        case "new":
            return [job.new_version()]
        case "unhealthy":
            return [job.new_version(healthy=False), PAST_DEPLOYMENT_DEADLINES]
        case "canary":
            assert job.update
            job.update["canary"] = 100
            steps = [job.new_version(), {"promote": job.name}]
            job.update["canary"] = 0
            return steps
        case "in place":
            job.priority += 1
        case "count":
            job.count = rng.randint(0, 1 if job.kind == "system" else 3)
    # After a revert the draft is no longer the job that runs, so only a new version is sure to be what it seems.
    return [job.submit() if job.healthy else job.new_version()]


def system_steps(rng: Random, nodes: list[Json]) -> list[Json]:
    names = [node["name"] for node in nodes]
    kind = rng.choice(("system", "system", "sysbatch"))
    job = small_job(rng, "agent", kind, 1 if kind == "system" else rng.randint(1, 2))
    if rng.random() < 0.4:
        job.rules.append(constraint("${meta.tier}", "!=", "bronze"))
    if rng.random() < 0.25:
        job.memory = 5000
    if kind == "system" and rng.random() < 0.7:
        # Nomad takes the nodes in no fixed order, so only an update that reaches all of them can be compared.
        job.update = TIMES | {"max_parallel": 10, "auto_revert": rng.random() < 0.5}
    steps = [job.new_version()]
    for _ in range(rng.randint(3, 4)):
        steps.append(node_change(rng, names))
        steps += system_change(rng, job)
    return steps


def drain_steps(rng: Random, nodes: list[Json]) -> list[Json]:
    names = [node["name"] for node in nodes]
    batch = small_job(rng, "etl", "batch", rng.randint(2, 3))
    batch.rules.append(constraint(None, "distinct_hosts", "true"))
    others = [small_job(rng, "agent", "system", 1), small_job(rng, "sweep", "sysbatch", 1), random_service(rng)]
    steps = [job.new_version() for job in (*rng.sample(others, rng.randint(1, 2)), batch)]
    steps += [{"drain": ["@etl"]}, PAST_DEPLOYMENT_DEADLINES, PAST_DRAIN_DEADLINES]
    later = [{"recover": list(names)}, batch.submit(), {"scale": {"job": "etl", "count": batch.count + 1}}]
    return steps + rng.sample([*later, node_change(rng, names)], 3)
