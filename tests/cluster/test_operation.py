import json
import signal
import sys
import urllib.request
import uuid

import psutil
from prometheus_client.parser import text_string_to_metric_families

from deploy.servers import free_ports
from tests.support.site import wait_for


def scrape(port):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(f"http://127.0.0.1:{port}/metrics") as answer:
        families = text_string_to_metric_families(answer.read().decode())
    return {(s.name, s.labels.get("stage")): s.value for f in families for s in f.samples}


def test_a_local_folder_is_uploaded_and_each_queue_does_its_stages(cluster, corpus):
    [port] = free_ports(1)
    gpu = cluster.worker("--metrics-port", port, queues="gpu")
    ingest = cluster.start("ingest", corpus.folder)
    wait_for(lambda: cluster.sql("select distinct stage from tasks") == [("extract",)])
    wait_for(lambda: "No worker is on the cpu queue" in ingest.output)
    status = json.loads(cluster.run("status", "--json").stdout)
    assert status["warnings"] == [
        "No worker is on the cpu queue. Start one: unchart worker --queues cpu"
    ]
    assert [(w["queues"], w["device"]) for w in status["workers"]] == [(["gpu"], "cpu")]
    metrics = scrape(port)
    assert metrics["unchart_queue_depth", "extract"] == 4
    assert metrics["unchart_stage_failures_total", "classify"] == 1
    assert metrics["unchart_stage_seconds_sum", "detect"] > 0

    watch = cluster.start("status", "--watch")
    cpu = cluster.worker(queues="cpu")
    assert (ingest.finish(), watch.finish()) == (1, 0)
    assert "6 of 6 figures done" in watch.output
    assert cluster.results() == corpus.undisturbed
    for worker, stages in ((gpu, {"classify", "detect"}), (cpu, {"extract"})):
        worker.terminate()
        assert worker.finish() == 0
        lines = [json.loads(line) for line in worker.output.splitlines() if line[:1] == "{"]
        assert {line["stage"] for line in lines if "stage" in line} == stages
        assert cluster.servers.password not in worker.output

    assert len(cluster.keys("stored")) == 5
    cluster.run("delete", 1, "--yes")
    assert cluster.keys("stored") == []


def test_watch_picks_up_objects_as_they_land_or_change(cluster, corpus):
    cluster.worker()
    ingest = cluster.start("ingest", cluster.source, "--watch", "--interval", 1)
    for name in ("photo.jpg", "fruit.png"):
        cluster.put("figure", (corpus.folder / name).read_bytes())
        wait_for(lambda name=name: cluster.results() == {"figure": corpus.undisturbed[name]})
    ingest.send_signal(signal.SIGINT)
    assert ingest.finish() == 130


def test_a_small_job_is_not_stuck_behind_a_large_one_which_can_be_cancelled(cluster, corpus):
    large = cluster.folder / "large"
    large.mkdir()
    chart = (corpus.folder / "pets.png").read_bytes()
    for number in range(400):
        (large / f"{number}.png").write_bytes(chart + bytes(number))
    cluster.run("ingest", large, "--no-wait")
    cluster.run("ingest", corpus.folder / "fruit.png", "--no-wait")
    cluster.worker()
    wait_for(lambda: cluster.results(job_id=2))
    [(done,)] = cluster.sql("select done from job_progress where job_id = 1")
    cluster.run("cancel", 1)
    assert done < 100
    wait_for(lambda: not cluster.sql("select * from tasks where lease is not null"))
    assert cluster.sql("select state from job_progress order by 1") == [("cancelled",), ("done",)]
    assert cluster.sql("select * from backlog") == []


def test_a_worker_refuses_a_schema_that_is_not_its_own(cluster):
    empty = {"UNCHART_DATABASE_URL": cluster.servers.create_database(uuid.uuid4().hex)}
    assert "unchart db upgrade" in cluster.run("worker", status=2, **empty).stderr
    cluster.run("db", "upgrade", **empty)
    assert "No jobs yet" in cluster.run("status", **empty).stdout


def test_doctor_checks_every_service_and_shows_no_password(cluster):
    assert "FAIL" not in cluster.run("doctor").stdout
    password = cluster.servers.password
    wrong = {
        name: value.replace(password, "a-wrong-secret")
        for name, value in cluster.env.items()
        if password in value
    }
    done = cluster.run("doctor", status=2, **wrong)
    failed = [line.split()[1] for line in done.stdout.splitlines() if line.startswith("FAIL")]
    assert failed == ["database", "storage", "broker", "workers"]
    assert "a-wrong-secret" not in done.stdout + done.stderr


def test_make_cluster_serves_a_job_and_stops_everything_on_ctrl_c(site, corpus, request):
    code = f"import sys; sys.path[0] = {str(request.config.rootpath)!r}; "
    code += "from deploy.local_cluster import main; main()"
    starter = site.start(command=[sys.executable, "-c", code])
    try:
        wait_for(lambda: "Ctrl-C" in starter.output or starter.poll() is not None)
        exports = [line.split()[1] for line in starter.output.splitlines() if line[:7] == "export "]
        site.env |= dict(export.split("=", 1) for export in exports)
        site.run("ingest", corpus.folder / "fruit.png")
        assert site.results() == corpus.results("fruit.png")
        children = psutil.Process(starter.pid).children()
    finally:
        starter.signal_all(signal.SIGINT)
        status = starter.finish()
    assert (status, len(children)) == (0, 5)
    assert not any(child.is_running() for child in children)
