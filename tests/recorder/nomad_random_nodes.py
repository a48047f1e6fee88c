"""Random steps about what a Nomad node has and lacks: CSI volumes, ports, slots, and a connection to its server."""

from __future__ import annotations

from random import Random

from nomad_jobspec import block, constraint, spread
from nomad_random_controllers import Draft, small_job
from nomad_random_placement import random_node
from nomad_server import Json

ZONES = ("a", "b", "c")
WRITER_MODES = ("single-node-writer", "multi-node-single-writer", "multi-node-multi-writer")
RECONCILE = (None, None, "best_score", "keep_original", "keep_replacement")  # `longest_running` needs real tasks
# A server waits these out by the real clock. The shorter `lost_after` must outlast every step but the wait.
RESCHEDULE = block("reschedule", delay="5s", delay_function="constant", attempts=0, unlimited=True)
SHORT_LOST_AFTER, PAST_SHORT_TIMERS = "45s", {"wait": "2m"}


def equip(rng: Random, node: Json) -> Json:
    """The node with a zone, and perhaps a plugin, slots, reserved ports and a second network."""
    node = node | {"labels": node["labels"] | {"zone": rng.choice(ZONES)}}
    if rng.random() < 0.85:
        node["csi"] = [rng.choice(("ebs", "ebs", "ebs", "ebs:1", "ebs:2"))]
    if rng.random() < 0.5:
        node["slots"] = rng.randint(1, 4)
    if rng.random() < 0.5:
        node["reserved_ports"] = rng.sample((22, "8000-8100", "8050-8200", "20000-31997"), 2)
    node["networks"] = rng.sample(("private", "cni/mesh"), rng.randint(0, 2))
    return node


def csi_volume(source: str, mode: str, **flags: bool) -> str:
    return block('volume "data"', type="csi", source=source, access_mode=mode, attachment_mode="file-system", **flags)


def registration(rng: Random, name: str, mode: str) -> Json:
    topology = [{"zone": zone} for zone in rng.sample(ZONES, rng.choice((0, 0, 1, 2, 2)))]
    return {"volume": {"id": name, "plugin": "ebs", "access_mode": mode} | ({"topology": topology} if topology else {})}


def upheaval(rng: Random, job: Draft, spare: str) -> Json:
    match action := rng.choice(("add", "add", "drain", "crash", "deploy", "cordon")):
        case "add":
            return {"add": [equip(rng, random_node(rng, spare))]}
        case "drain" | "cordon":
            return {action: [f"@{job.name}"]}
        case "crash":
            return {"crash": {"job": job.name, "node": f"@{job.name}"}}
        case _:
            return {"deploy": {"job": job.name}}


def volume_steps(rng: Random, nodes: list[Json]) -> list[Json]:
    nodes[0]["csi"] = ["ebs"]  # Nomad knows a plugin only once a node runs it
    mode = rng.choice(WRITER_MODES)
    steps = [registration(rng, f"disk[{index}]", "single-node-writer") for index in range(3)]
    steps.append(registration(rng, "shared", mode))
    database = small_job(rng, "db", "service", rng.randint(2, 3))
    database.rules.append(csi_volume("disk", "single-node-writer", per_alloc=True))
    owner = small_job(rng, "owner", "service", 2 if mode == "multi-node-multi-writer" else 1)
    owner.rules.append(csi_volume("shared", mode))
    rival = small_job(rng, "rival", "service", 1)
    rival.rules.append(csi_volume("shared", mode, read_only=mode != "single-node-writer" and rng.random() < 0.5))
    steps += [database.new_version(), owner.new_version()]
    steps += [upheaval(rng, rng.choice((database, owner)), f"spare{number}") for number in (1, 2)]
    return [*steps, rival.new_version(), {"stop": "owner"}, {"scale": {"job": "db", "count": 4}}]


def random_network(rng: Random) -> str:
    ports = [f'port "p{number}" {{}}' for number in range(rng.randint(0, 2))]
    if rng.random() < 0.6:
        host_network = rng.choice((None, None, "private"))
        ports.append(block('port "main"', static=rng.choice((22, 8000, 8150, 8201, 25000)), host_network=host_network))
    return block("network", *ports, mode=rng.choice(("host", "host", "host", "cni/mesh")))


def port_and_slot_steps(rng: Random) -> list[Json]:
    """No two jobs are of one size, so that no two victims tie."""
    steps = []
    for name in ("web", "api"):
        job = small_job(rng, name, "service", rng.randint(2, 4))
        job.priority = rng.choice((10, 20, 50))
        job.rules.append(random_network(rng))
        steps += [job.new_version(), upheaval(rng, job, f"spare-{name}")]
    agent = small_job(rng, "agent", "system", 1)
    agent.rules += [random_network(rng)] if rng.random() < 0.4 else []
    return [*steps, agent.new_version()]


def disconnect_steps(rng: Random, nodes: list[Json]) -> list[Json]:
    job = small_job(rng, "web", rng.choice(("service", "service", "service", "batch")), rng.randint(1, 3))
    timer = rng.choice(
        ({"lost_after": "1h"},) * 3 + ({"lost_after": SHORT_LOST_AFTER}, {"stop_on_client_after": "40s"})
    )
    disconnect = block("disconnect", replace=rng.random() < 0.75, reconcile=rng.choice(RECONCILE), **timer)
    job.rules += [RESCHEDULE, disconnect, constraint(None, "distinct_hosts", "true")]
    if rng.random() < 0.3:
        job.rules.append(spread("${meta.tier}", targets={"gold": 60}))
    recover = {"recover": [node["name"] for node in nodes]}
    if timer.get("lost_after") != "1h":
        return [job.new_version(), {"fail": ["@web"]}, rng.choice((recover, PAST_SHORT_TIMERS)), recover]
    steps = [job.new_version()]
    for _ in range(2):
        scale = {"scale": {"job": "web", "count": rng.randint(1, 4)}}
        crash = {"crash": {"job": "web", "node": "@web"}}
        meanwhile: list[Json] = [{"fail": ["@web"]}, scale, {"deploy": {"job": "web"}}, crash]
        steps += [{"fail": ["@web"]}, *rng.sample(meanwhile, rng.randint(0, 1)), recover]
    return steps
