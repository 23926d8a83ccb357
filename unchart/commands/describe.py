"""`unchart describe`: copies of books with their words written in, or pages of their charts."""

import os
import textwrap
from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from unchart.commands.connect import find_job, job_name, open_services
from unchart.library import options_for, tag_for
from unchart.output import whole_file
from unchart.terminal import Exit, count, inert, say, tell
from unchart.wordings import Form, check_form, write_described
from unchart_db import books, progress
from unchart_db.errors import RequestError
from unchart_db.jobs import Job
from unchart_pipeline.books.archive import climbs_out
from unchart_pipeline.books.epub.folder import is_unzipped_epub
from unchart_pipeline.books.formats import book_format
from unchart_pipeline.books.pdf.describe import NO_ELEMENT
from unchart_pipeline.books.wording import Choices, ImageReport, Report
from unchart_pipeline.content import BookCopy
from unchart_pipeline.errors import UnreadableBookError, UnreadableImageError, UntaggedPdfError
from unchart_pipeline.options import Options
from unchart_workers.direct import DirectPool
from unchart_workers.services import Services
from unchart_workers.settings import usable_cores
from unchart_workers.sources import LocalFile, walk
from unchart_workers.storage import stored_book
from unchart_workers.unpacking import NO_COPY

MAX_EXAMPLES = 5
FORMS: dict[str, Form] = {".epub": "epub", ".pdf": "pdf", ".html": "html", ".htm": "html"}
BOOKS = (".epub", ".pdf")
AS_A_PAGE = "The PDF has no tags to hold alt text, so its charts are on a page of their own."


@dataclass(frozen=True)
class Task:
    source: str
    address: str
    output: Path
    opened: Callable[[], AbstractContextManager[Path | None]]
    form: Form | None = None
    """None to take the book's own, where that can hold words."""


def run(arguments: Namespace) -> Exit:
    services, source, output = open_services(), Path(arguments.source), arguments.output
    options, tag = Options(), None
    if arguments.source and source.exists():
        tasks = _of_path(source, output)
    else:
        job = _job(services, arguments.source)
        tasks, options = _of_job(services, job, output), job.options
        tag = job.write_in
    if arguments.ocr or arguments.language:
        options = options_for(arguments.ocr or "ppocr", arguments.language)
    _check(tasks, arguments.source)
    tag = tag_for(arguments.write_in) if arguments.write_in else tag
    choices = Choices(
        replace=arguments.replace, approved_only=arguments.approved_only, write_in=tag
    )
    size, status = arguments.workers or usable_cores(), Exit.DONE
    with closing(DirectPool(options, size, services.settings.time_limit)) as pool:
        for task in tasks:
            if task.output != output:
                task.output.parent.mkdir(parents=True, exist_ok=True)
            try:
                done, report = _describe(services, pool, task, choices)
            except UnreadableImageError as error:
                say(f"{task.source} was not described. {error}")
                status = Exit.SOME_FAILED
                continue
            tell("\n".join(map(inert, _lines(done, report))))
            if any(outcome.failed for outcome in report.outcomes):
                status = Exit.SOME_FAILED
    return status


def _job(services: Services, words: str) -> Job:
    try:
        return find_job(services.database, words)
    except RequestError:
        raise RequestError(f"There is no book, folder or job {words}.") from None


def _of_path(source: Path, output: Path) -> list[Task]:
    def task(file: LocalFile, target: Path, form: Form | None = None) -> Task:
        return Task(file.source, job_name(str(file.path)), target, partial(_local, file), form)

    if not source.is_dir() or is_unzipped_epub(source):
        if output.is_dir():
            return [task(next(walk(source)), output / Path(os.path.abspath(source)).name)]
        if output.suffix.lower() not in FORMS:
            raise RequestError("The name of the output file must end in .epub, .pdf or .html.")
        return [task(next(walk(source)), output, FORMS[output.suffix.lower()])]
    # Earlier copies are no input, unless they would be overwritten, which is refused later.
    earlier = output.resolve() if source.resolve() in output.resolve().parents else None
    return [
        task(file, output / file.path.relative_to(source))
        for file in walk(source, in_order=True)
        if file.unzipped_epub or file.path.suffix.lower() in BOOKS
        if earlier not in file.path.resolve().parents
    ]


