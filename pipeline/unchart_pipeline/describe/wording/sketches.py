"""Words for a chart without numbers: which way its curves run, and where they cross."""

from unchart_pipeline.describe.words import Wordings
from unchart_pipeline.languages import Language
from unchart_pipeline.result import Course, Crossing, Shading, Sketch


def sketch_findings(sketch: Sketch, language: Language) -> list[Wordings]:
    if not sketch.curves:
        return []
    shading = (_shading(sketch.shaded, language),) if sketch.shaded else ()
    return [
        told for told in (_courses(sketch, language), _crossings(sketch, language), shading) if told
    ]


def _courses(sketch: Sketch, language: Language) -> Wordings:
    say_count, parts = language.say_count, []
    for course in dict.fromkeys(curve.course for curve in sketch.curves):
        curves = [curve for curve in sketch.curves if curve.course == course]
        names, subjects = [curve.name for curve in curves if curve.name], []
        if names:
            listed = language.listed(names)
            subjects.append(
                say_count("the {names} curve", "the {names} curves", len(names), names=listed)
            )
        unnamed = len(curves) - len(names)
        if unnamed and names:
            subjects.append(say_count("one other curve", "{count} other curves", unnamed))
        elif unnamed and len(sketch.curves) == 1:
            subjects.append(language.say("the curve"))
        elif unnamed:
            subjects.append(say_count("one curve", "{count} curves", unnamed))
        parts.append(_course(course, len(curves), language.listed(subjects), language))
    return (language.listed(parts),)


def _course(course: Course, count: int, curves: str, language: Language) -> str:
    def say_count(one: str, several: str) -> str:
        return language.say_count(one, several, count, curves=curves)

    return {
        "rising": say_count("{curves} slopes upward", "{curves} slope upward"),
        "falling": say_count("{curves} slopes downward", "{curves} slope downward"),
        "level": say_count("{curves} is horizontal", "{curves} are horizontal"),
        "upright": say_count("{curves} is vertical", "{curves} are vertical"),
        "peak": say_count(
            "{curves} rises to a peak, then falls", "{curves} rise to a peak, then fall"
        ),
        "bell": say_count("{curves} is bell-shaped", "{curves} are bell-shaped"),
        "left_tail": say_count(
            "{curves} has one peak and a long tail to the left",
            "{curves} have long tails to the left",
        ),
        "right_tail": say_count(
            "{curves} has one peak and a long tail to the right",
            "{curves} have long tails to the right",
        ),
        "trough": say_count(
            "{curves} falls to a low point, then rises", "{curves} fall to a low point, then rise"
        ),
        "wavy": say_count("{curves} rises and falls by turns", "{curves} rise and fall by turns"),
    }[course]


def _shading(shaded: Shading, language: Language) -> str:
    return {
        "left": language.say("the area under it is shaded on the left"),
        "right": language.say("the area under it is shaded on the right"),
        "both_ends": language.say("the area under it is shaded at both ends"),
        "middle": language.say("the area under it is shaded over a middle stretch"),
    }[shaded]


def _crossings(sketch: Sketch, language: Language) -> Wordings:
    def placed(text: str, crossing: Crossing) -> str:
        if not crossing.label:
            return text
        return language.say(
            "{crossing} at the point marked {label}", crossing=text, label=crossing.label
        )

    if len(sketch.curves) == 2 and sketch.crossings:
        return (placed(language.say("they cross"), sketch.crossings[0]),)
    told = [
        placed(language.say("curve {one} crosses {other}", one=one, other=other), crossing)
        for crossing in sorted(sketch.crossings, key=lambda crossing: not crossing.label)
        if (one := sketch.curves[crossing.first].name)
        and (other := sketch.curves[crossing.second].name)
    ]
    return tuple(language.listed(told[:count]) for count in range(len(told), 0, -1))
