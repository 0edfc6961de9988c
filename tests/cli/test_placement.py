"""--device, --cpus, --partition and taskset on the real CPU."""
import os
import pathlib
import time

import pytest

CORES = sorted(os.sched_getaffinity(0))
FIRST, SECOND = CORES[0], CORES[1 % len(CORES)]
SMALL = ["--kernel", "hamming", "pairs=8", "bits=64"]
ONLY_SECOND = ["taskset", "-c", str(SECOND)]

pytestmark = pytest.mark.skipif(len(CORES) < 2, reason="splitting a CPU takes two cores")


def devices_of(samebits, *options, **more):
    """The id, cores and threads of each device, all of which must have passed."""
    report = samebits.report("run", *SMALL, "--runs", 3, *options, **more)
    devices = report.json["environment"]["devices"]
    assert {result["device"] for result in report.results if result["runs"]} == {device["id"] for device in devices}
    return [(device["id"], device["cpus"], device["units"]) for device in devices]


def alone(core):
    return f"cpu:{core}", str(core), 1


def affinities_of_workers(supervisor):
    """For each worker, the different sets of cores that its threads may run on."""
    children = "".join(path.read_text() for path in pathlib.Path(f"/proc/{supervisor}/task").glob("*/children"))
    return sorted(sorted({tuple(os.sched_getaffinity(int(thread))) for thread in os.listdir(f"/proc/{worker}/task")})
                  for worker in children.split())


def test_taskset_is_respected(samebits):
    assert devices_of(samebits, prefix=ONLY_SECOND) == [("cpu", str(SECOND), 1)]
    assert devices_of(samebits, "--partition", "each", prefix=ONLY_SECOND) == [alone(SECOND)]


@pytest.mark.parametrize("options", [["--cpus", SECOND], ["--device", f"cpu:{SECOND}"]])
def test_chosen_cores_are_reported(samebits, options):
    assert devices_of(samebits, *options) == [alone(SECOND)]


@pytest.mark.parametrize("partition", ["1,1", "each"])
def test_each_part_is_reported_on_its_own(samebits, partition):
    parts = devices_of(samebits, "--cpus", f"{FIRST},{SECOND}", "--partition", partition)
    assert parts == [alone(FIRST), alone(SECOND)]


def test_parts_run_side_by_side_with_every_thread_pinned(samebits, monkeypatch):
    monkeypatch.setenv("OMP_PROC_BIND", "spread")
    options = ["--cpus", f"{FIRST},{SECOND}", "--partition", "each", "--threads", 2, "--inject", "bit_flip"]
    with samebits.start("stress", *SMALL, *options, "--duration", "2m", "--report", "report.json") as process:
        try:
            # A failure is written out at once, which tells us that a part is at work.
            working = set()
            while len(working) < 2 and process.poll() is None:
                time.sleep(0.05)
                if (samebits.folder / "report.json").exists():
                    working = {result["device"] for result in samebits.read("report.json")["results"] if result["runs"]}
            assert affinities_of_workers(process.pid) == [[(FIRST,)], [(SECOND,)]]
        finally:
            process.terminate()
            process.communicate()


def test_a_failure_on_one_part_replays_on_that_part(samebits):
    samebits.report("run", *SMALL, "--runs", 3, "--cpus", SECOND, "--inject", "bit_flip", status=1)
    again = samebits.report("replay", "report.json", name="again.json", status=1)
    assert {result["device"] for result in again.results} == {f"cpu:{SECOND}"}


def test_omp_num_threads_is_the_default_and_threads_overrides_it(samebits):
    assert devices_of(samebits, env={"OMP_NUM_THREADS": "3"})[0][2] == 3
    assert devices_of(samebits, "--threads", 1, env={"OMP_NUM_THREADS": "3"})[0][2] == 1


@pytest.mark.parametrize("variable, value, threads", [
    ("OMP_THREAD_LIMIT", "1", 1), ("OMP_DYNAMIC", "true", 9), ("OMP_MAX_ACTIVE_LEVELS", "0", 9), ("OMP_STACKSIZE", "64k", 9)])
def test_no_setting_of_openmp_causes_a_false_alarm(samebits, variable, value, threads):
    report = samebits.report("run", "--runs", 2, env={"OMP_NUM_THREADS": "9", variable: value})
    assert report.json["environment"]["threads"] == threads


@pytest.mark.parametrize("options, words", [
    (["--cpus", FIRST], f"cannot use core {FIRST}"),
    (["--cpus", "one"], "not a list of cores"),
    (["--partition", "3,1"], "asks for 4 cores, but only 1"),
    (["--partition", "0"], "at least 1"),
    (["--device", "7"], "The known devices are: cpu ("),
])
def test_an_impossible_request_is_refused_and_nothing_is_written(samebits, options, words):
    done = samebits("run", *SMALL, *options, prefix=ONLY_SECOND, status=2)
    assert words in done.stderr
    assert not list(samebits.folder.iterdir())
