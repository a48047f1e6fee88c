"""Seeded random Kubernetes scenarios that each have volumes, a quota and a failed node, among much else."""

from __future__ import annotations

from collections.abc import Callable
from random import Random

import yaml

import kubernetes_more_objects as objects
from kubernetes_api import Json
from kubernetes_more_objects import MAINTENANCE, TEAM, claim_spec, manifest
from kubernetes_nodes import OUT_OF_SERVICE
from kubernetes_scenarios import DAEMON, FULL_SURGE, NAMES, RECREATE
from kubernetes_templates import ZONES, chance

BATCH = "analysis"
GATES = [{"name": "example.com/approval"}]
MOST_DEAD = 2  # with more, eviction may stop, and then it matters in which order they were noticed


def app_of(job: str) -> str:
    return job.rpartition("/")[2]


def workload(kind: str, job: str, pod_spec: Json, settings: Json) -> Json:
    labels = {"app": app_of(job)}
    selector = labels if kind == "ReplicationController" else {"matchLabels": labels}
    template = {"metadata": {"labels": dict(labels)}, "spec": pod_spec}
    return manifest(kind, job, spec=settings | {"selector": selector, "template": template})


class Author:
    """Writes one scenario's steps. A change that has nothing to act on writes none."""

    def __init__(self, rng: Random) -> None:
        self.rng = rng
        self.zones = ZONES[: rng.choice([2, 3, 3])]
        homes = self.zones + rng.choices(self.zones, k=rng.randint(4, 6) - len(self.zones))
        self.nodes = [objects.random_node(rng, f"node{number}", zone) for number, zone in enumerate(homes, start=1)]
        self.up = [node["name"] for node in self.nodes]
        self.dead: list[str] = []
        self.drained: list[str] = []
        self.tainted: list[str] = []
        self.workloads: dict[str, Json] = {}
        self.bounds: dict[str, range] = {}  # the counts that each job's autoscaler allows
        self.withheld: list[list[Json]] = []  # what some pod waits for
        self.disks = 0
        self.steps: list[Json] = []

    def submit(self, *documents: Json, healthy: bool = True) -> None:
        text = yaml.safe_dump_all(documents, sort_keys=False)
        self.steps.append({"submit": {"kubernetes": text} | ({} if healthy else {"healthy": False})})

    def jobs(self, *kinds: str) -> list[str]:
        return [job for job, each in self.workloads.items() if each["kind"] in kinds]

    # The start

    def set_up(self, jobs: list[str]) -> None:
        """Submit what the workloads will find there. Nodes that list images can only be written as manifests."""
        rng = self.rng
        documents = [manifest("Namespace", TEAM), *objects.random_classes(rng, self.zones)]
        documents += [manifest("PriorityClass", name, value=value) for name, value in objects.PRIORITIES.items()]
        documents += [self.local_volume() for _ in range(rng.randint(2, 5))]
        documents += [objects.random_runtime_class(rng), objects.random_quota(rng, "team", rng.randint(3, 7))]
        if chance(rng, 0.6):
            documents.append(objects.random_limit_range(rng))
        if chance(rng, 0.4):
            documents += [objects.attach_limit(rng, node) for node in self.up if chance(rng, 0.8)]
        if chance(rng, 0.4):
            images = [f"{app_of(job)}:1" for job in jobs] + ["proxy:latest"]
            sizes = {image: rng.randint(20, 1800) * 1_000_000 for image in images}
            documents += [objects.node_with_images(rng, self.nodes.pop(), sizes) for _ in range(rng.randint(1, 3))]
        self.submit(*documents)

    def local_volume(self) -> Json:
        """No two have the same size, since chance would choose between them."""
        self.disks += 1
        return objects.local_volume(f"local{self.disks}", 4 + self.disks * 7 % 31, self.rng.choice(self.up))

    def add_daemon_set(self) -> None:
        pod_spec = objects.random_pod_spec(self.rng, DAEMON, loose=True) | {"priorityClassName": "urgent"}
        self.workloads[DAEMON] = workload("DaemonSet", DAEMON, pod_spec, {})
        self.submit(self.workloads[DAEMON])

    def add_job(self) -> None:
        pod_spec = objects.random_pod_spec(self.rng, BATCH, loose=True) | {"restartPolicy": "Never"}
        spec = {"parallelism": self.rng.randint(2, 3), "completions": 5, "backoffLimit": self.rng.choice([0, 6, 6])}
        self.submit(manifest("Job", BATCH, spec=spec | {"template": {"spec": pod_spec}}))

    def add_stateful_set(self, job: str) -> None:
        rng = self.rng
        settings = {"replicas": rng.randint(2, 4), "volumeClaimTemplates": objects.random_claim_templates(rng)}
        if not job.startswith(TEAM) and chance(rng, 0.3):  # under a quota, its pods would race for the room
            settings["podManagementPolicy"] = "Parallel"
        if chance(rng, 0.3):
            settings["persistentVolumeClaimRetentionPolicy"] = {"whenScaled": "Delete"}
        pod_spec = objects.random_pod_spec(rng, app_of(job), loose=False)
        self.workloads[job] = workload("StatefulSet", job, pod_spec, settings)
        self.submit(self.workloads[job])

    def add_replicas(self, kind: str, job: str) -> None:
        rng = self.rng
        one_by_one = {"rollingUpdate": {"maxSurge": 1, "maxUnavailable": rng.choice([0, 1])}}
        strategy = rng.choice([FULL_SURGE, FULL_SURGE, RECREATE, RECREATE, one_by_one, {}])
        pod_spec = objects.random_pod_spec(rng, app_of(job), loose=strategy not in (FULL_SURGE, RECREATE))
        settings: Json = {"replicas": rng.randint(2, 4)} | ({"strategy": strategy} if kind == "Deployment" else {})
        if kind == "Deployment" and chance(rng, 0.08):
            pod_spec["schedulingGates"] = GATES
        documents = self.mount_something(job, pod_spec)
        self.workloads[job] = workload(kind, job, pod_spec, settings)
        if documents and chance(rng, 0.15):
            self.withheld.append([documents.pop(0)])
        self.submit(*documents, self.workloads[job])

    def mount_something(self, job: str, pod_spec: Json) -> list[Json]:
        """Perhaps give the pod a volume, and return the objects that it needs."""
        rng = self.rng
        app = app_of(job)
        source: Json = {"persistentVolumeClaim": {"claimName": app}}
        disks = []
        match rng.choice(["none", "none", "shared", "zonal", "exclusive", "ephemeral", "existing", "named"]):
            case "shared":
                spec = claim_spec("shared", 5, "ReadWriteMany")
            case "zonal":
                spec = claim_spec(rng.choice(["zonal", None, "early", "local"]), 10)
            case "exclusive":
                spec = claim_spec("zonal", 10, "ReadWriteOncePod")
            case "existing":
                spec = claim_spec(app, 10)
                disks = [objects.existing_disk(rng, f"{app}{size}", size, app, self.zones) for size in (30, 5, 20)]
            case "named":
                spec = claim_spec("", 10) | {"volumeName": app}
                disks = [objects.existing_disk(rng, app, 10, "", self.zones)]
            case "ephemeral":
                template = {"spec": claim_spec(rng.choice(["zonal", None]), 5)}
                pod_spec["volumes"] = [{"name": "scratch", "ephemeral": {"volumeClaimTemplate": template}}]
                return []
            case _:
                return []
        pod_spec["volumes"] = [{"name": "data", **source}]
        return [*disks, manifest("PersistentVolumeClaim", job, spec=spec)]

    # Changes to workloads

    def add_budget(self) -> None:
        job = self.rng.choice(self.jobs("Deployment", "StatefulSet"))
        bounds: list[Json] = [{"maxUnavailable": 1}, {"maxUnavailable": "50%"}, {"minAvailable": 2}]
        spec = {"selector": {"matchLabels": {"app": app_of(job)}}, **self.rng.choice(bounds)}
        self.submit(manifest("PodDisruptionBudget", job, spec=spec))

    def add_gated_pod(self) -> None:
        pod_spec = objects.random_pod_spec(self.rng, "task", loose=True)
        pod_spec.pop("tolerations", None)  # admission adds to them, so they could not be applied again
        self.submit(manifest("Pod", "task", spec=pod_spec | {"schedulingGates": GATES}))
        self.withheld.append([manifest("Pod", "task", spec=pod_spec)])

    def supply(self) -> None:
        self.submit(*(self.withheld.pop(0) if self.withheld else [self.local_volume()]))

    def add_urgent_work(self) -> None:
        container = {"name": "urgent", "image": "urgent:1", "resources": {"requests": {"cpu": "1700m"}}}
        pod_spec = {"containers": [container], "priorityClassName": "urgent"}
        documents = self.mount_something("urgent", pod_spec)
        self.submit(*documents, workload("Deployment", "urgent", pod_spec, {"replicas": self.rng.randint(2, 5)}))

    def roll_out(self) -> None:
        """A version that never turns ready is only for a workload that loses no old pod by chance."""
        job = self.rng.choice(self.jobs("Deployment", "StatefulSet", "DaemonSet"))
        spec = self.workloads[job]["spec"]
        pod_spec = spec["template"]["spec"]
        pod_spec["containers"][0]["image"] = f"{app_of(job)}:{len(self.steps) + 1}"
        pod_spec.pop("schedulingGates", None)
        timid = job in self.jobs("StatefulSet") or spec.get("strategy") in (FULL_SURGE, RECREATE)
        self.submit(self.workloads[job], healthy=not (timid and chance(self.rng, 0.15)))

    def stop(self) -> None:
        if jobs := self.jobs("Deployment", "ReplicationController"):
            job = self.rng.choice(jobs)
            del self.workloads[job]
            self.steps.append({"stop": job})

    def scale(self) -> None:
        """Only a StatefulSet shrinks, since chance chooses among the pods of the others."""
        job = self.rng.choice(self.jobs("Deployment", "StatefulSet", "ReplicationController"))
        spec = self.workloads[job]["spec"]
        changes = [-2, -1, 1, 2] if job in self.jobs("StatefulSet") else [1, 2]
        count = max(0, spec["replicas"] + self.rng.choice(changes))
        if job not in self.bounds or count in self.bounds[job]:
            spec["replicas"] = count
            self.steps.append({"scale": {"job": job, "count": count}})

    def autoscale(self) -> None:
        job = self.rng.choice(self.jobs("Deployment", "StatefulSet"))
        kind, spec = self.workloads[job]["kind"], self.workloads[job]["spec"]
        least = max(1, spec["replicas"] + self.rng.choice([-2, 1] if kind == "StatefulSet" else [1, 2]))
        self.bounds[job] = range(least, least + 2)
        if spec["replicas"]:
            spec["replicas"] = min(max(spec["replicas"], least), least + 1)
        target = {"apiVersion": "apps/v1", "kind": kind, "name": app_of(job)}
        bounds = {"scaleTargetRef": target, "minReplicas": least, "maxReplicas": least + 1}
        self.submit(manifest("HorizontalPodAutoscaler", job, spec=bounds))

    def change_quota(self) -> None:
        self.submit(objects.random_quota(self.rng, self.rng.choice(["team", "team", "extra"]), self.rng.randint(2, 9)))

    def limit_storage(self) -> None:
        """Have a StatefulSet grow under a quota on claims, if no claim of another sort is still to be made."""
        own = [job for job in self.jobs("StatefulSet") if job.startswith(TEAM) and job not in self.bounds]
        pod_specs = [each["spec"]["template"]["spec"] for each in self.workloads.values()]
        ephemeral = any("ephemeral" in volume for spec in pod_specs for volume in spec.get("volumes", []))
        if own and not self.withheld and not ephemeral:
            self.submit(objects.random_storage_quota(self.rng))
            spec = self.workloads[own[0]]["spec"]
            spec["replicas"] += 2
            self.steps.append({"scale": {"job": own[0], "count": spec["replicas"]}})

    def change_limit_range(self) -> None:
        self.submit(objects.random_limit_range(self.rng))

    # Changes to nodes

    def take_nodes(self, most: int) -> list[str]:
        """Take up to so many nodes out of service, but leave two."""
        nodes = self.rng.sample(self.up, max(0, min(most, len(self.up) - 2)))
        self.up = [node for node in self.up if node not in nodes]
        return nodes

    def fail(self) -> None:
        if nodes := self.take_nodes(min(self.rng.choice([1, 1, 2]), MOST_DEAD - len(self.dead))):
            self.dead += nodes
            self.steps.append({"fail": nodes})

    def drain(self) -> None:
        if nodes := self.take_nodes(1):
            self.drained += nodes
            self.steps.append({"drain": nodes})

    def drain_dead_node(self) -> None:
        if self.dead:
            self.steps.append({"drain": self.dead[:1]})

    def declare_out_of_service(self) -> None:
        if self.dead:
            self.steps.append({"taint": {"nodes": self.dead[:1], "add": [f"{OUT_OF_SERVICE}=nodeshutdown:NoExecute"]}})

    def recover(self) -> None:
        if nodes := self.dead or self.drained:
            self.up.append(nodes.pop(0))
            self.steps.append({"recover": self.up[-1:]})

    def remove(self) -> None:
        if nodes := [self.dead.pop(0)] if self.dead and chance(self.rng, 0.8) else self.take_nodes(1):
            self.steps.append({"remove": nodes})

    def taint(self) -> None:
        """Add or lift a taint. NoSchedule keeps a pod whose toleration has run out from coming back."""
        if self.tainted:
            self.steps.append({"taint": {"nodes": self.tainted, "remove": [MAINTENANCE]}})
            self.up += self.tainted
            self.tainted = []
        elif nodes := self.take_nodes(1):
            self.tainted = nodes
            taints = [f"{MAINTENANCE}=now:{effect}" for effect in ("NoExecute", "NoSchedule")]
            self.steps.append({"taint": {"nodes": nodes, "add": taints}})

    def add_node(self) -> None:
        node = objects.random_node(self.rng, f"extra{len(self.steps) + 1}", self.rng.choice(self.zones))
        self.up.append(node["name"])
        self.steps.append({"add": [node]})


