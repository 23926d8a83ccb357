"""The deployment files: checked by their own tools, and their commands run without containers."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import uuid
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import pytest
import yaml

import unchart_migrations as migrations
from deploy.servers import TOOLS, Server, Servers, free_ports
from tests.support.site import PATIENCE, wait_for
from unchart_db.engine import Database

ROOT = Path(__file__).parents[2]
MANIFESTS = ROOT / "deploy" / "kubernetes"
SECRETS = ("POSTGRES_PASSWORD", "REDIS_PASSWORD", "S3_SECRET", "UNCHART_SECRET")
PATH = os.pathsep.join([str(TOOLS), str(Path(sys.executable).parent), os.environ["PATH"]])


def compose_config(**secrets):
    words = ["--env-file", os.devnull, "--profile", "*", "config", "--format", "json"]
    return subprocess.run(
        [TOOLS / "docker-compose", *words], cwd=ROOT, env=secrets, capture_output=True, text=True
    )


def compose_services(password):
    done = compose_config(**dict.fromkeys(SECRETS, password))
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["services"]


def on_loopback(words, moves):
    """Words from a container, with its addresses, ports and folders moved to this machine's."""
    moves = {"0.0.0.0": "127.0.0.1", **moves}
    pattern = "|".join(map(re.escape, moves))
    return [re.sub(pattern, lambda found: str(moves[found[0]]), word) for word in words]


def health_check(service, moves):
    command = on_loopback(service["healthcheck"]["test"][1:], moves)
    environment = {"PATH": PATH, **service.get("environment", {})}
    return lambda: subprocess.run(command, env=environment, capture_output=True, check=True)


def upload_and_approve(site, port, secret, image):
    wait_for(lambda: any("Serving on" in log.read_text() for log in site.folder.glob("process-*")))
    url, bearer = f"http://127.0.0.1:{port}/api", {"Authorization": f"Bearer {secret}"}
    with httpx.Client(base_url=url, headers=bearer, trust_env=False, timeout=PATIENCE) as api:
        job = api.post("/jobs", json={"title": "Pets"}).json()["job_id"]
        api.post(f"/jobs/{job}/files?name=pets.png", content=image).raise_for_status()
        [found] = wait_for(lambda: api.get(f"/figures?job={job}").json()["figures"])
        assert api.get(f"/images/{found['image_hash']}").headers["content-type"] == "image/jpeg"
        path = f"/figures/{found['id']}"
        api.patch(
            path, params={"version": api.get(path).json()["version"]}, json={"approved": True}
        )
    assert site.sql("select source from figures where approved") == [("pets.png",)]


@pytest.mark.parametrize("missing", SECRETS)
def test_compose_has_no_default_password(missing):
    done = compose_config(**{name: "x" for name in SECRETS if name != missing})
    assert done.returncode != 0
    assert missing in done.stderr


def test_compose_publishes_ports_on_loopback_only():
    ports = [
        port for service in compose_services("x").values() for port in service.get("ports", [])
    ]
    assert [port["host_ip"] for port in ports] == ["127.0.0.1"] * 4


def test_compose_builds_each_image_once_and_pulls_none_of_its_own():
    ours = [s for s in compose_services("x").values() if s["image"].startswith("unchart:")]
    assert sorted(s["image"] for s in ours if "build" in s) == ["unchart:cpu", "unchart:cuda"]
    assert all(s["pull_policy"] == ("build" if "build" in s else "never") for s in ours)


@pytest.fixture
def postgres():
    """Servers of which only PostgreSQL runs, as Compose's would on a volume that has tables."""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o711)
        own = Servers(Path(folder))
        own.postgres.stop_signal = signal.SIGQUIT
        own.postgres.start()
        try:
            migrations.upgrade(Database(own.create_database("unchart")))
            yield own
        finally:
            own.postgres.stop()


