"""Installed copies, run outside the checkout. They borrow this environment's dependencies."""

import ast
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
ROOTS = ("db", "migrations", "pipeline", "workers")
FOLDERS = (*ROOTS, "unchart")
PACKAGES = {"unchart", *(f"unchart_{name}" for name in ROOTS)}
COMES_WITH = {"botocore": "boto3", "kombu": "celery", "redis": "celery"}


def run(*command, **how):
    done = subprocess.run(command, capture_output=True, text=True, **how)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree's source, committed to a repository of its own."""
    folder = tmp_path_factory.mktemp("repository")
    for name in (*FOLDERS, "training"):
        shutil.copytree(ROOT / name, folder / name)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=0"]
    for words in (["init"], ["add", "."], [*author, "commit", "-m", "Test"]):
        run("git", *words, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", folder, repository)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_the_product_and_no_more(wheel):
    names = zipfile.ZipFile(wheel).namelist()
    assert {name.split("/")[0] for name in names if ".dist-info" not in name} == PACKAGES
    assert "unchart_pipeline/models/classifier.onnx" in names


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_copy_does_the_main_job(origin, wheel, repository, site, corpus):
    prefix = site.folder / "venv"
    venv.create(prefix, symlinks=True)
    [packages] = prefix.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    python, command = prefix / "bin" / "python", prefix / "bin" / "unchart"
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--ignore-installed"]
    target = wheel if origin == "wheel" else f"git+{repository.as_uri()}"
    how = {"cwd": site.folder, "env": site.env | {"PYTHONPATH": ""}}
    run(python, "-m", "pip", "install", *offline, target, **how)

    where = run(python, "-c", "import unchart_pipeline as p; print(p.__file__)", **how)
    assert where.startswith(str(packages))
    run(command, "ingest", corpus.folder / "travel.png", **how)
    assert site.results() == corpus.results("travel.png")
    assert run(command, "sql", "select kind from figures", **how).split()[-1] == "pie"


def test_a_script_keeps_its_own_modules_and_they_hide_none_of_ours(site, corpus):
    for name in ROOTS:
        (site.folder / f"{name}.py").write_text("OWNER = 'user'")
    script = site.folder / "script.py"
    script.write_text(
        f"import sys, unchart, {', '.join(ROOTS)}\n"
        f"print(unchart.read(sys.argv[1]).kind, *(m.OWNER for m in ({', '.join(ROOTS)})))"
    )
    said = run(sys.executable, script, corpus.folder / "travel.png", env=site.env)
    assert said.split() == ["pie", *["user"] * len(ROOTS)]


def test_every_import_is_a_declared_dependency():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    declared = {canonicalize_name(Requirement(line).name) for line in project["dependencies"]}
    imported = set()
    for path in (path for name in FOLDERS for path in (ROOT / name).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.split(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.split(".")[0])
    outside = imported - PACKAGES - sys.stdlib_module_names - {"mypy_boto3_s3"}
    providers = packages_distributions()
    undeclared = {
        module
        for module in outside
        if not declared & set(map(canonicalize_name, providers[COMES_WITH.get(module, module)]))
    }
    assert undeclared == set()
