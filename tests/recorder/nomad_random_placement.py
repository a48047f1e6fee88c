"""Random nodes and jobs, and random steps that exercise Nomad's placement: everyday changes, and preemption."""

from __future__ import annotations

from dataclasses import dataclass, field
from random import Random

from nomad_jobspec import affinity, block, constraint, jobspec, spread, static_port, task
from nomad_server import Json

RACKS = ("r1", "r2", "r3", "r4")
DATACENTERS = ("eu-1", "eu-2", "us-1")
CONDITIONS = (  # attribute, operator, value
    ("${meta.tier}", "=", "gold"),
    ("${meta.rack}", "!=", "r1"),
    ("${meta.rack}", "<=", "r3"),
    ("${meta.cores}", ">", "4"),
    ("${meta.cores}", ">=", "8"),
    ("${meta.cores}", "<", "32"),
    ("${node.datacenter}", "regexp", "^eu-"),
    ("${node.unique.name}", "regexp", "[1-3]$"),
    ("${node.class}", "!=", "small"),
    ("${meta.agent}", "version", ">= 1.9, < 3"),
    ("${meta.agent}", "semver", ">= 1.10.0"),
    ("${meta.features}", "set_contains", "ssd"),
    ("${meta.features}", "set_contains_any", "gpu,avx"),
)
PRESENCE = (("${meta.rack}", "is_set"), ("${meta.spot}", "is_not_set"))


@dataclass
class Plan:
    """A job as the generator last submitted it."""

    name: str
    kind: str
    count: int
    cpu: int
    memory: int
    in_group: list[str] = field(default_factory=list)
    in_job: list[str] = field(default_factory=list)
    attributes: Json = field(default_factory=dict)
    frozen: bool = False  # the contract leaves its next version's number open

    def submit(self) -> Json:
        sizes = 1 if self.kind == "system" else self.count, self.cpu, self.memory
        text = jobspec(self.name, *sizes, *self.in_group, in_job=self.in_job, kind=self.kind, **self.attributes)
        return {"submit": {"nomad": text}}


def random_node(rng: Random, name: str) -> Json:
    size, scale = rng.choice((("small", 1), ("medium", 2), ("medium", 2), ("large", 4)))
    labels = {
        "rack": rng.choice(RACKS),
        "tier": rng.choice(("gold", "gold", "silver")),
        "cores": rng.choice(("4", "8", "16", "32")),
        "agent": rng.choice(("1.8.4", "1.9.0", "1.10.2", "2.1.0")),
        "features": ",".join(rng.sample(("ssd", "gpu", "avx"), 2)),
    }
    if rng.random() < 0.12:
        del labels["rack"]
    if rng.random() < 0.2:
        labels["spot"] = "true"
    return {
        "name": name,
        "cpu": scale * rng.choice((2000, 2400, 3100)),
        "memory": scale * rng.choice((2048, 3072, 3900)),
        "disk": rng.choice((10_000, 50_000)),
        "datacenter": rng.choice(DATACENTERS),
        "class": size,
        "labels": labels,
    }


def random_spread(rng: Random, attribute: str) -> str:
    weight = rng.choice((None, 25, 80, 100))
    if rng.random() < 0.5:
        return spread(attribute, weight)
    values = rng.sample(RACKS if "rack" in attribute else DATACENTERS, 2)
    return spread(attribute, weight, dict(zip(values, rng.choice(((50, 50), (70, 30), (40, 25), (60,))), strict=False)))


def placement_rules(rng: Random, kind: str) -> list[str]:
    """Blocks that may stand in a job or in a group."""
    rules = [constraint(*rng.choice(CONDITIONS + PRESENCE)) for _ in range(rng.choice((0, 0, 1, 1, 2)))]
    if kind == "system":
        return rules
    for condition in rng.sample(CONDITIONS, rng.choice((0, 0, 0, 1, 2, 3))):
        rules.append(affinity(*condition, rng.choice((-100, -40, 20, 50, 100))))
    for attribute in rng.sample(("${meta.rack}", "${node.datacenter}"), rng.choice((0, 0, 1, 1, 2))):
        rules.append(random_spread(rng, attribute))
    if rng.random() < 0.15:
        rules.append(constraint(None, "distinct_hosts", "true"))
    elif rng.random() < 0.12:
        rules.append(constraint("${meta.rack}", "distinct_property", rng.choice(("2", "3"))))
    return rules