def random_changes(rng: Random, author: Author) -> list[Callable[[], None]]:
    """A failure comes early, so that a recording which a race cuts short still has it."""
    others = [author.roll_out, author.roll_out, author.scale, author.scale, author.autoscale, author.change_quota]
    others += [author.change_quota, author.change_limit_range, author.add_gated_pod, author.add_urgent_work]
    others += [author.drain, author.drain, author.taint, author.taint, author.add_node, author.fail, author.supply]
    others += [author.stop, author.limit_storage, author.drain_dead_node, author.declare_out_of_service]
    first, *rest = rng.sample(others, 5)
    early = [author.fail, first]
    later = [rng.choice([author.recover, author.remove]), *rest]
    return rng.sample(early, len(early)) + rng.sample(later, len(later))


def more_scenario(seed: int) -> Json:
    rng = Random(seed)
    author = Author(rng)
    # Jobs are named in the order in which they get their turn, since a new scheduler tries pending pods by name.
    apps = sorted(rng.sample(NAMES, 3))
    outside = rng.choice([1, 2, 2])
    jobs = apps[:outside] + [f"{TEAM}/{app}" for app in apps[outside:]]
    kinds = [
        "StatefulSet",
        "Deployment",
        rng.choice(["StatefulSet", "Deployment", "Deployment", "ReplicationController"]),
    ]
    rng.shuffle(kinds)
    author.set_up(jobs)
    if chance(rng, 0.3):
        author.add_daemon_set()
    if chance(rng, 0.12):
        author.add_job()
    for kind, job in zip(kinds, jobs, strict=True):
        if kind == "StatefulSet":
            author.add_stateful_set(job)
        else:
            author.add_replicas(kind, job)
    if chance(rng, 0.4):
        author.add_budget()
    for change in random_changes(rng, author):
        change()
    while author.withheld:
        author.supply()
    scoring = rng.choice(["LeastAllocated", "LeastAllocated", "MostAllocated"])
    return {
        "version": 1,
        "title": f"Volumes, quotas and failures {seed}",
        "policy": {"preset": "kubernetes", "strategy": scoring},
        "nodes": author.nodes,
        "steps": author.steps,
    }
