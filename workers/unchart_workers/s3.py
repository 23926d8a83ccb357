"""Buckets on any S3-compatible server, as a source of images and as their storage."""

import logging
import shutil
import uuid
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from functools import cache
from typing import IO, TYPE_CHECKING, TypeVar

import boto3
from botocore.config import Config
from botocore.exceptions import (
    BotoCoreError,
    ClientError,
    IncompleteReadError,
    ResponseStreamingError,
)
from botocore.response import StreamingBody

from unchart_db.errors import UnavailableError
from unchart_db.records import BUCKET
from unchart_pipeline.content import CHUNK_BYTES, BookCopy, read_content
from unchart_pipeline.errors import SetupError, UnreadableImageError
from unchart_pipeline.scratch import ScratchFile
from unchart_workers.sources import Entry
from unchart_workers.storage import NotReadyError, hash_of, is_copy, keys_of

if TYPE_CHECKING:
    from mypy_boto3_s3 import S3Client

T = TypeVar("T")

PAGE_KEYS = 1000
DELETIONS = 32  # at a time
NEIGHBOURS = 5
ADVICE = {
    "NoSuchKey": "The object was deleted after it was listed. Put it back and ingest again.",
    "AccessDenied": "The worker may not read this object. Allow it, then run `unchart retry`.",
    "InvalidObjectState": "The object is archived. Restore it, then run `unchart retry`.",
}
FAULTS_OF_ALL_OBJECTS = {
    # Any other refusal is about the object that was asked for. These are about the bucket,
    "AllAccessDisabled", "NoSuchBucket", "IllegalLocationConstraintException",
    # the credentials,
    "AccountProblem", "AuthorizationHeaderMalformed", "ExpiredToken", "InvalidAccessKeyId",
    "InvalidToken", "RequestTimeTooSkewed", "SignatureDoesNotMatch", "TokenRefreshRequired",
    # or the load.
    "KMS.ThrottlingException", "RequestTimeout", "SlowDown", "Throttling", "ThrottlingException",
}  # fmt: skip
BUSY = {408, 429}

log = logging.getLogger(__name__)


class ObjectError(Exception):
    """The server is there, and will not give this one object."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(f"{code}: {message.rstrip('.')}")
        self.code = code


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


def list_page(url: str, page: str | None) -> tuple[list[Entry], str | None]:
    """Some of the objects in the folder `url`, and the token of the next page if there is one.

    Where there is no such folder, `url` may be a single object.
    """
    bucket, name = split(url)
    # With its slash, since that is what policies allow, and all that directory buckets do.
    folder = f"{name}/" if name else ""
    with _reaching(url):
        try:
            if page:
                answer = client().list_objects_v2(
                    Bucket=bucket, Prefix=folder, MaxKeys=PAGE_KEYS, ContinuationToken=page
                )
            else:
                answer = client().list_objects_v2(Bucket=bucket, Prefix=folder, MaxKeys=PAGE_KEYS)
        except ClientError as error:
            if not page and _status(error) == 403 and (single := _single(bucket, name)):
                return single, None
            raise
        if not (page or answer["IsTruncated"] or answer.get("Contents")):
            return _single(bucket, name), None
    entries = [
        Entry(item["Key"], f"{BUCKET}{bucket}/{item['Key']}", item["ETag"])
        for item in answer.get("Contents", [])
        if not item["Key"].endswith("/")
    ]
    return entries, answer.get("NextContinuationToken") if answer["IsTruncated"] else None


def _single(bucket: str, key: str) -> list[Entry]:
    if not key:
        return []
    try:
        found = client().head_object(Bucket=bucket, Key=key)
    except ClientError as error:
        if _status(error) in (403, 404):  # which of the two depends on the right to list
            return []
        raise
    is_folder = "directory" in found.get("ContentType", "")
    return [] if is_folder else [Entry(key, f"{BUCKET}{bucket}/{key}", found["ETag"])]


def download(url: str) -> bytes | BookCopy | None:
    """An image's bytes, a copy of a book, or None where the object is neither."""
    bucket, key = split(url)
    try:
        return _get(
            bucket,
            key,
            lambda body, size: read_content(key, size, body.read),
            lambda: _gives_a_neighbour(bucket, key),
        )
    except ObjectError as error:
        other = f"S3 does not give this object ({error}). Mend that, then run `unchart retry`."
        raise UnreadableImageError(ADVICE.get(error.code, other)) from error


