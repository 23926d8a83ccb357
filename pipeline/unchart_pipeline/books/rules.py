"""Whose alt text an image gets. EPUBs and PDFs are written to by these same rules."""

from dataclasses import dataclass

from unchart_pipeline.books.book import Place
from unchart_pipeline.books.captions import is_placeholder
from unchart_pipeline.books.wording import Alt, Choices, ImageReport, Wording

TO_REVIEW = "The chart needs review, so its values are left out."
NO_ALT_TEXT = "The image has no alt text."
NOT_APPROVED = "The chart is not approved, so it was left as it is."
NOT_APPLIED = "The book's alt text is not what the editor saw, so it was kept. See --replace."


@dataclass(frozen=True, kw_only=True)
class Present:
    """What the book has for an image before this run."""

    place: Place
    ours: bool = False
    """Whether its alt text is that of an earlier run, unedited."""
    linked: bool = False
    """Whether an earlier run gave it a long description."""
    reviewed: bool = False
    """Whether those words came from a review."""
    marked_decorative: bool = False
    described: bool = False
    """Whether it has a long description by someone else."""

    @property
    def alt(self) -> Alt:
        if self.marked_decorative or (self.ours and not self.place.present_alt_text):
            return "decorative"
        return "written" if self.ours else "kept" if self.place.has_alternative else "none"


@dataclass(frozen=True, kw_only=True)
class Decision:
    hands_off: bool = False
    """Whether all of it stays as it is, a long description too."""
    write: bool = False
    text: str | None = None
    """Empty for a decorative image, and None to take our text out."""
    to_do: str | None = None

    def alt(self, present: Present) -> Alt:
        if not self.write:
            return present.alt
        return "none" if self.text is None else "written" if self.text else "decorative"


def decide(present: Present, wording: Wording, choices: Choices) -> Decision:
    place = present.place
    if choices.approved_only and not (wording.approved or present.ours or present.linked):
        return Decision(hands_off=True, to_do=NOT_APPROVED if wording.alt_text else None)
    if _reviewed_elsewhere(present, wording, choices) or (wording.error and not wording.reviewed):
        return Decision(hands_off=True)
    text = "" if wording.decorative else wording.alt_text or None
    if text and not wording.own_alt_text and is_placeholder(text):
        text = None  # a bare "Chart." would only hide that the image lacks alt text
    if text is None and not present.ours:
        return Decision()
    if place.has_alternative and not present.ours:
        took_ours = wording.replaced_alt_text is not None and wording.trusted
        chosen = wording.own_alt_text or wording.decorative or took_ours
        seen = chosen and wording.replaced_alt_text == place.present_alt_text
        forced = choices.replace and (chosen or not present.marked_decorative)
        if not (seen or forced):
            differs = chosen and text != place.present_alt_text
            return Decision(to_do=NOT_APPLIED if differs else None)
    return Decision(write=True, text=text)


def report_on(
    present: Present, wording: Wording, choices: Choices, done: Decision, *, linked: bool = False
) -> ImageReport:
    """`linked` says whether the image has our long description afterwards."""
    alt, to_do, reading = done.alt(present), done.to_do, wording.reading
    settled = wording.trusted or alt == "decorative" or present.described
    settled = settled or _reviewed_elsewhere(present, wording, choices)
    if reading and reading.status == "needs_review" and not settled:
        to_do = to_do or TO_REVIEW
    return ImageReport(
        place=present.place,
        alt=alt,
        ours=linked or alt == "written" or (wording.decorative and alt == "decorative"),
        kind=reading.kind if reading else None,
        vouched_for=wording.approved or wording.own_alt_text,
        has_description=linked or present.described,
        failed=bool(wording.error),
        to_do=wording.error or to_do or (NO_ALT_TEXT if alt == "none" else None),
    )


def _reviewed_elsewhere(present: Present, wording: Wording, choices: Choices) -> bool:
    """Words from a review that this database knows nothing of are not ours to take back."""
    return present.reviewed and not (wording.reviewed or choices.replace)
