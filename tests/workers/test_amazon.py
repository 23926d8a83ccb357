"""What Amazon S3 does and SeaweedFS does not, against a server that follows its documentation."""

import json
import re
from pathlib import Path

import pytest

from tests.support.amazon import CUT_SHORT, Amazon
from unchart_db.errors import UnavailableError
from unchart_pipeline.errors import UnreadableImageError
from unchart_workers import s3
from unchart_workers.storage import check_storage, hash_of

MANUAL = (Path(__file__).parents[2] / "docs" / "cluster.md").read_text()
LEAST_POLICY = json.loads(re.search(r"```json\n(.*?)```", MANUAL, re.DOTALL)[1])
KMS = 400, "KMS.DisabledException"
ONE_OBJECT = [
    KMS,
    (403, "InvalidObjectState"),
    (400, "NotYetKnown"),
    (500, "InternalError"),
    CUT_SHORT,
]


@pytest.fixture
def amazon(monkeypatch):
    with Amazon() as server:
        server.policy = LEAST_POLICY
        server.objects |= {f"books/figures/{name}.png": name.encode() for name in ("bad", "good")}
        for name, value in server.settings.items():
            monkeypatch.setenv(name, value)
        monkeypatch.setattr(
            "botocore.retries.standard.ExponentialBackoff.delay_amount", lambda *_: 0
        )
        s3.client.cache_clear()
        yield server
        s3.client.cache_clear()
        server.shutdown()


def test_the_least_policy_is_enough_and_a_bad_object_fails_alone(amazon, site, corpus):
    amazon.objects["books/figures/good.png"] = (corpus.folder / "photo.jpg").read_bytes()
    amazon.faults["books/figures/bad.png"] = KMS
    site.env["UNCHART_STORAGE_URL"] = "s3://unchart/images"
    said = site.run("ingest", "s3://books/figures/", "--workers", 1, status=1).stderr
    assert "s3://books/figures/bad.png" in said and "KMS.DisabledException" in said
    assert site.sql("select status from figures order by source") == [("failed",), ("not_a_chart",)]
    assert len(amazon.objects) == 3
    site.run("delete", 1, "--yes")
    assert len(amazon.objects) == 2


def test_one_object_is_a_source_even_where_nothing_may_be_listed(amazon):
    [listed] = [e for e in s3.list_page("s3://books/figures", None)[0] if "good" in e.name]
    assert s3.list_page(listed.source, None) == ([listed], None)
    assert s3.list_page("s3://books/figures/none", None) == ([], None)
    amazon.policy = {"Statement": [{"Action": "s3:GetObject", "Resource": "*"}]}
    assert s3.list_page(listed.source, None) == ([listed], None)
    with pytest.raises(UnavailableError, match="AccessDenied"):
        s3.list_page("s3://books/figures", None)


@pytest.mark.parametrize("fault", ONE_OBJECT)
def test_a_fault_of_one_object_is_no_outage(amazon, fault, caplog):
    storage, name = s3.BucketStorage("s3://unchart/images", "own"), hash_of(b"image")
    storage.put(name, b"image")
    amazon.faults = {"*/bad.png": fault, f"*/{name}": fault}
    with pytest.raises(UnreadableImageError, match="unchart retry"):
        s3.download("s3://books/figures/bad.png")
    assert storage.get(name) is None
    assert name in caplog.text


@pytest.mark.parametrize(
    "fault",
    [(503, "SlowDown"), (500, "InternalError"), (400, "ExpiredToken"), (301, "Moved"), CUT_SHORT],
)
def test_a_fault_of_all_objects_is_an_outage_that_names_one(amazon, fault):
    amazon.faults = {"*": fault}
    with pytest.raises(UnavailableError, match=r"figures/good\.png"):
        s3.download("s3://books/figures/good.png")


def test_a_missing_copy_is_told_from_a_lost_right_though_both_are_refused(amazon):
    storage = s3.BucketStorage("s3://unchart/images", "own")
    check_storage(storage)
    assert storage.get(hash_of(b"never stored")) is None
    amazon.policy = {"Statement": []}
    with pytest.raises(UnavailableError, match="AccessDenied"):
        storage.get(hash_of(b"never stored"))


def test_storage_that_is_still_starting_is_waited_for_but_not_for_ever(amazon):
    storage = s3.BucketStorage("s3://unchart/images")
    amazon.stumbles = 3
    check_storage(storage)
    amazon.stumbles = 100
    with pytest.raises(UnavailableError, match="InternalError"):
        check_storage(storage, patience=0.1)
