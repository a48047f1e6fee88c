"""Plays a step on a real cluster, and takes the races out of it where it can.

Controllers, scheduler and kubelets move in turn, each when the control plane is at rest. Every pod starts behind a
scheduling gate, so the scheduler sees it only in its turn. That is one of the orders that a real cluster may take.
"""

from __future__ import annotations

from itertools import groupby

import kubernetes_races as races
from kubernetes_api import Json, wait_for
from kubernetes_cluster import Cluster
from kubernetes_drain import evict
from kubernetes_pods import Pod, finish_deletion, release, start
from kubernetes_races import History, Placement, Unrepeatable
from kubernetes_scheduler import Scheduler

MAKES_ROOM = {"add", "recover", "scale", "stop"}


class Player:
    """Plays the steps of one scenario."""

    def __init__(self, cluster: Cluster, scheduler: Scheduler) -> None:
        self.cluster = cluster
        self.api = cluster.api
        self.scheduler = scheduler
        self.pods: list[Pod] = []  # as of the last rest
        self.eras: dict[str, int] = {}  # each placed pod's uid in order, with how many waits came before it
        self.waits = 0
        self.evicted: set[str] = set()
        self.history = History([])
        self.turns: list[str] = []  # the jobs that go first, at equal priority
        self.late = False

    def play(self, step: Json) -> History:
        self.history = History(self.pods)
        self.turns = []
        self.late = False
        self.waits += "wait" in step
        if step.keys() & MAKES_ROOM and any(pod.refused for pod in self.pods):
            self.scheduler.stop()  # so that it sees the whole change at once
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
        )
        while any(move() for move in moves):
            self.await_rest()
        races.check(self.history, self.pods)
        self.sort_daemon_placements()
        return self.history

    # Coming to rest

    def await_rest(self) -> None:
        before = self.pods
        wait_for("the controllers", self.is_at_rest)
        self.note_losses(before)
        self.note_placements(before)

    def is_at_rest(self) -> bool:
        revision = self.cluster.plane.await_rest()
        self.pods = self.cluster.pods()
        terminating = [pod for pod in self.pods if pod.terminating]
        for pod in terminating:
            if pod.item["metadata"]["deletionGracePeriodSeconds"]:
                finish_deletion(self.api, pod)
        undecided = any(not (pod.node or pod.gated or pod.refused) for pod in self.pods)
        if terminating or (undecided and self.scheduler.is_running()):
            return False
        return self.cluster.jobs_have_their_pods(self.pods) and self.api.revision() == revision

    def note_losses(self, before: list[Pod]) -> None:
        kept = {pod.uid for pod in self.pods}
        for pod in before:
            if pod.node and pod.uid not in kept:
                self.history.lost.append(pod)
                chosen = pod.kind == "ReplicaSet" and pod.uid not in self.evicted and not self.was_preempted(pod)
                if chosen and races.is_tied(pod, before, self.pods, self.eras):
                    self.history.tied.add((pod.job, pod.version))
                    self.history.doubt_later_scores()

    def was_preempted(self, lost: Pod) -> bool:
        new = [pod for pod in self.pods if pod.uid not in self.eras]
        return any(pod.node == lost.node and pod.priority > lost.priority for pod in new)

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
            self.history.placements.append(Placement(pod, scores, self.late, retried=pod.uid in refused))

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
                run.sort(key=lambda placement: self.cluster.nodes.index(str(placement.pod.node)))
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
        self.evicted |= evicted
        return bool(evicted)

    def drain_next_node(self) -> bool:
        for drain in self.cluster.drains:
            if drain.waiting and not drain.remaining(self.pods):
                drain.take_next_node(self.cluster.plane, self.pods)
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
        self.scheduler.start()
        names = {pod.name for pod in queue}
        wait_for("the scheduler", lambda: names <= {attempt.pod for attempt in self.scheduler.attempts()})
        wait_for("the scheduler", self.is_at_rest)
        self.note_losses(before)
        known = len(self.history.placements)
        self.note_placements(before, afresh=True)
        self.check_first_pass([placement.pod for placement in self.history.placements[known:]], queue)
        return True

    def check_first_pass(self, placed: list[Pod], queue: list[Pod]) -> None:
        """A new scheduler goes by name. No pod may have got a node ahead of its turn that way."""
        for pod in placed:
            passed = [other for other in queue if other.priority == pod.priority and other.name > pod.name]
            if any(self.turn(other) < self.turn(pod) for other in passed):
                raise Unrepeatable("pending pods of several jobs or versions competed")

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
            pod = Pod.parse(self.api.call("GET", pod.path))
            return bool(pod.node) or pod.refused or pod.preempting

        release(self.api, pod)
        wait_for("the scheduler", is_decided)
        return pod

    def start_pods(self) -> bool:
        """Start the placed pods in order. A Deployment's rollout gets to act on each before the next."""
        unstarted = self.in_order_of_placement([pod for pod in self.pods if pod.node and not pod.started])
        outdated = {pod.job for pod in self.pods if not self.is_current(pod)}
        for pod in unstarted:
            workload = self.cluster.workloads[pod.job]
            start(self.api, pod, ready=pod.version not in workload.unhealthy)
            self.late = True
            if workload.kind == "Deployment" and pod.job in outdated and self.is_current(pod):
                break
        return bool(unstarted)
