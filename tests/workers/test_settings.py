import pytest

from unchart_workers.home import make_private
from unchart_workers.settings import cpu_quotas

V1 = {"cpu,cpuacct/cpu.cfs_period_us": "100000\n"}


@pytest.mark.parametrize(
    ("membership", "files", "quotas"),
    [
        ("0::/", {"cpu.max": "150000 100000\n"}, [2]),
        ("0::/", {"cpu.max": "max 100000\n"}, []),
        ("0::/pod/box", {"pod/cpu.max": "20000 100000\n", "pod/box/cpu.max": "max 100000\n"}, [1]),
        ("4:cpu,cpuacct:/docker/a", V1 | {"cpu,cpuacct/cpu.cfs_quota_us": "400000\n"}, [4]),
        ("5:cpuset:/\n4:cpu,cpuacct:/", V1 | {"cpu,cpuacct/cpu.cfs_quota_us": "-1\n"}, []),
    ],
)
def test_a_container_s_quota_is_found(tmp_path, membership, files, quotas):
    for name, text in (files | {"own": membership}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert list(cpu_quotas(tmp_path, tmp_path / "own")) == quotas


@pytest.mark.parametrize(
    ("others", "before", "after"),
    [([], 0o755, 0o700), ([], 0o775, 0o770), ([], 0o750, 0o750), (["notes.txt"], 0o755, 0o755)],
)
def test_an_older_home_is_closed_but_no_folder_of_the_user_s_own(tmp_path, others, before, after):
    for name in ("unchart.db", *others):
        (tmp_path / name).touch()
        (tmp_path / name).chmod(0o644)
    tmp_path.chmod(before)
    make_private(tmp_path)
    modes = {path.name: path.stat().st_mode & 0o777 for path in (tmp_path, *tmp_path.iterdir())}
    assert modes == {tmp_path.name: after, "unchart.db": 0o600, **dict.fromkeys(others, 0o644)}
