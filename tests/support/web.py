"""A running `unchart serve`, and known figures for it."""

import re
from dataclasses import replace

import httpx

import unchart_migrations as migrations
from tests.support import states
from tests.support.books import png
from tests.support.site import wait_for
from unchart.web.guard import cookie_for
from unchart_db.engine import Database
from unchart_pipeline.geometry import Box
from unchart_workers.storage import FolderStorage, hash_of

SECRET = "correct-horse-battery"
BEARER = {"Authorization": f"Bearer {SECRET}"}
COOKIE = dict(zip(("name", "value"), cookie_for(SECRET), strict=True), url="http://127.0.0.1")
"""With `context.add_cookies([COOKIE])`, a browser is signed in to every `Server`."""
HOSTILE = "<img src=x onerror=alert(1)>"
KNOWN = ["rows", "words", "race", "export", "marks", "conflict", "queue-a", "queue-b"]


class Server:
    def __init__(self, site, *words):
        self.site, self.sql = site, site.sql
        self.process = site.start(
            "serve", "--port", 0, "--workers", 1, *words, UNCHART_SECRET=SECRET
        )
        port = wait_for(lambda: re.search(r"http://\S+:(\d+)", self.process.output))[1]
        self.url = f"http://127.0.0.1:{port}"
        self.api = httpx.Client(
            base_url=f"{self.url}/api", headers=BEARER, trust_env=False, timeout=90
        )

    def figure(self, name):
        [(number,)] = self.sql(f"select figure_id from figures where source like '%/{name}.png'")
        return self.api.get(f"/figures/{number}").json()

    def change(self, figure, method, path="", body=None, status=200):
        query = {"version": figure["version"], "author": "Desk"}
        url = f"/figures/{figure['id']}{path}"
        answer = self.api.request(method, url, params=query, json=body)
        assert answer.status_code == status, answer.text
        return answer.json()

    def values(self, figure_id, view="chart_values"):
        where = f"where figure_id = {figure_id} order by row_index"
        return dict(self.sql(f"select label, value from {view} {where}"))

    def upload(self, title, files):
        job = self.api.post("/jobs", json={"title": title}).json()["job_id"]
        for name, content in files.items():
            sent = self.api.post(f"/jobs/{job}/files", params={"name": name}, content=content)
            assert sent.status_code == 204, sent.text
        wait_for(lambda: self.api.get(f"/jobs/{job}").json()["state"] == "done")
        return job


def seed(home):
    """Job 1, of known readings that all need review."""
    database, storage = Database(f"sqlite:///{home}/unchart.db"), FolderStorage(home / "images")
    migrations.upgrade(database)
    images = {f"{name}.png": png((number, 0, 0)) for number, name in enumerate(KNOWN)}
    for image in images.values():
        storage.put(hash_of(image), image)
    job = states.list_job(database, {name: hash_of(image) for name, image in images.items()})
    one = states.reading_of(48, "needs_review")
    [dogs] = one.charts[0].rows
    rows = dogs, replace(dogs, label=HOSTILE, value=31, box=Box(5, 3, 7, 7))
    charts = (replace(one.charts[0], rows=rows),)
    known = replace(one, charts=charts, reasons=(f"Look at {HOSTILE}.",), spots=(Box(0, 0, 2, 8),))
    states.read_all(database, job, {hash_of(image): known for image in images.values()})
    database.close()
