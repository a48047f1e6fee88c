"""Makes a whole random scenario from a seed."""

from __future__ import annotations

from random import Random

from nomad_random_controllers import deployment_steps, drain_steps, system_steps
from nomad_random_nodes import disconnect_steps, equip, port_and_slot_steps, volume_steps
from nomad_random_placement import everyday_steps, preemption_steps, random_node
from nomad_server import Json


def random_scenario(seed: int) -> Json:
    """The seed's last digit says what the scenario is about, so any ten seeds in a row cover every subject."""
    rng = Random(seed)
    policy: Json = {"preset": "nomad", "algorithm": rng.choice(("binpack", "spread"))}
    nodes = [random_node(rng, f"n{number}") for number in range(1, rng.randint(5, 12) + 1)]
    match seed % 10:
        case 0:
            policy["preemption"] = {"service": True, "batch": True, "system": True}
            nodes = [node | {"cpu": nodes[0]["cpu"], "memory": nodes[0]["memory"]} for node in nodes[:4]]
            steps = preemption_steps(rng, nodes)
        case 1:
            steps = everyday_steps(rng)
        case 2:
            nodes = [equip(rng, node) for node in nodes[:5]]
            steps = port_and_slot_steps(rng)
        case 5:
            nodes = [equip(rng, node) for node in nodes[:5]]
            steps = volume_steps(rng, nodes)
        case 6:
            nodes = nodes[: rng.randint(3, 5)]
            steps = disconnect_steps(rng, nodes)
        case 3 | 4:
            nodes = nodes[: rng.randint(3, 5)]
            steps = deployment_steps(rng, nodes)
        case 7 | 8:
            nodes = nodes[: rng.randint(2, 4)]
            steps = system_steps(rng, nodes)
        case _:
            nodes = nodes[: rng.randint(4, 5)]
            steps = drain_steps(rng, nodes)
    return {"version": 1, "title": f"Random scenario {seed}", "policy": policy, "nodes": nodes, "steps": steps}
