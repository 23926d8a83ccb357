"""Buckets on any S3-compatible server, as a source of images and as their storage."""

import io
import shutil
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cache
from typing import IO, TYPE_CHECKING

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from unchart_db.errors import UnavailableError
from unchart_db.records import BUCKET
from unchart_pipeline.content import BookCopy, read_content
from unchart_pipeline.errors import SetupError, UnreadableImageError
from unchart_workers.sources import Entry
from unchart_workers.storage import is_copy, key_of

if TYPE_CHECKING:
    from mypy_boto3_s3 import S3Client

PAGE_KEYS = 1000
FAULTS_OF_ONE_OBJECT = {
    "NoSuchKey": "The object was deleted after it was listed. Put it back and ingest again.",
    "AccessDenied": "The worker may not read this object. Allow it, then run `unchart retry`.",
    "InvalidObjectState": "The object is archived. Restore it, then run `unchart retry`.",
}


@cache
def client() -> "S3Client":
    config = Config(
        connect_timeout=5,
        read_timeout=30,
        retries={"mode": "standard", "total_max_attempts": 2},  # tasks have their own patience
        max_pool_connections=64,
        # Many S3-compatible servers refuse the checksums that boto3 adds otherwise.
        request_checksum_calculation="when_required",
        response_checksum_validation="when_required",
    )
    try:
        return boto3.Session().client("s3", config=config)
    except (BotoCoreError, ValueError) as error:
        raise SetupError(f"The AWS_* settings cannot be used: {error}") from error


def split(url: str) -> tuple[str, str]:
    bucket, _, key = url.removeprefix(BUCKET).partition("/")
    if not bucket or ":" in bucket or "@" in bucket:
        raise SetupError(
            "An S3 address is s3://BUCKET/PREFIX. The server goes in AWS_ENDPOINT_URL, and "
            "credentials in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY."
        )
    return bucket, key


def check_listable(url: str) -> None:
    bucket, prefix = split(url)
    with _reaching(url):
        client().list_objects_v2(Bucket=bucket, Prefix=prefix, MaxKeys=1)


def list_page(url: str, page: str | None) -> tuple[list[Entry], str | None]:
    """Some of the objects at or below `url`, and the token of the next page if there is one.

    As with a path, `s3://bucket/book` takes in `book/1.png` but not `book-2/1.png`.
    """
    bucket, prefix = split(url)
    with _reaching(url):
        if page:
            answer = client().list_objects_v2(
                Bucket=bucket, Prefix=prefix, MaxKeys=PAGE_KEYS, ContinuationToken=page
            )
        else:
            answer = client().list_objects_v2(Bucket=bucket, Prefix=prefix, MaxKeys=PAGE_KEYS)
    folder = f"{prefix}/".lstrip("/")
    entries = [
        Entry(key, f"{BUCKET}{bucket}/{key}", item["ETag"])
        for item in answer.get("Contents", [])
        if ((key := item["Key"]) == prefix or key.startswith(folder)) and not key.endswith("/")
    ]
    return entries, answer.get("NextContinuationToken") if answer["IsTruncated"] else None


def download(url: str) -> bytes | BookCopy | None:
    """An image's bytes, a copy of a book, or None where the object is neither."""
    bucket, key = split(url)
    with _reaching(f"{BUCKET}{bucket}"):
        try:
            answer = client().get_object(Bucket=bucket, Key=key)
        except ClientError as error:
            if cause := FAULTS_OF_ONE_OBJECT.get(error.response["Error"]["Code"]):
                raise UnreadableImageError(cause) from error
            raise
        with closing(answer["Body"]) as body:
            return read_content(key, answer["ContentLength"], body.read)


class BucketStorage:
    def __init__(self, url: str) -> None:
        self.url = url.rstrip("/")
        self.bucket, self.prefix = split(f"{self.url}/")

    def __str__(self) -> str:
        return self.url

    def put(self, image_hash: str, data: bytes | IO[bytes]) -> None:
        with _reaching(self.url):
            client().put_object(Bucket=self.bucket, Key=self._key(image_hash), Body=data)

    def get(self, image_hash: str) -> bytes | None:
        out = io.BytesIO()
        return out.getvalue() if self.copy(image_hash, out) else None

    def copy(self, book_hash: str, out: IO[bytes]) -> bool:
        with _reaching(self.url):
            try:
                answer = client().get_object(Bucket=self.bucket, Key=self._key(book_hash))
            except client().exceptions.NoSuchKey:
                return False
            shutil.copyfileobj(answer["Body"], out)
        return True

    def erase(self, hashes: Sequence[str]) -> None:
        if not hashes:
            return
        with _reaching(self.url):
            answer = client().delete_objects(
                Bucket=self.bucket, Delete={"Objects": [{"Key": self._key(h)} for h in hashes]}
            )
        if errors := answer.get("Errors"):
            raise UnavailableError(f"{self} did not delete an image: {errors[0]['Message']}")

    def contains(self, source: str) -> bool:
        return is_copy(source, f"{self.url}/")

    def _key(self, image_hash: str) -> str:
        return self.prefix + key_of(image_hash)


@contextmanager
def _reaching(url: str) -> Iterator[None]:
    try:
        yield
    except (BotoCoreError, ClientError) as error:
        raise UnavailableError(f"{url} cannot be used: {error}") from error
