"""Writes the text of Nomad jobspecs."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any


def block(header: str, *children: str, **attributes: Any) -> str:
    lines = [f"{key} = {json.dumps(value)}" for key, value in attributes.items() if value is not None]
    lines += [line for child in children for line in child.splitlines()]
    if len(lines) == 1 and not children:
        return f"{header} {{ {lines[0]} }}"
    return "\n".join([f"{header} {{", *(f"  {line}" for line in lines), "}"])


def task(name: str, cpu: int, memory: int, *children: str, image: str = "app:1", **resources: Any) -> str:
    parts = block("config", image=image), block("resources", cpu=cpu, memory=memory, **resources)
    return block(f'task "{name}"', *parts, *children, driver="docker")


def jobspec(
    name: str,
    count: int,
    cpu: int,
    memory: int,
    *in_group: str,
    in_job: Sequence[str] = (),
    kind: str = "service",
    image: str = "app:1",
    **attributes: Any,
) -> str:
    """A job with one group, named as the job."""
    main = task("main", cpu, memory, image=image)
    group = block(f'group "{name}"', *in_group, main, count=count)
    return block(f'job "{name}"', *in_job, group, type=kind, **attributes) + "\n"


def constraint(attribute: str | None, operator: str, value: str | None = None) -> str:
    return block("constraint", attribute=attribute, operator=operator, value=value)


def affinity(attribute: str, operator: str, value: str, weight: int | None) -> str:
    return block("affinity", attribute=attribute, operator=operator, value=value, weight=weight)


def spread(attribute: str, weight: int | None = None, targets: dict[str, int] | None = None) -> str:
    children = [block(f'target "{value}"', percent=percent) for value, percent in (targets or {}).items()]
    return block("spread", *children, attribute=attribute, weight=weight)


def static_port(port: int) -> str:
    return block("network", block('port "main"', static=port))
