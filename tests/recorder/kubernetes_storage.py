"""Stands in for two storage drivers: one makes disks in a zone, and the other file systems that every node reaches.

Nothing attaches a volume, so no pod suffers a multi-attach error.
"""

from __future__ import annotations

from kubernetes_api import Api, Json, nudge
from kubernetes_nodes import NODES

CLAIMS = "/api/v1/persistentvolumeclaims"
VOLUMES = "/api/v1/persistentvolumes"
CLASSES = "/apis/storage.k8s.io/v1/storageclasses"
ZONE = "topology.kubernetes.io/zone"
ZONAL_DRIVER, SHARED_DRIVER = "ebs.csi.aws.com", "efs.csi.aws.com"
MADE_BY = "pv.kubernetes.io/provisioned-by"


def zone_for(api: Api, claim: Json) -> str:
    """The zone of the node that the scheduler chose, or else the only one that the claim's class allows."""
    if node := claim["metadata"]["annotations"].get("volume.kubernetes.io/selected-node"):
        return str(api.call("GET", f"{NODES}/{node}")["metadata"]["labels"][ZONE])
    allowed = api.call("GET", f"{CLASSES}/{claim['spec']['storageClassName']}")["allowedTopologies"]
    (zone,) = allowed[0]["matchLabelExpressions"][0]["values"]
    return str(zone)


def reach(key: str, values: list[str]) -> Json:
    """A volume's node affinity."""
    term = {"matchExpressions": [{"key": key, "operator": "In", "values": values}]}
    return {"required": {"nodeSelectorTerms": [term]}}


def volume_for(api: Api, claim: Json, driver: str) -> Json:
    meta, wanted = claim["metadata"], claim["spec"]
    spec = {key: wanted[key] for key in ("accessModes", "storageClassName", "volumeMode")} | {
        "capacity": wanted["resources"]["requests"],
        "persistentVolumeReclaimPolicy": "Delete",
        "claimRef": {key: meta[key] for key in ("namespace", "name", "uid")},
        "csi": {"driver": driver, "volumeHandle": meta["uid"]},
    }
    if driver == ZONAL_DRIVER:
        spec["nodeAffinity"] = reach(ZONE, [zone_for(api, claim)])
    return {"metadata": {"name": f"pvc-{meta['uid']}", "annotations": {MADE_BY: driver}}, "spec": spec}


def unbound_claims(api: Api) -> list[Json]:
    return [claim for claim in api.items(CLAIMS) if claim["status"]["phase"] == "Pending"]


def provision(api: Api) -> bool:
    """Make a volume for each claim that is handed to a driver. Say whether any claim is on its way to being bound."""
    claims = unbound_claims(api)
    promised = {volume["spec"].get("claimRef", {}).get("uid") for volume in api.items(VOLUMES)} if claims else set()
    busy = False
    for claim in claims:
        driver = claim["metadata"].get("annotations", {}).get("volume.kubernetes.io/storage-provisioner")
        if claim["metadata"]["uid"] in promised:
            nudge(api, CLAIMS, claim)  # after a conflict between its own workers, the binder waits for its timer
            busy = True
        elif driver in (ZONAL_DRIVER, SHARED_DRIVER):
            api.call("POST", VOLUMES, volume_for(api, claim, driver))
            busy = True
    return busy


def retry_claims(api: Api) -> None:
    """Have the binder look at the unbound claims again, as its timer would."""
    for claim in unbound_claims(api):
        nudge(api, CLAIMS, claim)
