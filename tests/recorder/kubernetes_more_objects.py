"""Random storage, admission rules and pods that use them, for kubernetes_more.py."""

from __future__ import annotations

from random import Random

from kubernetes_api import Json
from kubernetes_nodes import UNREACHABLE, node_object
from kubernetes_storage import SHARED_DRIVER, ZONAL_DRIVER, reach
from kubernetes_templates import HOSTNAME, ZONE, chance, random_spread, without_empty

TEAM = "shop"  # the namespace that has quotas and a LimitRange
MAINTENANCE = "maintenance"  # the key of the taints that steps add
PRIORITIES = {"low": -10, "high": 1000, "urgent": 5000}
SANDBOX = "sandbox"
GROUPS = {
    "storage.k8s.io/v1": ("StorageClass", "CSINode"),
    "scheduling.k8s.io/v1": ("PriorityClass",),
    "node.k8s.io/v1": ("RuntimeClass",),
    "autoscaling/v2": ("HorizontalPodAutoscaler",),
    "policy/v1": ("PodDisruptionBudget",),
    "batch/v1": ("Job",),
    "apps/v1": ("Deployment", "StatefulSet", "DaemonSet"),
}
LATE = "WaitForFirstConsumer"


def manifest(kind: str, name: str, **rest: object) -> Json:
    """An object whose name may begin with a namespace and a slash."""
    version = next((version for version, kinds in GROUPS.items() if kind in kinds), "v1")
    namespace, _, own = name.rpartition("/")
    metadata = without_empty({"name": own, "namespace": namespace})
    return {"apiVersion": version, "kind": kind, "metadata": metadata, **rest}


# Nodes


def random_node(rng: Random, name: str, zone: str) -> Json:
    labels = {ZONE: zone, "disk": rng.choice(["ssd", "ssd", "hdd"])}
    sizes = {"cpu": rng.choice([1930, 2000, 3920, 4000, 7910]), "memory": rng.choice([3500, 4096, 8192, 14900])}
    taints = rng.choices([[], ["spot=true:PreferNoSchedule"], ["runtime=sandbox:NoSchedule"]], [8, 1, 1])[0]
    return without_empty({"name": name, **sizes, "labels": labels, "taints": taints})


def node_with_images(rng: Random, node: Json, sizes: dict[str, int]) -> Json:
    described = manifest("Node", node["name"]) | node_object(node["name"], node)
    listed = [{"names": [image], "sizeBytes": size} for image, size in sizes.items() if chance(rng, 0.5)]
    described["status"]["images"] = listed
    return described


# Storage


def storage_class(name: str, provisioner: str, mode: str, zones: list[str]) -> Json:
    allowed = {"allowedTopologies": [{"matchLabelExpressions": [{"key": ZONE, "values": zones}]}]} if zones else {}
    return manifest("StorageClass", name, provisioner=provisioner, volumeBindingMode=mode, **allowed)


def random_classes(rng: Random, zones: list[str]) -> list[Json]:
    usual = storage_class("zonal", ZONAL_DRIVER, LATE, rng.sample(zones, 2) if chance(rng, 0.25) else [])
    usual["metadata"]["annotations"] = {"storageclass.kubernetes.io/is-default-class": "true"}
    return [
        usual,
        storage_class("early", ZONAL_DRIVER, "Immediate", [rng.choice(zones)]),
        storage_class("shared", SHARED_DRIVER, rng.choice(["Immediate", LATE]), []),
        storage_class("local", "kubernetes.io/no-provisioner", LATE, []),
    ]


def attach_limit(rng: Random, node: str) -> Json:
    driver = {"name": ZONAL_DRIVER, "nodeID": node, "allocatable": {"count": rng.randint(1, 3)}}
    return manifest("CSINode", node, spec={"drivers": [driver]})


def volume(name: str, gibibytes: int, class_name: str, **rest: object) -> Json:
    spec = {"capacity": {"storage": f"{gibibytes}Gi"}, "accessModes": ["ReadWriteOnce"], "storageClassName": class_name}
    return manifest("PersistentVolume", name, spec=spec | rest)


def local_volume(name: str, gibibytes: int, node: str) -> Json:
    return volume(name, gibibytes, "local", local={"path": f"/mnt/{name}"}, nodeAffinity=reach(HOSTNAME, [node]))


def existing_disk(rng: Random, name: str, gibibytes: int, class_name: str, zones: list[str]) -> Json:
    """A disk that is held to its zones by a node affinity or by a label."""
    disk = volume(name, gibibytes, class_name, csi={"driver": ZONAL_DRIVER, "volumeHandle": name})
    own = rng.sample(zones, rng.choice([1, 1, 2]))
    if chance(rng, 0.5):
        disk["spec"]["nodeAffinity"] = reach(ZONE, own)
    else:
        disk["metadata"]["labels"] = {rng.choice([ZONE, "failure-domain.beta.kubernetes.io/zone"]): "__".join(own)}
    return disk


def claim_spec(class_name: str | None, gibibytes: int, mode: str = "ReadWriteOnce") -> Json:
    named = {} if class_name is None else {"storageClassName": class_name}
    return {"accessModes": [mode], "resources": {"requests": {"storage": f"{gibibytes}Gi"}}, **named}


def random_claim_templates(rng: Random) -> list[Json]:
    first = rng.choice(["zonal", "zonal", None, None, "local", "local", "early"])
    classes = [first, *([rng.choice(["zonal", "shared"])] if chance(rng, 0.25) else [])]
    return [
        {"metadata": {"name": name}, "spec": claim_spec(class_name, rng.choice([5, 10, 20]))}
        for name, class_name in zip(("data", "log"), classes, strict=False)
    ]


