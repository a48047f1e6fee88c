"""Random nodes and pod templates, for kubernetes_scenarios.py."""

from __future__ import annotations

from random import Random

from kubernetes_api import Json

HOSTNAME, ZONE = "kubernetes.io/hostname", "topology.kubernetes.io/zone"
ZONES = ["a", "b", "c"]


def chance(rng: Random, probability: float) -> bool:
    return rng.random() < probability


def random_node(rng: Random, name: str) -> Json:
    labels = {"disk": rng.choice(["ssd", "hdd"]), "generation": str(rng.randint(1, 5))}
    if chance(rng, 0.9):
        labels[ZONE] = rng.choice(ZONES)
    node = {
        "name": name,
        "cpu": rng.choice([1930, 2000, 3920, 4000, 7910, 16000]),
        "memory": rng.choice([3500, 4096, 7168, 8192, 14900, 32768]),
        "labels": labels,
    }
    odds = {"dedicated=db:NoSchedule": 0.12, "spot=true:PreferNoSchedule": 0.2}
    odds["aging:PreferNoSchedule"] = 0.1
    if taints := [taint for taint, probability in odds.items() if chance(rng, probability)]:
        node["taints"] = taints
    if chance(rng, 0.15):
        node["slots"] = rng.randint(2, 5)
    return node


def random_container(rng: Random, name: str) -> Json:
    amounts = {
        "cpu": rng.choice(["50m", "125m", "250m", "333m", "0.5", "750m", "1"]),
        "memory": rng.choice(["64Mi", "200M", "256Mi", "700Mi", "1Gi", "1.5Gi"]),
    }
    kept = {resource: amount for resource, amount in amounts.items() if chance(rng, 0.85)}
    container: Json = {"name": name, "image": f"{name}:1"}
    if kept:
        container["resources"] = {"limits" if chance(rng, 0.15) else "requests": kept}
    return container


def random_init_container(rng: Random, name: str) -> Json:
    sidecar = {"restartPolicy": "Always"} if chance(rng, 0.5) else {}
    return random_container(rng, name) | sidecar


def random_node_term(rng: Random) -> Json:
    expressions = [
        {"key": "disk", "operator": "In", "values": [rng.choice(["ssd", "hdd"])]},
        {"key": ZONE, "operator": "In", "values": rng.sample(ZONES, 2)},
        {"key": ZONE, "operator": "NotIn", "values": [rng.choice(ZONES)]},
        {"key": ZONE, "operator": "Exists"},
        {"key": "generation", "operator": "Gt", "values": [str(rng.randint(1, 2))]},
        {"key": "generation", "operator": "Lt", "values": [str(rng.randint(4, 5))]},
    ]
    return {"matchExpressions": rng.sample(expressions, rng.choice([1, 1, 2]))}


def random_node_affinity(rng: Random) -> Json:
    affinity: Json = {}
    if chance(rng, 0.25):
        terms = [random_node_term(rng) for _ in range(rng.randint(1, 2))]
        affinity["requiredDuringSchedulingIgnoredDuringExecution"] = {"nodeSelectorTerms": terms}
    if chance(rng, 0.35):
        affinity["preferredDuringSchedulingIgnoredDuringExecution"] = [
            {"weight": rng.randint(1, 100), "preference": random_node_term(rng)} for _ in range(rng.randint(1, 3))
        ]
    return affinity


def random_pod_term(rng: Random, jobs: list[str]) -> Json:
    job = rng.choice(jobs)
    labels = {"statefulset.kubernetes.io/pod-name": f"{job}-0"} if chance(rng, 0.15) else {"app": job}
    selector = {"matchLabels": labels}
    return {"labelSelector": selector, "topologyKey": rng.choice([HOSTNAME, HOSTNAME, ZONE])}


def random_pod_affinity(rng: Random, jobs: list[str]) -> Json:
    """Terms about any of `jobs`; they serve for affinity and for anti-affinity."""
    affinity: Json = {}
    if chance(rng, 0.08):
        affinity["requiredDuringSchedulingIgnoredDuringExecution"] = [random_pod_term(rng, jobs)]
    if chance(rng, 0.25):
        affinity["preferredDuringSchedulingIgnoredDuringExecution"] = [
            {"weight": rng.randint(1, 100), "podAffinityTerm": random_pod_term(rng, jobs)}
            for _ in range(rng.randint(1, 2))
        ]
    return affinity


def random_spread(rng: Random, job: str, key: str) -> Json:
    constraint: Json = {
        "maxSkew": rng.choice([1, 1, 2, 3]),
        "topologyKey": key,
        "whenUnsatisfiable": rng.choice(["DoNotSchedule", "ScheduleAnyway"]),
        "labelSelector": {"matchLabels": {"app": job}},
    }
    if constraint["whenUnsatisfiable"] == "DoNotSchedule" and chance(rng, 0.2):
        constraint["minDomains"] = rng.randint(2, 4)
    if chance(rng, 0.3):
        constraint["matchLabelKeys"] = ["pod-template-hash", "controller-revision-hash"]
    if chance(rng, 0.25):
        constraint["nodeTaintsPolicy"] = "Honor"
    if chance(rng, 0.15):
        constraint["nodeAffinityPolicy"] = "Ignore"
    return constraint


def random_tolerations(rng: Random) -> list[Json]:
    tolerations = [
        {"key": "dedicated", "value": "db", "effect": "NoSchedule"},
        {"key": "spot", "operator": "Exists"},
    ]
    if chance(rng, 0.1):
        return [{"operator": "Exists"}]
    return [toleration for toleration in tolerations if chance(rng, 0.25)]


def without_empty(mapping: Json) -> Json:
    return {key: value for key, value in mapping.items() if value}


def random_pod_spec(rng: Random, job: str, earlier: list[str]) -> Json:
    containers = [random_container(rng, name) for name in [job, "logs"][: rng.choice([1, 1, 2])]]
    if chance(rng, 0.1):
        containers[0]["ports"] = [{"containerPort": 80, "hostPort": rng.choice([80, 8080])}]
    affinity = {
        "nodeAffinity": random_node_affinity(rng),
        "podAffinity": random_pod_affinity(rng, [*earlier, job]),
        "podAntiAffinity": random_pod_affinity(rng, [*earlier, job]),
    }
    init_names = ["setup", "proxy"][: rng.choice([0, 0, 0, 1, 2])]
    spread_keys = [key for key in (ZONE, HOSTNAME) if chance(rng, 0.3)]
    spec = {
        "containers": containers,
        "initContainers": [random_init_container(rng, name) for name in init_names],
        "nodeSelector": {"disk": "ssd"} if chance(rng, 0.1) else {},
        "affinity": without_empty(affinity),
        "tolerations": random_tolerations(rng),
        "topologySpreadConstraints": [random_spread(rng, job, key) for key in spread_keys],
    }
    return without_empty(spec)


def loose_pod_spec(rng: Random, job: str) -> Json:
    """A small pod with no rule about other pods, so that it fits wherever its old pods were."""
    requests = {"cpu": rng.choice(["20m", "50m", "100m"]), "memory": rng.choice(["32Mi", "100M"])}
    spec = {
        "containers": [{"name": job, "image": f"{job}:1", "resources": {"requests": requests}}],
        "affinity": without_empty({"nodeAffinity": random_node_affinity(rng)}),
        "tolerations": random_tolerations(rng),
        "volumes": [{"name": "scratch", "emptyDir": {}}] if chance(rng, 0.3) else [],
    }
    return without_empty(spec)
