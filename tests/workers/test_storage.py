import uuid

import pytest

from deploy.servers import BUCKET
from unchart_db.errors import UnavailableError
from unchart_pipeline.errors import SetupError
from unchart_workers import s3
from unchart_workers.services import open_storage
from unchart_workers.storage import check_storage, hash_of, keys_of, stored_book


@pytest.fixture
def bucket(servers, monkeypatch):
    for name, value in servers.settings.items():
        monkeypatch.setenv(name, value)
    s3.client.cache_clear()
    yield f"s3://{BUCKET}/{uuid.uuid4().hex}"
    s3.client.cache_clear()


@pytest.fixture(params=["folder", "bucket"])
def place(request, tmp_path):
    return request.getfixturevalue("bucket") if request.param == "bucket" else str(tmp_path)


def test_images_are_kept_until_erased(place):
    storage, name = open_storage(place), hash_of(b"image")
    storage.put(name, b"image")
    storage.put(name, b"image")
    assert storage.get(name) == b"image"
    storage.erase([name, hash_of(b"never stored")])
    assert storage.get(name) is None


def test_a_database_erases_only_its_own_copies_and_old_ones_on_request(place):
    name = hash_of(b"image")
    old, ours, theirs = (open_storage(place, subfolder) for subfolder in ("", "ours", "theirs"))
    for storage in (ours, theirs):
        storage.put(name, b"image")
    ours.erase([name])
    assert (ours.get(name), theirs.get(name)) == (None, b"image")
    old.put(name, b"image")
    ours.erase([name])
    with stored_book(ours, name) as path:
        assert path.read_bytes() == b"image"
    ours.erase([name], old_copies=True)
    assert (ours.get(name), theirs.get(name)) == (None, b"image")


def test_storage_knows_its_copies_from_other_files(place):
    storage = open_storage(place)
    assert storage.contains(f"{place}/{keys_of(hash_of(b''), 'ab' * 16)[0]}")
    assert not storage.contains(f"{place}/figure.png")


def test_a_missing_bucket_is_no_fault_of_an_image(bucket):
    with pytest.raises(UnavailableError, match="NoSuchBucket"):
        open_storage("s3://no-such-bucket").get(hash_of(b""))


def test_an_unusable_folder_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(SetupError, match="Not a directory"):
        check_storage(open_storage(str(tmp_path / "file")))


def test_a_listing_takes_in_a_folder_but_not_its_namesakes(bucket, monkeypatch):
    prefix = s3.split(bucket)[1]
    for key in ("book/1.png", "book/a b+é.png", "book/inner/2.png", "book-2/1.png", "book.png"):
        s3.client().put_object(Bucket=BUCKET, Key=f"{prefix}/{key}", Body=b"")
    monkeypatch.setattr(s3, "PAGE_KEYS", 2)
    entries, page = s3.list_page(f"{bucket}/book", None)
    while page:
        more, page = s3.list_page(f"{bucket}/book", page)
        entries += more
    names = sorted(entry.source.removeprefix(f"{bucket}/book/") for entry in entries)
    assert names == ["1.png", "a b+é.png", "inner/2.png"]
    assert [e.source for e in s3.list_page(f"{bucket}/book.png", None)[0]] == [f"{bucket}/book.png"]
    s3.client().delete_object(Bucket=BUCKET, Key=f"{prefix}/book/inner/2.png")
    assert s3.list_page(f"{bucket}/book/inner", None) == ([], None)
