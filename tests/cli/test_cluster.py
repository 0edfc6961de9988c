"""Ranks under real Open MPI, and under the variables that srun sets."""
import os
import shutil

import pytest

CORES = sorted(os.sched_getaffinity(0))
SMALL = ["run", "--kernel", "hamming", "pairs=8", "bits=64", "--runs", 3]
SRUN = {"SLURM_STEP_ID": "0", "SLURM_PROCID": "5", "SLURM_STEP_NUM_TASKS": "6", "SLURM_NODEID": "2",
        "SLURM_LOCALID": "1", "SLURM_STEP_TASKS_PER_NODE": "2(x3)"}

needs_mpi = pytest.mark.skipif(not shutil.which("mpirun"), reason="Open MPI is not installed")
pytestmark = pytest.mark.skipif(len(CORES) < 2, reason="two ranks take two cores")


def mpirun(ranks, *options):
    return ["mpirun", "--allow-run-as-root", "--oversubscribe", "-np", str(ranks), *options]


def reports_by_rank(samebits):
    reports = [samebits.read(path.name) for path in samebits.folder.glob("*.json")]
    return sorted(reports, key=lambda report: report["environment"]["rank"])


def cores_of(report):
    (device,) = report["environment"]["devices"]
    spans = [[int(end) for end in span.split("-")] for span in device["cpus"].split(",")]
    return {core for span in spans for core in range(span[0], span[-1] + 1)}


@needs_mpi
@pytest.mark.parametrize("binding", ["none", "hwthread", "socket"])
def test_each_rank_takes_its_own_cores_and_writes_its_own_report(samebits, binding):
    samebits(*SMALL, prefix=mpirun(2, "--use-hwthread-cpus", "--bind-to", binding), status=0)
    first, second = reports_by_rank(samebits)
    assert (first["environment"]["rank"], second["environment"]["rank"]) == (0, 1)
    assert first["verdict"] == second["verdict"] == "pass"
    assert not cores_of(first) & cores_of(second)


@needs_mpi
def test_named_outputs_never_collide_even_with_more_ranks_than_cores(samebits):
    samebits(*SMALL, "--report", "r.json", "--junit", "r.xml", prefix=mpirun(3, "--bind-to", "none"), status=0)
    expected = {f"r-rank{rank}.{kind}" for rank in range(3) for kind in ("json", "xml")}
    assert {path.name for path in samebits.folder.iterdir()} == expected
    assert [report["environment"]["rank"] for report in reports_by_rank(samebits)] == [0, 1, 2]


@needs_mpi
def test_a_job_whose_last_rank_left_no_report_is_not_a_pass(samebits):
    samebits(*SMALL, "--report", "r.json", prefix=mpirun(3, "--bind-to", "none"), status=0)
    samebits("compare", ".", status=0)
    (samebits.folder / "r-rank2.json").unlink()
    assert "no report from rank 2" in samebits("compare", ".", status=3).stdout


def test_a_task_of_srun_takes_its_share(samebits):
    samebits(*SMALL, "--report", "r.json", env=SRUN, status=0)
    assert len(cores_of(samebits.read("r-rank5.json"))) == len(CORES) - len(CORES) // 2


def test_a_batch_script_is_not_a_rank(samebits):
    report = samebits.report(*SMALL, env={"SLURM_PROCID": "0", "SLURM_NTASKS": "4", "SLURM_LOCALID": "0"})
    assert cores_of(report.json) == set(CORES)