def test_the_commands_of_compose_make_a_working_cluster(site, postgres, corpus):
    services, kept = compose_services(postgres.password), {postgres.password: postgres.password}
    assert services["seaweedfs"]["network_mode"] == "none"
    redis_port, s3_port, *spare = free_ports(13)
    moves = kept | {
        "/postgres-role.sql": services["postgres-role"]["volumes"][0]["source"],
        "@redis:": "@127.0.0.1:",
        "//s3:": "//127.0.0.1:",
        "postgres:": "127.0.0.1:",
        "5432": postgres.postgres_port,
        "6379": redis_port,
        "8333": s3_port,
        "8334": spare.pop(),
        "/data/": "",  # a socket's path must be short
        "/data": site.folder,
    }
    inner = ["s3.port.grpc"]
    inner += [f"{part}.port{g}" for part in ("master", "volume", "filer") for g in ("", ".grpc")]
    extra = [f"-{name}={spare.pop()}" for name in inner] + ["-volume.minFreeSpace=100MiB"]
    extra += ["-filer.localSocket=filer.sock"]
    commands = {
        "redis": [*services["redis"]["command"], "--bind", "127.0.0.1"],
        "seaweedfs": ["weed", *services["seaweedfs"]["command"], *extra],
        "s3": ["socat", *services["s3"]["command"]],
    }
    role = services["postgres-role"]
    for _ in range(2):
        command = on_loopback(role["command"], moves | {"postgres": "127.0.0.1"})
        subprocess.run(command, env={"PATH": PATH, **role["environment"]}, check=True)
    health_check(services["postgres"], moves)()
    with ExitStack() as stack:
        for name, command in commands.items():
            program, *words = on_loopback(command, moves)
            server = Server(
                [shutil.which(program, path=PATH), *words],
                site.folder,
                health_check(services[name], moves),
                environment=services[name].get("environment", {}),
            )
            stack.callback(server.stop)
            server.start()
        settings = services["unchart"]["environment"]
        site.env |= zip(settings, on_loopback(settings.values(), moves), strict=True)
        site.run(*services["migrate"]["command"])
        assert "permission denied" in site.run("sql", "select pg_ls_dir('.')", status=2).stderr
        assert (
            site.sql("select 1 from pg_tables where schemaname = 'public' and tableowner <> user")
            == []
        )
        assert (
            httpx.get(site.env["AWS_ENDPOINT_URL"] + "/unchart", trust_env=False).status_code == 403
        )
        workers = {name: {"9464": spare.pop()} for name in ("gpu-worker", "cpu-worker")}
        for name, port in workers.items():
            site.start(*on_loopback(services[name]["command"], port))
        web, secret = {"8000": spare.pop()}, services["web"]["environment"]["UNCHART_SECRET"]
        site.start(*on_loopback(services["web"]["command"], web), UNCHART_SECRET=secret)
        site.run("ingest", corpus.folder / "fruit.png")
        assert site.results() == corpus.results("fruit.png")
        upload_and_approve(site, web["8000"], secret, (corpus.folder / "pets.png").read_bytes())
        for name, port in (workers | {"web": web}).items():
            health_check(services[name], port)()


def test_the_manifests_fit_the_kubernetes_schemas():
    native = [path for path in MANIFESTS.glob("*.yaml") if path.name != "scaling.yaml"]
    checker = shutil.which("kubernetes-validate", path=PATH)
    done = subprocess.run([checker, "--strict", *native], capture_output=True, text=True)
    assert (done.returncode, done.stdout.count("passed for resource")) == (0, 5), (
        done.stdout + done.stderr
    )


def test_the_manifests_commands_drain_the_backlog_that_scales_them(cluster, corpus):
    def arguments(name):
        manifest = yaml.safe_load((MANIFESTS / f"{name}.yaml").read_text())
        words = manifest["spec"]["template"]["spec"]["containers"][0]["args"]
        return on_loopback(words, {"9464": free_ports(1)[0]})

    def backlogs():
        return {
            scaler["spec"]["scaleTargetRef"]["name"]: cluster.sql(trigger["metadata"]["query"])[0][
                0
            ]
            for scaler in yaml.safe_load_all((MANIFESTS / "scaling.yaml").read_text())
            for trigger in scaler["spec"]["triggers"]
        }

    cluster.env["UNCHART_DATABASE_URL"] = cluster.servers.create_database(uuid.uuid4().hex)
    cluster.run(*arguments("migrate"))
    cluster.put("fruit.png", (corpus.folder / "fruit.png").read_bytes())
    cluster.run("ingest", cluster.source, "--no-wait")
    assert backlogs() == {"unchart-cpu": 1, "unchart-gpu": 0}
    cluster.start(*arguments("cpu-workers"))
    wait_for(lambda: backlogs() == {"unchart-cpu": 0, "unchart-gpu": 1})
    cluster.start(*arguments("gpu-workers"))
    cluster.wait_until_done()
    assert backlogs() == {"unchart-cpu": 0, "unchart-gpu": 0}
    assert cluster.results() == corpus.results("fruit.png")


def test_the_manifest_serves_the_page_as_compose_does():
    deployment, _ = yaml.safe_load_all((MANIFESTS / "web.yaml").read_text())
    [container] = deployment["spec"]["template"]["spec"]["containers"]
    assert container["args"] == compose_services("x")["web"]["command"]


def test_a_worker_that_must_have_cuda_does_not_start_without_it(cluster):
    manifest = yaml.safe_load((MANIFESTS / "gpu-workers.yaml").read_text())
    [container] = manifest["spec"]["template"]["spec"]["containers"]
    settings = {each["name"]: each["value"] for each in container["env"]}
    assert settings.items() <= compose_services("x")["cuda-worker"]["environment"].items()
    said = cluster.run("worker", "--queues", "gpu", status=2, **settings).stderr
    assert "asks for CUDA" in said


def test_the_manual_s_settings_suit_kubectl_and_keda():
    manual = (ROOT / "docs" / "cluster.md").read_text()
    lines = re.search(r"settings.env <<'END'\n(.*?)\nEND", manual, re.DOTALL)[1].splitlines()
    settings = dict(re.fullmatch(r"(\w+)=([^\s\"']+)", line).groups() for line in lines)
    assert urlsplit(settings["UNCHART_DATABASE_URL"]).hostname.endswith(".svc.cluster.local")
