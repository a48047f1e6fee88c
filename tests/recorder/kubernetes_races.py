"""Finds the steps whose outcome hung on a race, or on chance that a pin cannot express.

These checks read only what the real cluster did.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

from kubernetes_admission import Maker
from kubernetes_pods import Pod


class Unrepeatable(Exception):
    """Another run of the step could have ended otherwise, with the same pins."""


@dataclass
class Placement:
    pod: Pod
    scores: dict[str, dict[str, int]]
    late: bool  # it came after a pod turned ready, or after a Job's back-off
    retried: bool  # the running scheduler had refused it, and tried again by itself
    searched: bool  # every node was tried, and not just one that a preemption had cleared
    moment: int  # the seconds of toleration that had run out before it


@dataclass
class History:
    """What happened in one step."""

    before: list[Pod]
    placements: list[Placement] = field(default_factory=list)
    lost: list[Pod] = field(default_factory=list)
    ousted: set[str] = field(default_factory=set)  # the uids of lost pods that their controller did not choose
    preempted: set[str] = field(default_factory=set)  # those of them that made way for another pod
    tied: set[tuple[str, int]] = field(default_factory=set)  # jobs and versions that lost a pod by chance
    sure: int | None = None  # how many placements came before chance or a race first bore on the scores

    def note_disruptions(self, pods: list[Pod]) -> None:
        self.ousted.update(pod.uid for pod in pods if pod.disruption)
        self.preempted.update(pod.uid for pod in pods if pod.disruption == "PreemptionByScheduler")

    def doubt_later_scores(self) -> None:
        if self.sure is None:
            self.sure = len(self.placements)


def is_tied(lost: Pod, before: list[Pod], after: list[Pod], eras: dict[str, int]) -> bool:
    """Say whether a ReplicaSet could as well have removed a pod on another node.

    Ages are trusted only across a `wait`, so `eras` has the number of those before each pod's placement.
    """
    owned = "pod-template-hash" in lost.item["metadata"].get("labels", {})
    crowds = Counter(pod.node for pod in before if owned and pod.job == lost.job)

    def rank(pod: Pod) -> tuple[object, ...]:
        return pod.item["metadata"].get("ownerReferences"), pod.ready, crowds[pod.node], eras.get(pod.uid)

    kept = {pod.uid for pod in after}
    rivals = [pod for pod in before if pod.uid in kept and pod.node and rank(pod) == rank(lost)]
    return any((pod.node, pod.version) != (lost.node, lost.version) for pod in rivals)


def a_job_fails(history: History) -> bool:
    """A Job that has lost too many pods ends the rest a second later, while other jobs' pods are being replaced."""
    lost = [pod for pod in history.lost if pod.kind == "Job"]
    hit = {pod.job for pod in lost if pod.uid in history.ousted}
    return any(pod.job in hit and pod.uid not in history.ousted for pod in lost)


def check_preempted_sets(history: History) -> None:
    """A StatefulSet replaces a victim only if its lower pods still run, so it matters which is gone first."""
    victims = Counter(pod.job for pod in history.lost if pod.kind == "StatefulSet" and pod.uid in history.preempted)
    for job, count in victims.items():
        if count > 1:
            raise Unrepeatable(f"{job} raced with the preemption of its pods")


def check_ties(history: History, after: list[Pod]) -> None:
    for job, version in history.tied:
        if any((pod.job, pod.version) == (job, version) for pod in after):
            raise Unrepeatable(f"chance chose which pods of {job} stay")


def check_doubtful_placements(history: History, after: list[Pod]) -> None:
    """Where the order of removals is in doubt, it must not have decided which nodes passed the filters."""
    doubtful = [] if history.sure is None else history.placements[history.sure :]
    if not doubtful:
        return
    choices = {frozenset(placement.scores) for placement in doubtful}
    vacated = {pod.node for pod in history.lost}
    jobs = {placement.pod.job for placement in doubtful}
    if len(choices) > 1 or not vacated <= choices.pop() or any(pod.refused and pod.job in jobs for pod in after):
        raise Unrepeatable("the order in which old pods went decided where new ones fit")


def check_order(history: History) -> None:
    """The order of different jobs' pods must not have hung on how soon a pod turns ready, or is tried again."""
    for moment in {placement.moment for placement in history.placements}:
        late = {each.pod.job for each in history.placements if each.late and each.moment == moment}
        if len(late) > 1:
            raise Unrepeatable(f"{' and '.join(sorted(late))} raced to place their next pods")
    for at, placement in enumerate(history.placements):
        following = {later.pod.job for later in history.placements[at:]}
        if placement.retried and (history.lost or len(following) > 1):
            raise Unrepeatable(f"a pending pod of {placement.pod.job} raced with other changes")


def check_daemon_sets(history: History, after: list[Pod]) -> None:
    """A DaemonSet updates its nodes in a random order, so an update must reach all of them or none."""
    updated = [pod for pod in history.lost if pod.kind == "DaemonSet" and pod.uid not in history.ousted]
    for job, version in {(pod.job, pod.version) for pod in updated}:
        if any((pod.job, pod.version) == (job, version) for pod in after):
            raise Unrepeatable(f"chance chose which nodes {job} updated")
        placed = sum(placement.pod.job == job for placement in history.placements)
        old = [pod for pod in history.before if pod.job == job]
        if len({pod.ready for pod in old}) > 1 and placed and placed != sum(pod.ready for pod in old):
            raise Unrepeatable(f"chance chose the order in which {job} updated its nodes")


def check_stuck_daemons(history: History, after: list[Pod]) -> None:
    """An update that sticks at its first node might have begun at another, and gone further."""
    known = {(pod.job, pod.version) for pod in history.before}
    for pod in after:
        is_stuck = pod.kind == "DaemonSet" and pod.refused and (pod.job, pod.version) not in known
        if is_stuck and any(old.job == pod.job and old.version != pod.version for old in after):
            raise Unrepeatable(f"chance chose the node at which the update of {pod.job} stuck")


def check_quota(made: list[Pod], rivals: set[Maker]) -> None:
    """Controllers make pods side by side, so none may have taken room under a quota that a rival still lacks."""
    for pod in made:
        if any(rival.namespace == pod.namespace and rival.uid != pod.owner for rival in rivals):
            raise Unrepeatable(f"{pod.job} raced with another controller for room under a quota")


def check_shared_claims(placed: list[Pod], unbound: set[str]) -> None:
    """Pods that are tried in one pass may or may not see the volume that the first of them has asked for."""
    users = Counter(claim for pod in placed for claim in pod.claims & unbound)
    if any(count > 1 for count in users.values()):
        raise Unrepeatable("pods raced with the binding of a claim that they share")


def check(history: History, after: list[Pod]) -> None:
    check_ties(history, after)
    check_doubtful_placements(history, after)
    check_order(history)
    check_preempted_sets(history)
    check_daemon_sets(history, after)
    check_stuck_daemons(history, after)