def group_extras(rng: Random, kind: str) -> list[str]:
    extras = []
    if kind == "service" and rng.random() < 0.5:
        extras.append(block("update", max_parallel=rng.choice((2, 3))))
    if rng.random() < 0.25:
        extras.append(block("ephemeral_disk", size=rng.choice((500, 4000)), sticky=rng.random() < 0.5))
    if rng.random() < 0.15:
        extras.append(static_port(rng.choice((80, 443))))
    for name in rng.sample(("setup", "proxy", "logs"), rng.choice((0, 0, 0, 1, 2))):
        hook = rng.choice((None, "prestart", "prestart", "poststart", "poststop"))
        sidecar = hook != "poststop" and rng.random() < 0.5
        lifecycle = [block("lifecycle", hook=hook, sidecar=sidecar)] if hook else []
        extras.append(task(name, rng.randrange(50, 700, 10), rng.randrange(32, 700, 8), *lifecycle))
    return extras


def random_job(rng: Random, name: str, kind: str) -> Plan:
    most = 300 if kind == "system" else rng.choice((500, 900, 1800))
    job = Plan(name, kind, rng.randint(2, 6), rng.randrange(100, most, 10), rng.randrange(64, most, 8))
    for rule in placement_rules(rng, kind):
        rng.choice((job.in_job, job.in_group)).append(rule)
    job.in_group += group_extras(rng, kind)
    if rng.random() < 0.2:
        job.attributes["datacenters"] = rng.choice((["eu-*"], ["eu-1", "us-1"], ["*-1"]))
    return job


def random_change(rng: Random, job: Plan, spare_name: str) -> list[Json]:
    name = job.name
    choices = ["scale", "scale", "crash", "fail", "add"] + ([] if job.frozen else ["deploy", "resize"])
    if job.kind == "service":
        choices += ["drain"] + ([] if job.frozen else ["promote", "promote", "rollback"])
    match choice := rng.choice(choices):
        case "scale":
            job.count = max(1, job.count + rng.choice((-3, -2, -1, 1, 2, 3)))
            return [{"scale": {"job": name, "count": job.count}}]
        case "crash":
            return [{"crash": {"job": name, "node": f"@{name}"}}]
        case "fail" | "drain":
            return [{choice: [f"@{name}"]}]
        case "add":
            return [{"add": [random_node(rng, spare_name)]}]
        case "deploy":
            return [{"deploy": {"job": name}}]
        case "resize":
            job.cpu += rng.choice((-30, 70, 200))
            return [job.submit()]
        case _:
            job.frozen = choice == "rollback"
            return [{"deploy": {"job": name, "canary": rng.choice((1, job.count))}}, {choice: name}]


def everyday_steps(rng: Random) -> list[Json]:
    jobs = [random_job(rng, "web", "service"), random_job(rng, "api", rng.choice(("service", "service", "batch")))]
    steps = [random_job(rng, "agent", "system").submit()] if rng.random() < 0.25 else []
    steps += [job.submit() for job in jobs]
    for number in range(1, rng.randint(3, 5) + 1):
        steps += random_change(rng, rng.choice(jobs), f"spare{number}")
    return steps


def preemption_steps(rng: Random, nodes: list[Json]) -> list[Json]:
    """Fill every node with three jobs of unlike sizes, so that no two victims tie, then push in."""
    steps = []
    for number, share in enumerate((0.2, 0.3, 0.4), start=1):
        cpu, memory = (int(nodes[0][key] * (share + rng.uniform(-0.03, 0.03))) for key in ("cpu", "memory"))
        job = Plan(f"filler{number}", "service", len(nodes), cpu, memory, [constraint(None, "distinct_hosts", "true")])
        job.attributes["priority"] = rng.choice((10, 20, 20, 40, 65))
        steps.append(job.submit())
    cpu, memory = (int(nodes[0][key] * rng.uniform(0.25, 0.6)) for key in ("cpu", "memory"))
    urgent = Plan("urgent", rng.choice(("service", "batch", "system")), rng.randint(1, 3), cpu, memory)
    urgent.attributes["priority"] = 70
    return [*steps, urgent.submit()]
