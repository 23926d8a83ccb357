"""Words for a chart without numbers: which way its curves run, and where they cross."""

from unchart_pipeline.describe.words import Wordings, counted, listed, sentence, sentences
from unchart_pipeline.result import Course, Crossing, Shading, Sketch

COURSES: dict[Course, tuple[str, str]] = {
    "rising": ("slopes upward", "slope upward"),
    "falling": ("slopes downward", "slope downward"),
    "level": ("is horizontal", "are horizontal"),
    "upright": ("is vertical", "are vertical"),
    "peak": ("rises to a peak and then falls", "rise to a peak and then fall"),
    "bell": ("is bell-shaped", "are bell-shaped"),
    "left_tail": ("has one peak and a long tail to the left", "have long tails to the left"),
    "right_tail": ("has one peak and a long tail to the right", "have long tails to the right"),
    "trough": ("falls to a low point and then rises", "fall to a low point and then rise"),
    "wavy": ("rises and falls by turns", "rise and fall by turns"),
}
"""In the singular and the plural."""
SHADINGS: dict[Shading, str] = {
    "left": "on the left", "right": "on the right", "both_ends": "at both ends",
    "middle": "over a middle stretch",
}  # fmt: skip


def findings(sketch: Sketch) -> list[Wordings]:
    if not sketch.curves:
        return []
    shading = (
        sentences(f"the area under it is shaded {SHADINGS[sketch.shaded]}") if sketch.shaded else ()
    )
    return [told for told in ((_courses(sketch),), _crossings(sketch), shading) if told]


def _courses(sketch: Sketch) -> str:
    parts = []
    for course in dict.fromkeys(curve.course for curve in sketch.curves):
        curves = [curve for curve in sketch.curves if curve.course == course]
        names = [curve.name for curve in curves if curve.name]
        subjects = [f"the {listed(names)} curve{'s' * (len(names) > 1)}"] if names else []
        if unnamed := len(curves) - len(names):
            alone = len(sketch.curves) == 1
            other = "other curve" if names else "curve"
            subjects.append("the curve" if alone else counted(unnamed, other))
        parts.append(f"{' and '.join(subjects)} {COURSES[course][len(curves) > 1]}")
    return sentence("; ".join(parts) if len(parts) > 2 else ", and ".join(parts))


def _crossings(sketch: Sketch) -> Wordings:
    def place(crossing: Crossing) -> str:
        label = crossing.label
        if label and label.lower() == "equilibrium":
            return " at the equilibrium"
        return f" at point {label}" if label else ""

    if len(sketch.curves) == 2 and sketch.crossings:
        return sentences(f"they cross{place(sketch.crossings[0])}")
    told = [
        f"{first} crosses {second}{place(crossing)}"
        for crossing in sorted(sketch.crossings, key=lambda crossing: not crossing.label)
        if (first := sketch.curves[crossing.first].name)
        and (second := sketch.curves[crossing.second].name)
    ]
    return tuple(f"{listed(told[:count])}." for count in range(len(told), 0, -1))
