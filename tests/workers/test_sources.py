import io
import os

import pytest

from unchart_pipeline.books.limits import MAX_BOOK_BYTES, MAX_IMAGE_BYTES
from unchart_pipeline.content import read_content
from unchart_pipeline.errors import UnreadableImageError
from unchart_workers.sources import walk

PNG = b"\x89PNG\r\n\x1a\n" + bytes(100)


def test_an_image_is_known_by_its_content_or_its_name():
    assert read_content("figure.dat", len(PNG), io.BytesIO(PNG).read) == PNG
    assert read_content("figure.PNG", 4, io.BytesIO(b"text").read) == b"text"
    assert read_content("notes.txt", 4, io.BytesIO(b"text").read) is None


def test_an_archive_is_a_book_by_its_name_or_when_the_user_names_it():
    def is_book(name, data, **how):
        return read_content(name, len(data), io.BytesIO(data).read, **how) is not None

    archive, epub = b"PK\x03\x04", b"PK\x03\x04" + bytes(26) + b"mimetypeapplication/epub+zip"
    assert [is_book("a.zip", archive), is_book("a", epub), is_book("a", b"%PDF-1.4")] == [True] * 3
    assert (is_book("a.docx", archive), is_book("a.docx", archive, named=True)) == (False, True)


@pytest.mark.parametrize(
    ("name", "head", "limit", "cause"),
    [("huge.png", PNG, MAX_IMAGE_BYTES, "500 MB"), ("huge.pdf", b"%PDF-", MAX_BOOK_BYTES, "2 GB")],
)
def test_a_huge_file_is_refused_unread(name, head, limit, cause):
    stream = io.BytesIO(head + bytes(5000))
    with pytest.raises(UnreadableImageError, match=cause):
        read_content(name, limit + 1, stream.read)
    assert stream.tell() < 5000


def test_a_walk_survives_loops_pipes_dead_links_and_odd_names(tmp_path):
    (tmp_path / "inner").mkdir()
    (tmp_path / "inner" / "loop").symlink_to(tmp_path)
    (tmp_path / "inner" / os.fsdecode(b"caf\xe9.png")).write_bytes(PNG)
    (tmp_path / "dead.png").symlink_to("nowhere")
    os.mkfifo(tmp_path / "pipe.png")
    found = {file.name: file.error or file.read() for file in walk(tmp_path)}
    assert found == {
        "dead.png": "The file cannot be opened: No such file or directory.",
        "pipe.png": "This is not a regular file.",
        "inner/caf\\xe9.png": PNG,
    }


def test_a_change_that_keeps_the_size_and_the_time_is_seen(tmp_path):
    path = tmp_path / "a.png"
    path.write_bytes(b"one")
    [before], times = walk(tmp_path), path.stat()
    while path.stat().st_ctime_ns == times.st_ctime_ns:  # the file system's clock is coarse
        path.write_bytes(b"two")
    os.utime(path, ns=(times.st_atime_ns, times.st_mtime_ns))
    [after] = walk(tmp_path)
    assert after.version != before.version