def _get(
    bucket: str, key: str, use: Callable[[StreamingBody, int], T], gives_others: Callable[[], bool]
) -> T:
    """Raises ObjectError or UnavailableError.

    Where the server breaks down, the object is blamed only if it gives others and fails again.
    """
    with _reaching(f"{BUCKET}{bucket}/{key}"):
        is_retry = False
        while True:
            try:
                answer = client().get_object(Bucket=bucket, Key=key)
                with closing(answer["Body"]) as body:
                    return use(body, answer["ContentLength"])
            except ClientError as error:
                said, status = error.response.get("Error", {}), _status(error)
                fault = ObjectError(said.get("Code", ""), said.get("Message") or "")
                if (
                    fault.code in FAULTS_OF_ALL_OBJECTS
                    or status in BUSY
                    or not 400 <= status <= 500
                ):
                    raise
                if status < 500 or is_retry:
                    raise fault from error
                if not gives_others():
                    raise
            except (IncompleteReadError, ResponseStreamingError) as error:
                if is_retry:
                    raise ObjectError("IncompleteBody", "it breaks off part way") from error
                if not gives_others():
                    raise
            is_retry = True


def _gives_a_neighbour(bucket: str, key: str) -> bool:
    folder = key[: key.rfind("/") + 1]
    listed = client().list_objects_v2(Bucket=bucket, Prefix=folder, MaxKeys=NEIGHBOURS)
    for item in listed.get("Contents", []):
        if item["Key"] != key and item["Size"]:
            with suppress(ClientError):
                client().get_object(Bucket=bucket, Key=item["Key"], Range="bytes=0-0")[
                    "Body"
                ].read()
                return True
    return False


def _status(error: ClientError) -> int:
    return error.response["ResponseMetadata"]["HTTPStatusCode"]


class BucketStorage:
    def __init__(self, url: str, subfolder: str = "") -> None:
        self.url, self._subfolder = url.rstrip("/"), subfolder
        self.bucket, self.prefix = split(f"{self.url}/")

    def __str__(self) -> str:
        return self.url

    def put(self, image_hash: str, data: bytes | IO[bytes]) -> None:
        with _reaching(self.url):
            client().put_object(Bucket=self.bucket, Key=self._keys(image_hash)[0], Body=data)

    def get(self, image_hash: str) -> bytes | None:
        return self._find(image_hash, lambda body, _: body.read())

    def copy(self, book_hash: str, out: ScratchFile) -> bool:
        def write_out(body: StreamingBody, _: int) -> bool:
            out.clear()
            shutil.copyfileobj(body, out, CHUNK_BYTES)
            return True

        return bool(self._find(book_hash, write_out))

    def erase(self, hashes: Sequence[str], *, old_copies: bool = False) -> None:
        """One by one: servers disagree about the checksum that deleting many at once needs."""
        keys = [key for name in hashes for key in self._keys(name)[: None if old_copies else 1]]
        with _reaching(self.url), ThreadPoolExecutor(DELETIONS) as threads:
            list(threads.map(self._delete, keys))

    def contains(self, source: str) -> bool:
        return is_copy(source, f"{self.url}/")

    def _find(self, image_hash: str, use: Callable[[StreamingBody, int], T]) -> T | None:
        """A copy that the server will not give is as good as gone, if it gives others.

        Without the right to list the bucket, a missing key is itself answered by AccessDenied.
        """
        refusals = {}
        for key in self._keys(image_hash):
            try:
                return _get(self.bucket, key, use, self._gives_others)
            except ObjectError as error:
                if error.code != "NoSuchKey":
                    refusals[key] = error
        if refusals:
            self._gives_others()
        for key, refusal in refusals.items():
            log.warning("%s%s/%s cannot be read (%s).", BUCKET, self.bucket, key, refusal)
        return None

    def _gives_others(self) -> bool:
        """True, or raises UnavailableError."""
        probe = uuid.uuid4().bytes
        key = self._keys(hash_of(probe))[0]
        with _reaching(self.url):
            client().put_object(Bucket=self.bucket, Key=key, Body=probe)
            try:
                client().get_object(Bucket=self.bucket, Key=key)["Body"].read()
            finally:
                self._delete(key)
        return True

    def _delete(self, key: str) -> None:
        with suppress(client().exceptions.NoSuchKey):  # Google's server objects, and Amazon's not
            client().delete_object(Bucket=self.bucket, Key=key)

    def _keys(self, image_hash: str) -> list[str]:
        return [self.prefix + key for key in keys_of(image_hash, self._subfolder)]


@contextmanager
def _reaching(url: str) -> Iterator[None]:
    try:
        yield
    except (BotoCoreError, ClientError) as error:
        stumbled = isinstance(error, ClientError) and _status(error) >= 500
        fault = NotReadyError if stumbled else UnavailableError
        raise fault(f"{url} cannot be used: {error}") from error