def _of_job(services: Services, job: Job, output: Path) -> list[Task]:
    tasks, [tally] = [], services.database.read(progress.tallies, [job.id])
    if tally.state != "done":
        say(f"Job {job.id} is not done. Only the books that it has stored so far are described.")
    for book in services.database.read(books.of_job, job.id):
        if book.format in ("epub", "pdf") or book.source.lower().endswith(BOOKS):
            name = book.address.removeprefix(job.name).lstrip("/") or Path(job.name).name
            target = output / (Path(name).name if climbs_out(name) else name)
            opened = partial(stored_book, services.storage, book.book_hash)
            tasks.append(Task(book.source, book.address, target, opened))
    return tasks


def _check(tasks: list[Task], source: str) -> None:
    if not tasks:
        raise RequestError(f"{source} has no EPUB or PDF.")
    taken = {_identity(Path(task.address)) for task in tasks}
    for task in tasks:
        if (output := _identity(task.output)) in taken:
            raise RequestError(f"That would overwrite {task.output}. Choose another place with -o.")
        taken.add(output)


def _identity(path: Path) -> object:
    """The same for all names of one file."""
    return (path.stat().st_dev, path.stat().st_ino) if path.exists() else path.resolve()


@contextmanager
def _local(file: LocalFile) -> Iterator[Path]:
    copy = file.read()
    if not isinstance(copy, BookCopy):
        raise UnreadableBookError("The file is no book. For one image, use `unchart read`.")
    with closing(copy):
        yield copy.path


def _describe(
    services: Services, pool: DirectPool, task: Task, choices: Choices
) -> tuple[Task, Report]:
    """The task as it was carried out, and what came of it."""
    with task.opened() as path:
        if path is None:
            raise UnreadableBookError(NO_COPY)
        form, notes = (task.form, []) if task.form else _own_form(path, task.address)
        if not task.form and FORMS.get(task.output.suffix.lower()) != form:
            task = replace(task, output=task.output.with_name(f"{task.output.name}.{form}"))
        with whole_file(task.output) as unfinished:
            database = services.database
            report = write_described(database, pool, path, task.address, unfinished, choices, form)
    return task, replace(report, notes=notes + report.notes)


def _own_form(path: Path, address: str) -> tuple[Form, list[str]]:
    with path.open("rb") as book:
        form = FORMS.get(f".{book_format(book, address)}", "html")
    try:
        check_form(path, address, form)
    except UntaggedPdfError:
        return "html", [AS_A_PAGE]
    return form, []


def _name(outcome: ImageReport) -> str:
    place = outcome.place
    caption = f" ({textwrap.shorten(place.caption, 40, placeholder='…')})" if place.caption else ""
    return place.image_name or place.location + caption


def _lines(task: Task, report: Report) -> Iterator[str]:
    yield f"{task.source} → {task.output}{'' if report.changed else ' (no changes)'}"
    yield from report_lines(report)


def report_lines(report: Report) -> Iterator[str]:
    """What was written, and what is left for a person. The web page shows these too."""
    outcomes = report.outcomes
    alts, charts = Counter(o.alt for o in outcomes), [o for o in outcomes if o.is_chart]
    linked = sum(outcome.has_description for outcome in outcomes)
    yield (
        f"  {count(len(outcomes), 'image')}, {count(len(charts), 'chart')}. Alt text: "
        f"{alts['written']:,} written, {alts['kept']:,} kept, {alts['decorative']:,} decorative, "
        f"{alts['none']:,} lacking. Long descriptions: {linked:,}."
    )
    if report.claims:
        yield f"  The metadata claims {' and '.join(report.claims)}."
    by_need: dict[str, list[ImageReport]] = {}
    for outcome in outcomes:
        if outcome.to_do:
            by_need.setdefault(outcome.to_do, []).append(outcome)
    for need, needy in by_need.items():
        most = None if need == NO_ELEMENT else MAX_EXAMPLES  # no list has those
        shown = list(Counter(map(_name, needy)).items())[:most]
        names = [name if times == 1 else f"{name} ({times:,} images)" for name, times in shown]
        rest = len(needy) - sum(times for _, times in shown)
        more = f" and {rest:,} more" if rest else ""
        yield f"  For a person, {count(len(needy), 'image')}: {need}"
        yield f"    {', '.join(names)}{more}"
    yield from (f"  {note}" for note in report.notes)
