"""What ggplot2 and base R share: a spec as R code, and svglite's flat SVG marked by signposts."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

from training.generator.dice import Dice
from training.generator.programs.page import SVG, Element, mark, parse
from training.generator.programs.process import SCRIPTS, running
from training.generator.programs.program import Draw
from training.generator.programs.spec import Spec


def literal(value: Any) -> str:
    if isinstance(value, dict):
        return f"list({', '.join(f'{key}={literal(item)}' for key, item in value.items())})"
    if isinstance(value, tuple | list):
        nested = any(isinstance(item, dict | tuple | list) for item in value)
        return f"{'list' if nested else 'c'}({', '.join(map(literal, value))})"
    return str(value).upper() if isinstance(value, bool) else json.dumps(value)


def signposted(svg: str) -> Element:
    """A text such as `@@bar 2` marks all that follows it, up to the next such text."""
    root, words = parse(svg), [""]
    for element in root.xpath("//*[not(*) and not(ancestor::*[local-name()='defs'])]"):
        if element.tag != f"{SVG}text":  # svglite's style sheet
            element.attrib.update({"fill": "none", "stroke": "#000000"})
        if (element.text or "").startswith("@@"):
            words = element.text[2:].split() or [""]
            element.getparent().remove(element)
        elif words[0] == "axis":
            mark(element, "xy"[int(words[1])] + "_tick" if element.text else "ticks")
        elif words[0] == "legend":
            mark(element, "legend_entry" if element.text else "key")
        elif words[0] == "strip":
            mark(element, "title" if element.text else "decoration")
        elif words[0]:
            mark(element, words[0], *map(int, words[1:]))
    return root


@contextmanager
def start(script: str, choose: Callable[[Dice, Spec], dict[str, Any]]) -> Iterator[Draw]:
    with running("env", "LC_ALL=C.UTF-8", "Rscript", SCRIPTS / "serve.R", SCRIPTS / script) as (
        ask,
        _,
    ):

        def draw(dice: Dice, spec: Spec) -> Element:
            more = {"keyed": spec.keyed, "names": spec.names, "look": choose(dice, spec)}
            return signposted(ask(literal(asdict(spec) | more)))

        yield draw
