"""Switches off a step of extraction, to show what it is worth.

A step that is off returns its first argument of the type that it returns. Where it has none, it
returns what says "nothing here": False, None or an empty list.
"""

import inspect
import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import fields, is_dataclass
from pkgutil import resolve_name
from typing import Any
from unittest.mock import patch

import numpy as np

Step = Callable[..., Any]
PACKAGE = "unchart_pipeline"


@contextmanager
def switched_off(name: str) -> Iterator[None]:
    """`name` is a function within `extract`, such as `lines.ends.to_its_ends`."""
    with _replaced(name, _idle(_step(name))):
        yield


@contextmanager
def watched(names: Sequence[str]) -> Iterator[set[str]]:
    """Gathers the names of those steps that change anything. Only they need be tried off."""
    acted: set[str] = set()

    def watching(name: str, step: Step, idle: Step) -> Step:
        def call(*args: Any, **named: Any) -> Any:
            result = step(*args, **named)
            if name not in acted and not _same(result, idle(*args, **named)):
                acted.add(name)
            return result

        return call

    with ExitStack() as stack:
        for name in names:
            stack.enter_context(_replaced(name, watching(name, _step(name), _idle(_step(name)))))
        yield acted


def _step(name: str) -> Step:
    step: Step = resolve_name(f"{PACKAGE}.extract.{name}")
    return step


@contextmanager
def _replaced(name: str, other: Step) -> Iterator[None]:
    step = _step(name)
    with ExitStack() as stack:
        for title, module in list(sys.modules.items()):
            if title.startswith(PACKAGE) and getattr(module, step.__name__, None) is step:
                stack.enter_context(patch.object(module, step.__name__, other))
        yield


def _idle(step: Step) -> Step:
    def plain(annotation: object) -> str:
        return re.sub(r"collections\.abc\.(Sequence|Iterator)", "list", str(annotation))

    signature = inspect.signature(step)
    returned = plain(signature.return_annotation)
    for name, parameter in signature.parameters.items():
        if plain(parameter.annotation) == returned:
            return lambda *args, **named: signature.bind(*args, **named).arguments[name]
    if returned.startswith("list") and not returned.endswith("None"):
        return lambda *_, **__: []
    if returned.endswith("None") or signature.return_annotation is bool:
        return lambda *_, **__: None
    raise ValueError(f"{step.__name__} makes something new, so it cannot be switched off.")


def _same(a: Any, b: Any) -> bool:
    if a is b:
        return True
    if is_dataclass(a) and is_dataclass(b):
        return all(_same(getattr(a, f.name), getattr(b, f.name)) for f in fields(a))
    if isinstance(a, list | tuple) and isinstance(b, list | tuple):
        return len(a) == len(b) and all(map(_same, a, b))
    if isinstance(a, Mapping):
        return bool(a == b)
    return not a if b is None and isinstance(a, bool | np.bool_) else np.array_equal(a, b)
