import subprocess
import sys

import pytest
from PIL import Image

import unchart
from tests.support.corpus import PETS, by_name


def test_a_folder_is_read_in_order_and_nothing_is_stored(site, corpus):
    done = site.run("read", corpus.folder, "--format", "jsonl", "--workers", 2, status=1)
    results = by_name(done.stdout.splitlines())
    assert results == corpus.undisturbed
    assert list(results) == sorted(results)
    assert "6 figures" in done.stderr
    assert "Passed over 1 other file." in done.stderr
    assert not (site.folder / "home").exists()


def test_the_library_reads_a_path_or_bytes(corpus):
    path = corpus.folder / "pets.png"
    result = unchart.read(path)
    assert isinstance(result, unchart.Result)
    assert {row.label: row.value for row in result.charts[0].rows} == PETS
    assert unchart.read(path.read_bytes()).charts == result.charts


def test_the_library_tells_bad_content_from_a_bad_call(tmp_path):
    assert unchart.read(b"").status == "failed"
    with pytest.raises(FileNotFoundError):
        unchart.read(tmp_path / "missing.png")
    with pytest.raises(unchart.SetupError, match="tesseract"):
        unchart.read(b"", language="rus")


def test_images_that_break_their_reader_fail_alone(site, corpus):
    site.poison("pets.png", "detect", "crash")
    site.poison("fruit.png", "extract", "raise")
    names = ["pets.png", "fruit.png", "missing.png", "notes.txt", "travel.png"]
    paths = [corpus.folder / name for name in names]
    done = site.run("read", *paths, "--format", "jsonl", "--workers", 1, status=1)
    results = by_name(done.stdout.splitlines())
    assert "SIGSEGV" in results["pets.png"]["error"]
    assert "ZeroDivisionError: a bug" in results["fruit.png"]["error"]
    assert "No such file" in results["missing.png"]["error"]
    assert results["notes.txt"]["status"] == "failed"
    assert results["travel.png"] == corpus.undisturbed["travel.png"]


def test_overlays_overwrite_no_input_and_not_each_other(site, corpus):
    one, two = (corpus.copy(site.folder / name, "pets.png") for name in ("one", "two"))
    done = site.run("read", one, two, "--overlay", one, "--workers", 1)
    overlays = sorted(path.name for path in one.glob("*.overlay.png"))
    assert overlays == ["pets-2.overlay.png", "pets.overlay.png"]
    assert Image.open(one / overlays[0]).format == "PNG"
    assert (one / "pets.png").read_bytes() == (two / "pets.png").read_bytes()
    assert done.stdout.count("pets.png: bar") == 2


def test_a_missing_ocr_language_stops_the_command_before_any_result(site, corpus):
    for command in ("read", "ingest"):
        words = [corpus.folder / "pets.png", "--ocr", "tesseract", "--language", "zzz"]
        done = site.run(command, *words, status=2)
        assert (done.stdout, "zzz" in done.stderr) == ("", True)
    assert site.sql("select * from job_progress") == []


def test_help_loads_no_heavy_library():
    code = "import sys, unchart.cli; print({'numpy', 'sqlalchemy', 'celery'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_explain_writes_a_picture_or_names_the_missing_folder(site, corpus, tmp_path):
    image, output = corpus.folder / "pets.png", tmp_path / "out" / "pets.png"
    assert "There is no folder" in site.run("explain", image, "-o", output, status=2).stderr
    output.parent.mkdir()
    site.run("explain", image, "-o", output)
    with Image.open(output) as picture:
        assert picture.format == "PNG"
