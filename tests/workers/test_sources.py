import io
import os

import pytest

from pipeline.errors import UnreadableImageError
from workers.sources import MAX_FILE_BYTES, read_image, walk

PNG = b"\x89PNG\r\n\x1a\n" + bytes(100)


def test_an_image_is_known_by_its_content_or_its_name():
    assert read_image("figure.dat", len(PNG), io.BytesIO(PNG).read) == PNG
    assert read_image("figure.PNG", 4, io.BytesIO(b"text").read) == b"text"
    assert read_image("notes.txt", 4, io.BytesIO(b"text").read) is None


def test_a_huge_file_is_refused_unread():
    stream = io.BytesIO(PNG)
    with pytest.raises(UnreadableImageError, match="500 MB"):
        read_image("huge.png", MAX_FILE_BYTES + 1, stream.read)
    assert stream.tell() < len(PNG)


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