# Admission


def random_quota(rng: Random, name: str, pods: int) -> Json:
    """A quota that has room for about so many pods."""
    limits: list[Json] = [
        {"pods": pods},
        {"pods": pods},
        {"count/pods": pods},
        {rng.choice(["cpu", "requests.cpu"]): f"{pods * 300}m"},
        {"requests.memory": f"{pods * 400}Mi", "pods": pods + 2},
        {"limits.memory": f"{pods * 700}Mi"},
    ]
    spec: Json = {"hard": {resource: str(amount) for resource, amount in rng.choice(limits).items()}}
    if "count/pods" not in spec["hard"] and chance(rng, 0.25):
        scope = {"scopeName": "PriorityClass", "operator": rng.choice(["In", "NotIn", "NotIn"]), "values": ["high"]}
        spec |= rng.choice([{"scopeSelector": {"matchExpressions": [scope]}}, {"scopes": ["NotBestEffort"]}])
    if "scopes" in spec:
        name += "-scoped"  # a quota's scopes cannot be changed
    return manifest("ResourceQuota", f"{TEAM}/{name}", spec=spec)


def random_storage_quota(rng: Random) -> Json:
    limits = {
        "persistentvolumeclaims": str(rng.randint(2, 5)),
        "requests.storage": f"{rng.choice([30, 50, 70])}Gi",
        "zonal.storageclass.storage.k8s.io/persistentvolumeclaims": str(rng.randint(2, 4)),
    }
    return manifest("ResourceQuota", f"{TEAM}/disks", spec={"hard": dict([rng.choice(list(limits.items()))])})


def random_limit_range(rng: Random) -> Json:
    parts = [
        ("defaultRequest", 0.6, {"cpu": rng.choice(["100m", "200m"]), "memory": "128Mi"}),
        ("default", 0.7, {"cpu": rng.choice(["500m", "750m"]), "memory": rng.choice(["512Mi", "768Mi"])}),
        ("max", 0.4, {"cpu": rng.choice(["750m", "1"]), "memory": "1Gi"}),
        ("min", 0.2, {"cpu": "100m"}),
    ]
    limit = {key: amounts for key, odds, amounts in parts if chance(rng, odds)}
    return manifest("LimitRange", f"{TEAM}/limits", spec={"limits": [{"type": "Container", **limit}]})


def random_runtime_class(rng: Random) -> Json:
    scheduling = {
        "nodeSelector": {"disk": "ssd"} if chance(rng, 0.5) else {},
        "tolerations": [{"key": "runtime", "value": "sandbox", "effect": "NoSchedule"}],
    }
    overhead = {"podFixed": {"cpu": rng.choice(["100m", "250m"]), "memory": "120Mi"}}
    return manifest("RuntimeClass", SANDBOX, handler=SANDBOX, overhead=overhead, scheduling=without_empty(scheduling))


# Pods


def random_container(rng: Random, name: str, image: str) -> Json:
    requests = {"cpu": rng.choice(["100m", "200m", "250m", "333m", "500m"]), "memory": rng.choice(["200M", "384Mi"])}
    limits = {"cpu": rng.choice(["500m", "750m"]), "memory": rng.choice(["512Mi", "640Mi"])}
    both = {"requests": requests, "limits": limits}
    resources = rng.choices([both, {"requests": requests}, {"limits": limits}, {}], [6, 3, 1, 1])[0]
    return without_empty({"name": name, "image": image, "resources": resources})


def random_tolerations(rng: Random) -> list[Json]:
    """No toleration is so short that it could run out by itself while a step is recorded."""
    tolerations = []
    for key, odds in ((MAINTENANCE, 0.4), (UNREACHABLE, 0.25)):
        if chance(rng, odds):
            length = rng.choice([{}, {"tolerationSeconds": 240}, {"tolerationSeconds": 600}])
            tolerations.append({"key": key, "operator": "Exists", "effect": "NoExecute", **length})
    return tolerations


def random_repulsion(rng: Random, app: str) -> Json:
    term = {"labelSelector": {"matchLabels": {"app": app}}, "topologyKey": rng.choice([HOSTNAME, HOSTNAME, ZONE])}
    required = {"requiredDuringSchedulingIgnoredDuringExecution": [term]}
    preferred = {"preferredDuringSchedulingIgnoredDuringExecution": [{"weight": 50, "podAffinityTerm": term}]}
    return {"podAntiAffinity": rng.choice([required, required, preferred])}


def random_pod_spec(rng: Random, app: str, loose: bool) -> Json:
    """A loose pod has no rule about other pods, so that it fits wherever its old pods were."""
    helper = [random_container(rng, "helper", rng.choice(["proxy", "proxy:latest"]))] if chance(rng, 0.25) else []
    spec = {
        "containers": [random_container(rng, app, f"{app}:1")],
        "tolerations": random_tolerations(rng),
        "priorityClassName": rng.choice(["", "", "", "low", "high"]),
        "runtimeClassName": SANDBOX if chance(rng, 0.2) else "",
        "affinity": random_repulsion(rng, app) if not loose and chance(rng, 0.35) else {},
        "topologySpreadConstraints": [random_spread(rng, app, ZONE)] if not loose and chance(rng, 0.25) else [],
    }
    place = rng.choice(["containers", "initContainers"])
    return without_empty(spec | {place: [*spec.get(place, []), *helper]})
