"""A small S3 server that refuses what Amazon's documentation says that Amazon's does."""

import hashlib
import threading
from fnmatch import fnmatchcase
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit
from xml.sax.saxutils import escape

EVERYTHING = {"Statement": [{"Action": "s3:*", "Resource": "*"}]}
CUT_SHORT = 200, "CutShort"


class Amazon(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.policy = EVERYTHING
        self.objects = {}
        """By BUCKET/KEY."""
        self.stumbles = 0
        """How many writes are yet to fail, as on a server that has only just started."""
        self.faults = {}
        """The status and code of GetObject, by a pattern of BUCKET/KEY."""
        self.settings = {
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{self.server_port}",
            "AWS_ACCESS_KEY_ID": "test",
            "AWS_SECRET_ACCESS_KEY": "test",
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def allows(self, action, resource, prefix=None):
        def matches(value, patterns):
            patterns = [patterns] if isinstance(patterns, str) else patterns
            return value is not None and any(fnmatchcase(value, each) for each in patterns)

        return any(
            matches(action, rule["Action"])
            and matches(f"arn:aws:s3:::{resource}", rule["Resource"])
            and (
                "Condition" not in rule
                or matches(prefix, rule["Condition"]["StringLike"]["s3:prefix"])
            )
            for rule in self.policy["Statement"]
        )


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle_request(self):
        address, objects = urlsplit(self.path), self.server.objects
        name, query = unquote(address.path[1:]), dict(parse_qsl(address.query))
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.command == "POST":  # DeleteObjects, as on the servers that insist on MD5
            return self.refuse(400, "MissingContentMD5")
        if "list-type" in query:
            return self.list(name, query.get("prefix", ""))
        action = {"PUT": "Put", "DELETE": "Delete"}.get(self.command, "Get")
        if not self.server.allows(f"s3:{action}Object", name):
            return self.refuse(403, "AccessDenied")
        if action == "Put" and self.server.stumbles:
            self.server.stumbles -= 1
            return self.refuse(500, "InternalError")
        if action == "Put":
            objects[name] = body
            return self.answer(200)
        if action == "Delete":
            objects.pop(name, None)
            return self.answer(204)
        return self.get(name)

    do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = handle_request

    def get(self, name):
        if name not in self.server.objects:
            may_know = self.server.allows("s3:ListBucket", name.split("/")[0])
            return self.refuse(*((404, "NoSuchKey") if may_know else (403, "AccessDenied")))
        data, faults = self.server.objects[name], self.server.faults
        fault = next((faults[each] for each in faults if fnmatchcase(name, each)), None)
        if fault == CUT_SHORT:
            self.close_connection = True
            return self.answer(200, data[:-1], length=len(data))
        return self.refuse(*fault) if fault else self.answer(200, data)

    def list(self, bucket, prefix):
        if not self.server.allows("s3:ListBucket", bucket, prefix):
            return self.refuse(403, "AccessDenied")
        items = "".join(
            f"<Contents><Key>{escape(name.partition('/')[2])}</Key><ETag>{etag(data)}</ETag>"
            f"<Size>{len(data)}</Size></Contents>"
            for name, data in sorted(self.server.objects.items())
            if name.startswith(f"{bucket}/{prefix}")
        )
        page = f"<ListBucketResult><IsTruncated>false</IsTruncated>{items}</ListBucketResult>"
        return self.answer(200, page.encode())

    def refuse(self, status, code):
        self.answer(status, f"<Error><Code>{code}</Code><Message>No.</Message></Error>".encode())

    def answer(self, status, body=b"", length=None):
        self.send_response(status)
        self.send_header("Content-Length", length or len(body))
        self.send_header("ETag", etag(body))
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else body)

    def log_message(self, *_):
        pass


def etag(data):
    return f'"{hashlib.md5(data).hexdigest()}"'
