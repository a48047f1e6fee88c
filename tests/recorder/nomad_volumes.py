"""Registers CSI volumes with a real Nomad server, and claims and releases them as its clients would."""

from __future__ import annotations

from nomad_server import Json, Server, as_list

READ_CLAIM, WRITE_CLAIM = 0, 1
NODE_DETACHED = 1


def name_index(alloc: Json) -> int:
    return int(alloc["Name"].rsplit("[", 1)[1].rstrip("]"))


def group_in_full(server: Server, alloc: Json) -> Json:
    """The group as the allocation runs it, which may be of an earlier version than the job."""
    groups: list[Json] = server.get(f"allocation/{alloc['ID']}")["Job"]["TaskGroups"]
    return next(group for group in groups if group["Name"] == alloc["TaskGroup"])


def register_volume(server: Server, what: Json, more: Json | None = None) -> None:
    """`what` is the value of a `volume` step, and `more` has further fields of Nomad's record."""
    capability = {"AccessMode": what.get("access_mode", "single-node-writer"), "AttachmentMode": "file-system"}
    places = [{"Segments": segments} for segments in as_list(what.get("topology", []))]
    volume = {"ID": what["id"], "Name": what["id"], "ExternalID": what["id"], "PluginID": what["plugin"]}
    volume |= {"RequestedCapabilities": [capability], "RequestedTopologies": {"Required": places}} | (more or {})
    server.put(f"volume/csi/{what['id']}?namespace={what.get('namespace', 'default')}", {"Volumes": [volume]})
    server.has_volumes = True


def claim(server: Server, alloc: Json) -> None:
    """A claim that the server refuses is an error, since a real client would go on trying."""
    if not server.has_volumes or alloc["ID"] in server.claims:
        return
    server.claims[alloc["ID"]] = []
    for wanted in (group_in_full(server, alloc)["Volumes"] or {}).values():
        if wanted["Type"] != "csi":
            continue
        suffix = f"[{name_index(alloc)}]" if wanted["PerAlloc"] else ""
        body = {"VolumeID": wanted["Source"] + suffix, "Namespace": alloc["Namespace"]}
        body |= {"AllocationID": alloc["ID"], "NodeID": alloc["NodeID"]}
        body |= {"Claim": READ_CLAIM if wanted["ReadOnly"] else WRITE_CLAIM}
        body |= {key: wanted[key] for key in ("AccessMode", "AttachmentMode")}
        server.call("CSIVolume.Claim", server.nodes[alloc["NodeID"]], body)
        server.claims[alloc["ID"]].append(body)


def release(server: Server, alloc: Json) -> None:
    for held in server.claims.pop(alloc["ID"], []):
        released = {key: held[key] for key in ("AllocationID", "NodeID")}
        released |= {"Mode": held["Claim"], "State": NODE_DETACHED}
        body = {"VolumeID": held["VolumeID"], "Namespace": held["Namespace"], "Claim": released}
        server.call("CSIVolume.Unpublish", server.nodes[alloc["NodeID"]], body)
