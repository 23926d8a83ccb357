import csv
import fcntl
import json
import os
import pty
import shutil
import signal
import struct
import subprocess
import termios
import time
from contextlib import suppress

import psutil
import pytest

from tests.support.corpus import by_name
from tests.support.site import FAULTY, PATIENCE, wait_for


def test_a_folder_goes_to_sql_and_exports_as_read_gives_it(site, corpus):
    done = site.run("ingest", corpus.folder, "--workers", 1, status=1)
    assert done.stdout == ""
    assert "6 of 6 figures done" in done.stderr
    assert site.calls("detect") == {"pets.png": 1, "fruit.png": 1, "travel.png": 1, "photo.jpg": 0}

    query = "select label, value from chart_values where kind = 'pie' order by value"
    assert site.run("sql", query, "--format", "csv").stdout.split() == [
        "label,value", "Foot,20", "Car,30", "Bus,50",
    ]  # fmt: skip

    site.run("export", "-o", "all.jsonl")
    assert by_name((site.folder / "all.jsonl").read_text().splitlines()) == corpus.undisturbed
    site.run("export", corpus.folder, "-o", "job.csv")
    with (site.folder / "job.csv").open() as file:
        assert sum(row["label"] == "Dogs" for row in csv.DictReader(file)) == 2

    [job] = json.loads(site.run("status", "--json").stdout)["jobs"]
    assert (job["state"], job["total"], job["failed"], job["passed_over"]) == ("done", 6, 1, 1)
    assert job["failures"][0]["example"].endswith("cut.png")


def test_ingesting_again_reads_only_what_changed(site, corpus):
    folder = corpus.copy(site.folder / "figures", "pets.png", "photo.jpg")
    site.run("ingest", folder, "--workers", 1)
    [kept] = site.sql("select figure_id from figures where source like '%photo.jpg'")
    shutil.copy(corpus.folder / "fruit.png", folder / "pets.png")
    shutil.copy(corpus.folder / "pets.png", folder / "unnamed")
    (folder / "photo.jpg").touch()
    (site.folder / "link").symlink_to(folder)
    site.run("ingest", "./link/", folder, "--workers", 1)
    assert site.results() == {
        "pets.png": corpus.undisturbed["fruit.png"],
        "unnamed": corpus.undisturbed["pets.png"],
        "photo.jpg": corpus.undisturbed["photo.jpg"],
    }
    assert max(site.calls("classify").values()) == 1
    assert site.sql("select figure_id from figures where source like '%photo.jpg'") == [kept]
    assert site.sql("select count(*) from job_progress") == [(1,)]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL], ids=["interrupted", "killed"])
def test_a_stopped_ingest_goes_on_where_it_was(site, corpus, number):
    site.close_gate("detect")
    ingest = site.start("ingest", corpus.folder, "--workers", 1)
    site.wait_at_gate("detect")
    children = psutil.Process(ingest.pid).children()
    if number == signal.SIGINT:
        ingest.signal_all(number)
        assert ingest.finish() == 130
        assert site.sql("select * from tasks where lease is not null or attempts > 0") == []
    else:
        ingest.kill()
        ingest.finish()
    wait_for(lambda: not any(map(is_running, children)))
    assert "Traceback" not in ingest.output
    site.open_gate("detect")
    site.run("ingest", corpus.folder, "--workers", 1, status=1)
    assert site.results() == corpus.undisturbed
    assert set(site.calls("classify").values()) == {1}


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE


def test_a_crashing_image_fails_alone_until_it_is_retried(site, corpus):
    folder = corpus.copy(site.folder / "figures", "pets.png", "fruit.png")
    poison = site.poison("pets.png", "classify", "crash")
    site.run("ingest", folder, "--workers", 1, status=1)
    results = site.results()
    assert (
        "classify stage 3 times: its process was ended by SIGSEGV" in results["pets.png"]["error"]
    )
    assert results["fruit.png"] == corpus.undisturbed["fruit.png"]
    poison.unlink()
    site.run("retry", 1, "--workers", 1)
    assert site.results() == corpus.results("pets.png", "fruit.png")


def test_watch_picks_up_files_shows_a_bar_and_ends_when_cancelled(site, corpus):
    folder = corpus.copy(site.folder / "figures", "photo.jpg")
    screen, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, 100, 0, 0))
    words = ["ingest", folder, "--watch", "--interval", "1", "--workers", "1"]
    with subprocess.Popen([*FAULTY, *words], env=site.env, stderr=terminal) as ingest:
        os.close(terminal)
        try:
            read_until(screen, b"1/1")
            corpus.copy(folder, "pets.png")
            read_until(screen, b"2/2")
            site.run("cancel", 1)
            read_until(screen, b"2 of 2 figures done")
            assert ingest.wait(PATIENCE) in (0, 2)  # 2 if that cut a listing short
        finally:
            ingest.kill()
    assert site.results() == corpus.results("photo.jpg", "pets.png")


def read_until(screen, words):
    seen, deadline = b"", time.monotonic() + PATIENCE
    while words not in seen:
        assert time.monotonic() < deadline, seen[-500:]
        seen += os.read(screen, 1000)


def test_the_home_folder_s_own_copies_are_not_ingested(site, corpus):
    folder = corpus.copy(site.folder / "figures", "photo.jpg")
    home = {"UNCHART_HOME": str(folder / "a home?50%")}
    for _ in range(2):
        assert "1 of 1 figure done" in site.run("ingest", folder, **home).stderr
    assert (folder / "a home?50%" / "unchart.db").exists()


def test_delete_asks_first_and_leaves_the_source(site, corpus):
    site.run("ingest", corpus.folder, "--no-wait")
    stored = site.folder / "home" / "images"
    site.run("delete", 1, status=2)
    assert len(list(stored.glob("*/*/*"))) == 5
    site.run("delete", 1, "--yes")
    assert list(stored.glob("*/*/*")) == []
    assert site.sql("select * from job_progress") == []
    assert len(list(corpus.folder.iterdir())) == 7


@pytest.mark.parametrize(
    ("words", "settings", "cause"),
    [
        (["ingest", "missing"], {}, "no file or folder at missing"),
        (["read", "missing"], {}, "no file or folder at missing"),
        (["status", "9"], {}, "no job 9"),
        (["export", "-o", "out.doc"], {}, ".csv, .jsonl, .parquet or .xlsx"),
        (["sql", "drop view figures"], {}, "may only read"),
        (["status"], {"UNCHART_DATABASE_URL": "mysql://a:secret@b/c"}, "UNCHART_DATABASE_URL"),
        (["status"], {"UNCHART_DATABASE_URL": "sqlite:///text"}, "not a database"),
        (["ingest", "."], {"UNCHART_LEASE_SECONDS": "soon"}, "UNCHART_LEASE_SECONDS"),
        (["worker"], {}, "UNCHART_BROKER_URL"),
    ],
)
def test_a_command_that_cannot_run_says_why(site, words, settings, cause):
    (site.folder / "text").write_text("No database is this. " * 20)
    done = site.run(*words, status=2, **settings)
    assert (done.stdout, cause in done.stderr, "secret" in done.stderr) == ("", True, False)
