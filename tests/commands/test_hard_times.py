"""Full disks, read-only homes, locks, signals and kill -9."""

import os
import resource
import signal
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import closing, contextmanager

import pytest

from tests.support import first_release
from tests.support.books import png, zipped
from tests.support.site import FAULTY, wait_for
from tests.support.states import sql
from tests.support.web import seed
from unchart.output import whole_file
from unchart.xlsx import new_workbook
from unchart_db.engine import Database
from unchart_db.errors import RequestError, UnavailableError
from unchart_db.query import run_query
from unchart_pipeline.errors import SetupError, UnreadableBookError
from unchart_pipeline.scratch import scratch_folder
from unchart_workers.sources import walk
from unchart_workers.storage import FolderStorage, hash_of, stored_book

ENDLESS = "with recursive n(i) as (select 1 union all select 1 from n) select count(*) from n"
# Root ignores a file's mode unless it gives up this right.
BOUND_BY_MODES = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []


@contextmanager
def files_at_most(size):
    """Writes fail past this size, as they do on a full disk."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@contextmanager
def interrupted():
    ctrl_c = threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT])
    with pytest.raises(KeyboardInterrupt):
        ctrl_c.start()
        yield


def test_an_output_keeps_its_mode_and_its_link(tmp_path):
    real, link = tmp_path / "real.csv", tmp_path / "link.csv"
    real.touch(0o600)
    link.symlink_to(real)
    with whole_file(link) as partial:
        partial.write_text("new")
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (
        True,
        "new",
        0o600,
    )
    os.mkfifo(pipe := tmp_path / "pipe.csv")
    with pytest.raises(RequestError, match="no regular file"), whole_file(pipe):
        pass


def test_a_full_disk_names_the_output_and_leaves_it_as_it_was(tmp_path):
    (output := tmp_path / "out.csv").write_text("old")
    with (
        pytest.raises(RequestError, match=r"out\.csv was not written"),
        files_at_most(1000),
        whole_file(output) as partial,
    ):
        partial.write_bytes(bytes(2000))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("room", [100, 10_000])
def test_a_workbook_without_room_fails_in_one_sentence(tmp_path, room):
    with (
        pytest.raises(SetupError, match="temporary folder"),
        files_at_most(room),
        new_workbook(tmp_path / "out.xlsx") as (book, _),
    ):
        for _ in range(40):
            book.add_worksheet().write(0, 0, "text")


def test_a_full_temporary_folder_is_not_blamed_on_the_book(tmp_path):
    book = b"%PDF-" + bytes(5000)
    (tmp_path / "unnamed").write_bytes(book)
    [file] = walk(tmp_path)
    (storage := FolderStorage(tmp_path / "images")).put("hash", book)
    with files_at_most(1000):
        with pytest.raises(UnreadableBookError, match="temporary folder"):
            file.read()
        with pytest.raises(SetupError, match="temporary folder"), stored_book(storage, "hash"):
            pass


@pytest.mark.parametrize("parent", ["own", "system"])
def test_what_a_killed_process_left_is_swept_and_what_a_living_one_has_is_not(
    tmp_path, monkeypatch, parent
):
    script = (
        "import pathlib, sys; from unchart_pipeline.scratch import scratch_folder\n"
        "with scratch_folder(pathlib.Path(sys.argv[1])) as folder: print(folder); input()"
    )
    command, pipe = [sys.executable, "-u", "-c", script, tmp_path], subprocess.PIPE
    with (
        subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as living,
        subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as killed,
    ):
        kept, left = (process.stdout.readline().strip() for process in (living, killed))
        killed.kill()
        killed.wait()
        assert os.path.exists(left)
        monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
        with scratch_folder(tmp_path if parent == "own" else None):
            pass
        assert [str(path) for path in tmp_path.iterdir()] == [kept]
        living.communicate("\n")


def test_ctrl_c_ends_a_query_on_the_server_too(database):
    with interrupted(), run_query(database, ENDLESS):
        pass
    if not database.embedded:
        busy = "select 1 from pg_stat_activity where state = 'active' and query like 'FETCH%'"
        assert sql(database, busy) == []


def test_a_locked_file_is_waited_for_until_ctrl_c_or_a_stop(tmp_path):
    database, stopping = Database(f"sqlite:///{tmp_path}/a.db"), threading.Event()
    with closing(sqlite3.connect(tmp_path / "a.db", check_same_thread=False)) as other:
        other.execute("begin immediate")
        with interrupted():
            database.write(lambda _: None)
        threading.Timer(1.2, other.rollback).start()
        assert database.write(lambda _: "written") == "written"
        other.execute("begin immediate")
        database.wait_out_outages(until=stopping)
        stopping.set()
        with pytest.raises(UnavailableError, match="locked"):
            database.write(lambda _: None)


def test_ingest_stops_behind_a_lock_and_says_when_its_job_is_deleted(site):
    (folder := site.folder / "figures").mkdir()
    watching = site.start("ingest", folder, "--watch", "--interval", 1, "--workers", 1)
    wait_for(lambda: (site.folder / "home/images").exists() and site.sql("select 1 from workers"))
    with closing(sqlite3.connect(site.folder / "home" / "unchart.db", timeout=30)) as other:
        other.execute("begin immediate")
        time.sleep(1.2)  # so that its threads are waiting
        watching.terminate()
        assert (watching.finish(), "Traceback" in watching.output) == (130, False)
        other.execute("delete from workers")
        other.commit()
        watching = site.start("ingest", folder, "--watch", "--workers", 1)
        wait_for(lambda: site.sql("select 1 from workers"))
        other.executescript("pragma foreign_keys = on; delete from jobs")
    assert (watching.finish(), "Job 1 was deleted" in watching.output) == (2, True)


def test_a_read_only_home_can_be_asked_but_not_changed(site):
    def run(*words, home="home"):
        env = site.env | {"UNCHART_HOME": str(site.folder / home)}
        how = {"cwd": site.folder, "env": env, "capture_output": True, "text": True}
        done = subprocess.run([*BOUND_BY_MODES, *FAULTY, *words], **how)
        return done.returncode, done.stdout + done.stderr

    seed(home := site.folder / "home")
    with closing(Database(f"sqlite:///{site.folder}/old/unchart.db")) as old:
        first_release.load(old)
    (site.folder / "old" / "unchart.db").chmod(0o400)
    (home / "unchart.db").chmod(0o400)
    home.chmod(0o500)
    try:
        counted = run("sql", "select count(*) as n from figures", "--format", "csv", home="old")
        assert counted == (0, f"n\n{len(first_release.EXPORTED)}\n")
        assert run("export", "-o", "out.xlsx")[0] == 0
        assert run("status", home="home/cannot-be-made")[0] == 0
        status, said = run("cancel", "1")
        assert (status, "read-only" in said) == (2, True)
    finally:
        home.chmod(0o700)


def test_deleting_in_one_database_leaves_the_images_of_another(site):
    (book := site.folder / "a.zip").write_bytes(zipped({"a.png": png()}))
    other = {"UNCHART_DATABASE_URL": f"sqlite:///{site.folder}/other.db"}
    site.run("ingest", book, "--no-wait")
    [copy] = site.folder.glob("home/images/*/*/*")
    site.run("ingest", book, "--no-wait", **other)
    site.run("delete", 1, "--yes", **other)
    assert list(site.folder.glob("home/images/*/*/*")) == [copy]
    private = [site.folder / name for name in ("home", "home/unchart.db", "other.db")]
    assert [path.stat().st_mode & 0o077 for path in private] == [0, 0, 0]


def test_the_copies_of_the_first_release_are_erased_only_on_request(site):
    with closing(Database(f"sqlite:///{site.folder}/home/unchart.db")) as database:
        first_release.load(database)
        [(name,)] = sql(database, "select min(image_hash) from holds")
    (storage := FolderStorage(site.folder / "home" / "images")).put(name, b"image")
    assert "--old-copies" in site.run("delete", 1, status=2).stderr
    site.run("delete", 1, "--yes", "--old-copies")
    assert storage.get(name) is None


def test_old_copies_can_still_be_erased_once_their_job_is_deleted(site):
    with closing(Database(f"sqlite:///{site.folder}/home/unchart.db")) as database:
        first_release.load(database)
    name = hash_of(image := (path := first_release.LIBRARY / "fruit.png").read_bytes())
    (storage := FolderStorage(site.folder / "home" / "images")).put(name, image)
    assert "ingest the same files again" in site.run("delete", 1, "--yes").stderr
    assert storage.get(name) == image
    site.run("ingest", path, "--no-wait")
    site.run("delete", path, "--yes", "--old-copies")
    assert storage.get(name) is None
