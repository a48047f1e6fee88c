"""Plays a step on a real cluster, and takes the races out of it where it can.

Controllers, scheduler and kubelets move in turn, each when the control plane is at rest. Every pod starts behind a
scheduling gate, so the scheduler sees it only in its turn. That is one of the orders that a real cluster may take.
"""

from __future__ import annotations

from itertools import groupby

import kubernetes_races as races
import kubernetes_storage as storage
import kubernetes_tolerations as tolerations
from kubernetes_admission import Maker
from kubernetes_api import Json, wait_for
from kubernetes_cluster import WORKLOADS, Cluster, manifests_of
from kubernetes_drain import evict
from kubernetes_pods import Pod, finish_deletion, release, start
from kubernetes_races import History, Placement, Unrepeatable
from kubernetes_scheduler import Scheduler

MAKES_ROOM = {"add", "recover", "scale", "stop", "taint"}
MAKES_NO_ROOM = {*WORKLOADS, "PodDisruptionBudget"}
REPLICATED = ("ReplicaSet", "ReplicationController")


class Player:
    """Plays the steps of one scenario."""

    def __init__(self, cluster: Cluster, scheduler: Scheduler) -> None:
        self.cluster = cluster
        self.api = cluster.api
        self.scheduler = scheduler
        self.pods: list[Pod] = []  # as of the last rest
        self.stranded: list[Pod] = []  # those apart that terminate on a dead node
        self.eras: dict[str, int] = {}  # each placed pod's uid in order, with how many waits came before it
        self.waits = 0
        self.short: set[Maker] = set()  # those that a quota had left short at the last rest
        self.room = (0, 0)  # how often admission's rules had changed by then, and how many pods were stranded
        self.elapsed = 0  # the seconds of toleration that have run out in this step
        self.stale = 0  # how many of the scheduler's attempts came before the last change
        self.history = History([])
        self.turns: list[str] = []  # the jobs that go first, at equal priority
        self.late = False

    def play(self, step: Json) -> History:
        self.history = History(self.pods)
        self.turns = []
        self.late = False
        self.elapsed = 0
        self.waits += "wait" in step
        if self.needs_new_scheduler(step):
            self.scheduler.stop()
        self.stale = len(self.scheduler.attempts())
        self.cluster.apply(step)
        self.await_rest()
        self.note_surge_beside_removals()
        moves = (
            self.start_scheduler,
            self.schedule,
            self.evict,
            self.drain_next_node,
            self.start_pods,
            self.retry_jobs,
            self.run_out_tolerations,
            self.refresh_messages,
        )
        while any(move() for move in moves):
            self.await_rest()
        races.check(self.history, self.pods)
        self.sort_daemon_placements()
        return self.history

    def needs_new_scheduler(self, step: Json) -> bool:
        """A new one sees the whole change at once. An old one also keeps stale counts of the nodes with an image."""
        kinds = {manifest["kind"] for manifest in manifests_of(step)}
        makes_room = bool(step.keys() & MAKES_ROOM or kinds - MAKES_NO_ROOM)
        return "remove" in step or "Node" in kinds or (makes_room and any(pod.refused for pod in self.pods))

    # Coming to rest

    def await_rest(self) -> None:
        before = self.pods
        wait_for("the controllers", self.is_at_rest)
        self.note_losses(before)
        self.note_placements(before)
        self.check_quotas(before)

    def is_at_rest(self) -> bool:
        revision = self.cluster.plane.await_rest()
        pods = self.cluster.pods()
        self.pods = [pod for pod in pods if not pod.terminating]
        stranding = self.cluster.nodes.stranding() if len(pods) > len(self.pods) else set()
        self.stranded = [pod for pod in pods if pod.terminating and pod.node in stranding]
        self.history.note_disruptions(pods)
        if self.end_pods(pods) or self.provision() or self.cluster.admission.expire(self.stranded):
            return False
        if self.is_scheduling() or self.cluster.admission.retry(pods):
            return False
        content = self.cluster.jobs_have_their_pods(self.pods) and self.cluster.autoscalers_are_content()
        return content and self.api.revision() == revision

    def is_scheduling(self) -> bool:
        waiting = [pod for pod in self.pods if not (pod.node or pod.gated or pod.held)]
        if not waiting or not self.scheduler.is_running():
            return False
        hopefuls = self.scheduler.hopefuls()
        return any(not pod.refused or pod.name in hopefuls for pod in waiting)

    def end_pods(self, pods: list[Pod]) -> bool:
        """Do the part of the kubelets, and of the collector of pods whose node has gone, which takes a minute."""
        orphans = [pod for pod in pods if pod.node in self.cluster.nodes.removed]
        ending = [pod for pod in pods if pod.terminating and pod not in self.stranded + orphans]
        self.history.ousted.update(pod.uid for pod in orphans)
        for pod in orphans + ending:
            if pod.item["metadata"].get("deletionGracePeriodSeconds") != 0:
                finish_deletion(self.api, pod)
        return bool(orphans or ending)

    def provision(self) -> bool:
        return self.cluster.has_claims() and storage.provision(self.api)

    def check_quotas(self, before: list[Pod]) -> None:
        """One that was short already has had its chance, unless room has opened since."""
        admission = self.cluster.admission
        short = admission.short_under_quota()
        room = admission.changes, len(self.stranded)
        known = {pod.uid for pod in before}
        opened = room != self.room or bool(known - {pod.uid for pod in self.pods})
        races.check_quota([pod for pod in self.pods if pod.uid not in known], short if opened else short - self.short)
        self.short = short
        self.room = room

    def note_losses(self, before: list[Pod]) -> None:
        kept = {pod.uid for pod in self.pods}
        lost = [pod for pod in before if pod.node and pod.uid not in kept]
        if not lost:
            return
        self.stale = len(self.scheduler.attempts())
        tainted = self.cluster.nodes.evicting()
        for pod in lost:
            self.history.lost.append(pod)
            if pod.kind == "DaemonSet" and pod.node in tainted and self.is_current(pod):
                self.history.ousted.add(pod.uid)  # its own controller may be quicker than the eviction
            chosen = pod.kind in REPLICATED and pod.uid not in self.history.ousted
            if chosen and races.is_tied(pod, before, self.pods, self.eras):
                self.history.tied.add((pod.job, pod.version))
                self.history.doubt_later_scores()
        if races.a_job_fails(self.history):
            self.history.doubt_later_scores()

    def note_placements(self, before: list[Pod], afresh: bool = False) -> None:
        placed = [pod for pod in self.pods if pod.node and pod.uid not in self.eras]
        if not placed:
            return
        attempts = self.scheduler.attempts()
        last_try = {attempt.pod: at for at, attempt in enumerate(attempts)}
        refused = {pod.uid for pod in before if pod.refused and not afresh}
        for pod in sorted(placed, key=lambda pod: last_try[pod.name]):
            self.eras[pod.uid] = self.waits
            scores = attempts[last_try[pod.name]].scores
            searched = bool(scores) or not any(lost.priority < pod.priority for lost in self.history.lost)
            placement = Placement(pod, scores, self.late, pod.uid in refused, searched, self.elapsed)
            self.history.placements.append(placement)
            self.stale = max(self.stale, last_try[pod.name] + 1)

    def note_surge_beside_removals(self) -> None:
        """A Deployment that both surges and removes pods does so while the scheduler places the first new ones."""
        for job in {pod.job for pod in self.history.lost}:
            workload = self.cluster.workloads[job]
            if workload.kind == "Deployment" and any(pod.job == job and pod.gated for pod in self.pods):
                replicas = self.api.call("GET", workload.path)["spec"]["replicas"]
                if sum(pod.job == job for pod in self.pods) > replicas:
                    self.history.doubt_later_scores()

    def sort_daemon_placements(self) -> None:
        """A DaemonSet's pods are made in a random order, and do not compete. They are listed in the nodes' order."""
        runs = [list(run) for _, run in groupby(self.history.placements, key=lambda placement: placement.pod.job)]
        for run in runs:
            if run[0].pod.kind == "DaemonSet":
                run.sort(key=lambda placement: self.cluster.nodes.names.index(str(placement.pod.node)))
        self.history.placements = [placement for run in runs for placement in run]

    # Whose turn it is

    def job_turn(self, pod: Pod) -> tuple[int, bool, int]:
        """The highest priority goes first, then DaemonSets, and then the jobs in order."""
        return -pod.priority, pod.kind != "DaemonSet", [*self.turns, *self.cluster.workloads].index(pod.job)

    def is_current(self, pod: Pod) -> bool:
        return pod.version == self.cluster.workloads[pod.job].version

    def turn(self, pod: Pod) -> tuple[object, ...]:
        return self.job_turn(pod), pod.ordinal, self.is_current(pod), pod.version

    def backs_off(self, pod: Pod) -> bool:
        """A Job replaces a lost pod only after a delay, so others go first."""
        return pod.kind == "Job" and any(lost.job == pod.job for lost in self.history.lost)

    def in_order_of_placement(self, pods: list[Pod]) -> list[Pod]:
        order = list(self.eras)
        return sorted(pods, key=lambda pod: order.index(pod.uid))

    # The moves. Each says whether it had anything to do.

    def evict(self) -> bool:
        remaining = {pod for drain in self.cluster.drains for pod in drain.remaining(self.pods)}
        in_turn = sorted(remaining, key=lambda pod: (self.job_turn(pod), self.is_current(pod), pod.ordinal))
        evicted = {pod.uid for pod in in_turn if evict(self.api, pod)}
        self.history.ousted |= evicted
        return bool(evicted)

    def drain_next_node(self) -> bool:
        for drain in self.cluster.drains:
            if drain.waiting and not drain.remaining(self.pods + self.stranded):
                drain.take_next_node(self.cluster.plane, self.pods + self.stranded)
                self.turns = [pod.job for pod in self.in_order_of_placement(drain.remaining(self.pods))]
                return True
        return False

    def start_scheduler(self) -> bool:
        """Start the scheduler if it is stopped. It tries the pending pods at once, so daemons must be among them."""
        if self.scheduler.is_running():
            return False
        before = self.pods
        queue = [pod for pod in before if pod.refused or (pod.gated and pod.kind == "DaemonSet")]
        for pod in queue:
            if pod.gated:
                release(self.api, pod)
        claims = storage.unbound_claims(self.api) if queue else []
        self.stale = 0
        self.scheduler.start()
        names = {pod.name for pod in queue}
        wait_for("the scheduler", lambda: names <= {attempt.pod for attempt in self.scheduler.attempts()})
        wait_for("the scheduler", self.is_at_rest)
        self.note_losses(before)
        known = len(self.history.placements)
        self.note_placements(before, afresh=True)
        placed = [placement.pod for placement in self.history.placements[known:]]
        self.check_first_pass(placed, queue, [pod for pod in before if pod.gated and pod not in queue])
        races.check_shared_claims(placed, {"{namespace}/{name}".format(**claim["metadata"]) for claim in claims})
        self.check_quotas(before)
        return True

    def check_first_pass(self, placed: list[Pod], queue: list[Pod], new: list[Pod]) -> None:
        """A new scheduler goes by name. No pod may have got a node ahead of its turn that way."""
        for pod in placed:
            passed = [other for other in queue if other.priority == pod.priority and other.name > pod.name]
            if any(self.turn(other) < self.turn(pod) for other in passed):
                raise Unrepeatable("pending pods of several jobs or versions competed")
            if new and pod.kind != "DaemonSet":
                raise Unrepeatable(f"a pending pod of {pod.job} raced with new pods")

    def refresh_messages(self) -> bool:
        """Have a new scheduler try the pending pods, if the cluster has changed since any was refused."""
        fresh = {attempt.pod for attempt in self.scheduler.attempts()[self.stale :]}
        if all(pod.name in fresh for pod in self.pods if pod.refused):
            return False
        self.scheduler.stop()
        known = len(self.history.placements)
        self.start_scheduler()
        if len(self.history.placements) > known:
            raise Unrepeatable("a pod was placed only when the scheduler began afresh")
        return True

    def run_out_tolerations(self) -> bool:
        """Go on to the next moment at which a toleration of a NoExecute taint may run out."""
        tainted = self.cluster.nodes.evicting()
        for pod in (placement.pod for placement in self.history.placements):
            if tolerations.is_on_borrowed_time(pod, tainted.get(str(pod.node), set())):
                raise Unrepeatable(f"{pod.job} went to a node that will evict it, so the step may never end")
        exposed = [pod for pod in self.pods if pod.node in tainted]
        deadline = tolerations.next_deadline(exposed, self.elapsed)
        if deadline is None:
            return False
        self.elapsed = deadline
        self.late = False
        self.turns = []
        tolerations.run_out(self.cluster.plane, exposed, deadline)
        return True

    def schedule(self) -> bool:
        return self.release_first_job([pod for pod in self.pods if pod.gated and not self.backs_off(pod)])

    def retry_jobs(self) -> bool:
        self.late = True
        return self.release_first_job([pod for pod in self.pods if pod.gated])

    def release_first_job(self, gated: list[Pod]) -> bool:
        gated.sort(key=self.turn)
        for pod in gated:
            if pod.job != gated[0].job or self.decide(pod).preempting:
                break
        return bool(gated)

    def decide(self, pod: Pod) -> Pod:
        """Let the scheduler see the pod, and return it as that has left it."""

        def is_decided() -> bool:
            nonlocal pod
            self.provision()
            pod = Pod.parse(self.api.call("GET", pod.path))
            return bool(pod.node) or pod.refused or pod.preempting

        release(self.api, pod)
        wait_for("the scheduler", is_decided)
        return pod

    def start_pods(self) -> bool:
        """Start the placed pods in order. A Deployment's rollout gets to act on each before the next."""
        placed = [pod for pod in self.pods if pod.node and pod.node not in self.cluster.nodes.dead]
        unstarted = self.in_order_of_placement([pod for pod in placed if not pod.started])
        outdated = {pod.job for pod in self.pods if not self.is_current(pod)}
        for pod in unstarted:
            workload = self.cluster.workloads[pod.job]
            start(self.api, pod, self.cluster.is_healthy(pod), rank=list(self.eras).index(pod.uid))
            self.late = True
            if workload.kind == "Deployment" and pod.job in outdated and self.is_current(pod):
                break
        return bool(unstarted)
