"""What a GPU can do wrong, with a stand-in for one."""

import json

import pytest


def test_a_process_whose_gpu_fails_is_replaced_and_no_image_is_blamed(site, corpus):
    (site.faults / "cuda").write_text("3")
    words = "ingest", corpus.folder / "photo.jpg", "--workers", 1
    assert "The GPU failed" in site.run(*words, status=2, UNCHART_DEVICE="cuda").stderr
    assert site.sql("select attempts, suspect from tasks") == [(0, False)]
    site.run(*words, UNCHART_GPU_MEMORY_MB="100")
    assert site.sql("select status from figures") == [("not_a_chart",)]
    sessions = [json.loads(line) for line in (site.faults / "cuda.log").read_text().splitlines()]
    assert len({session["process"] for session in sessions}) == 4
    assert (sessions[-1]["use_tf32"], sessions[-1]["gpu_mem_limit"]) == (0, 100 * 2**20)


@pytest.mark.parametrize("fault", ["no libraries", "no driver"])
def test_doctor_fails_a_gpu_installation_that_reads_on_its_cpus(site, fault):
    (site.faults / "cuda").write_text(fault)
    [line] = [line for line in site.run("doctor", status=2).stdout.splitlines() if "FAIL" in line]
    assert "on cpu" in line and "CUDA 13.0" in line
