"""The kernels of tests/simple/user_kernels.cpp, through `samebits --worker`."""
import re

import pytest


@pytest.fixture
def run(samebits):
    def report(kernel, *more, command="run", **options):
        worker = samebits.bin / "user-worker"
        return samebits.report(command, "--worker", worker, "--kernel", kernel, *more, "--runs", 20, **options)

    return report


@pytest.fixture
def refusal(samebits):
    return lambda *case: samebits("run", "--worker", samebits.bin / "user-worker", "--kernel", *case, status=2).stderr


def verdicts(report):
    return {result["variant"]: result["verdict"] for result in report.results}


@pytest.mark.parametrize("habit", ["plain", "fences", "allocates", "prints"])
def test_ordinary_kokkos_code_simply_works(run, habit):
    (result,) = run("add", "--variant", habit).results
    assert (result["verdict"], result["runs"]) == ("pass", 20)


@pytest.mark.parametrize("bug, kind", [("stops_short", "wrong_value"), ("overruns", "out_of_bounds")])
def test_a_bug_is_diagnosed(run, bug, kind):
    (result,) = run("add", "--variant", bug, status=1).results
    assert (result["diagnosis"]["kind"], result["diagnosis"]["array"]) == (kind, "y")


def test_an_exception_is_an_error_and_never_a_skip(run):
    (result,) = run("add", "--variant", "throws", status=3).results
    assert (result["verdict"], result["message"]) == ("error", "the user's exception")


@pytest.mark.parametrize("kernel, passing", [
    ("equal", {"exact"}),
    ("ulps", {"exact", "two_ulps_off", "may_waver"}),
    ("absolute", {"exact", "two_ulps_off", "may_waver"}),
    ("unreferenced", {"exact", "two_ulps_off", "three_ulps_off"}),
])
def test_each_comparison_passes_what_it_promises_and_no_more(run, kernel, passing):
    found = verdicts(run(kernel, status=1))
    assert {variant for variant, verdict in found.items() if verdict == "pass"} == passing
    assert (found["wavers"], found["writes_nothing"]) == ("flaky", "wrong")


def test_a_pass_without_a_reference_is_labelled(run):
    report = run("unreferenced", "--variant", "exact")
    assert report.results[0]["has_reference"] is False
    assert "repeatability only" in report.stdout


def test_a_check_that_could_not_fail_is_refused(refusal):
    assert "zero would meet" in refusal("slack")
    assert "nothing to hold it to" in refusal("unreferenced", "--variant", "may_waver")


def test_a_reduction_to_the_host_is_checked_on_the_users_data(run, samebits):
    (samebits.folder / "x.csv").write_text("reading\r\n-128\r\n127\r\n-40\r\n")
    assert run("sum", "x=x.csv", "expect.total=-41").results[0]["summary"] == {"total": -41}
    run("sum", "x=x.csv", "expect.total=41", status=1)


def test_the_verified_output_can_be_saved(run, samebits):
    run("add", "x=1,2,3", "y=10,20,-30", "--variant", "plain", "--save-output", "y.txt")
    assert (samebits.folder / "y.txt").read_text().split() == ["11", "22", "-27"]


@pytest.mark.parametrize("case, words", [
    (["sum", "x=1,128"], "number 2 is 128"),
    (["sum", "x=1,2.5"], "whole numbers from -128 to 127"),
    (["sum", "x=1,nan"], "number 2 is nan"),
    (["add", "x=1,2,3", "y=1,2"], "'y' holds 2 numbers, but with n = 3"),
    (["add", "n=0"], "from 1"),
    (["ulps", "n=2^48"], "the limit is 2^48"),
])
def test_data_that_does_not_fit_is_refused(refusal, case, words):
    assert words in refusal(*case)


def test_a_failure_shrinks_to_the_smallest_size(run, samebits):
    run("add", "--variant", "stops_short", status=1)
    done = samebits("replay", "report.json", "--worker", samebits.bin / "user-worker", "--shrink", status=1)
    assert re.search(r"\bn=100\b", done.stdout), done.stdout


def test_stress_and_injection_work_on_a_users_kernel(run):
    assert run("sum", command="stress").results[0]["verdict"] == "pass"
    assert run("sum", "--inject", "unwritten", status=1).results[0]["diagnosis"]["kind"] == "unwritten"
