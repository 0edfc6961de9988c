"""Each way for a kernel to go wrong gets its verdict and its exit status, and the other cases still run."""
import resource
import signal

import pytest


def copy_case(variant, **more):
    return {"name": variant, "kernel": "copy", "variants": [variant], "runs": 20, **more}


@pytest.fixture
def run_one(samebits, misbehaving):
    def run(kernel, variant, *args, status):
        return samebits.report("run", *misbehaving, "--kernel", kernel, "--variant", variant, *args,
                               status=status).results[0]
    return run


def test_every_kind_of_failure_gets_its_verdict_and_the_suite_goes_on(samebits, misbehaving):
    cases = samebits.cases(copy_case("always_wrong"), copy_case("crashes"), copy_case("writes_nothing"),
                           copy_case("hangs"), copy_case("wrong_once_in_10000", runs=30000), copy_case("right"))
    report = samebits.report("run", *misbehaving, cases, "--timeout", "1s", status=1)
    wrong, crash, nothing, hang, rare, right = report.results
    assert [result["verdict"] for result in report.results] == ["wrong", "crash", "wrong", "hang", "flaky", "pass"]
    assert (wrong["failed_runs"], wrong["diagnosis"]["kind"], wrong["diagnosis"]["distinct_outputs"]) == (20, "wrong_value", 1)
    assert wrong["diagnosis"]["ranges"] == [{"first": 7, "last": 7}]
    assert wrong["summary"]["sum"] == right["summary"]["sum"] + 1000, "the summary is the device's"
    assert "SIGABRT" in crash["message"] and "about to crash" in crash["worker_log"]
    assert (nothing["diagnosis"]["kind"], nothing["diagnosis"]["wrong_elements"]) == ("unwritten", 101)
    assert hang["failed_runs"] == 1
    assert [span["first"] for span in rare["diagnosis"]["failed_runs"]] == [7777, 17777, 27777]
    assert rare["diagnosis"]["elements"][0]["index"] == 7
    assert rare["failure_rate"]["low"] < 1e-4 < rare["failure_rate"]["high"]
    assert right["runs"] == 20 and right["audit"]["host_checked_runs"] >= 2


@pytest.mark.parametrize("variant", ["always_wrong", "wrong_once_in_10000", "writes_nothing", "crashes", "hangs"])
def test_each_failure_alone_gives_status_1(run_one, variant):
    assert run_one("copy", variant, "--runs", 10000, "--timeout", "1s", status=1)["failed_runs"] > 0


@pytest.mark.parametrize("reference", ["quick", "none"])
def test_an_earlier_runs_output_does_not_pass_for_a_later_one(run_one, reference):
    result = run_one("copy", "writes_only_once", f"reference={reference}", "--runs", 50, status=1)
    assert (result["failed_runs"], result["diagnosis"]["kind"]) == (49, "unwritten")
    assert result["has_reference"] == (reference != "none")


def test_the_first_bad_output_is_kept_whole(samebits, run_one):
    result = run_one("copy", "wrong_once_in_10000", "--runs", 10000, status=1)
    run_one_output = samebits.folder / "good.npy"
    kept = (samebits.folder / result["diagnosis"]["kept_output"]).read_bytes()
    run_one("copy", "right", "--save-output", run_one_output, status=0)
    good = run_one_output.read_bytes()
    words = lambda data: [int.from_bytes(data[i:i + 4], "little") for i in range(len(data) - 404, len(data), 4)]
    assert [a - b for a, b in zip(words(kept), words(good))] == [1000 * (i == 7) for i in range(101)]
    assert not list((samebits.folder / "report.files").iterdir()), "it went with the report that was replaced"


@pytest.mark.parametrize("count", [101, 1000000])
def test_a_damaged_input_is_named_and_restored(run_one, count):
    result = run_one("copy", "damages_input", f"count={count}", "--runs", 400, status=1)
    assert result["diagnosis"]["kind"] == "input_modified"
    assert result["diagnosis"]["elements"][0]["index"] == 3
    assert 1 <= result["failed_runs"] <= (1 if count == 101 else result["schedule"]["runs_per_shape"]), "one batch at most"


@pytest.mark.parametrize("bad_run", [0, 1, 30, 49, 50, 398, 399])
def test_damage_to_a_large_input_is_found_before_the_buffers_move_or_the_runs_end(run_one, bad_run):
    result = run_one("copy", "damages_input_quietly", "count=1e6", f"bad_run={bad_run}", "--runs", 400, status=1)
    assert (result["diagnosis"]["kind"], result["failed_runs"]) == ("input_modified", 1)
    assert bad_run <= result["first_failed_run"] < bad_run // 50 * 50 + 50


def test_an_exception_is_an_error_and_never_a_skip(run_one):
    result = run_one("copy", "throws", status=3)
    assert (result["verdict"], result["message"]) == ("error", "out of patience")


def test_a_crash_in_the_reference_does_not_blame_the_device(run_one):
    result = run_one("copy", "right", "reference=crashes", status=3)
    assert result["verdict"] == "error" and "reference" in result["message"]


def test_the_timeout_bounds_one_run_and_not_the_reference_or_the_case(run_one):
    assert run_one("copy", "is_slow", "reference=slow", "--timeout", "0.9s", "--runs", 6, status=0)["runs"] == 6
    assert run_one("copy", "is_slow", "--timeout", "50ms", "--runs", 6, status=1)["verdict"] == "hang"


def test_what_a_kernel_prints_is_not_taken_for_an_event(run_one):
    assert run_one("copy", "prints", "--runs", 3000, status=0)["runs"] == 3000


def test_an_unsuited_variant_runs_when_named_and_an_impossible_one_is_refused(samebits, misbehaving, run_one):
    assert run_one("copy", "unsuited", status=0)["verdict"] == "pass"
    done = samebits("run", *misbehaving, "--kernel", "copy", "--variant", "impossible", status=2)
    assert "it says so" in done.stderr
    assert not list(samebits.folder.glob("samebits-*"))


def test_accuracy_and_repeatability_are_separate_findings(samebits, misbehaving):
    report = samebits.report("run", *misbehaving, "--kernel", "one", "--runs", 800, status=1)
    results = {result["variant"]: result for result in report.results}
    assert {name: result["verdict"] for name, result in results.items()} == {
        "steadily_off": "pass", "past_its_bound": "wrong", "drifts": "flaky", "may_drift": "pass", "slack": "skipped"}
    assert results["past_its_bound"]["diagnosis"]["elements"][0]["ulps"] == 2
    assert (results["drifts"]["failed_runs"], results["drifts"]["diagnosis"]["kind"]) == (16, "rounding")
    assert "within the bound" in results["drifts"]["diagnosis"]["elements"][0]["text"]
    assert results["may_drift"]["spread"] == {"distinct_outputs": 2, "lowest_ulps": 0, "highest_ulps": 1}


def test_a_check_that_could_not_fail_is_no_pass_even_when_named(run_one):
    assert "zeros would pass" in run_one("one", "slack", status=3)["message"]


def test_an_unmet_expect_says_whose_side_the_reference_is_on(run_one):
    total = run_one("copy", "right", status=0)["summary"]["sum"]
    assert "reference agrees" in run_one("copy", "right", f"expect.sum={total + 1}", status=1)["message"]
    assert "reference disagrees" in run_one("copy", "always_wrong", f"expect.sum={total}", status=1)["message"]


def test_a_case_that_does_not_fit_is_refused_with_the_bytes_needed_and_free(samebits, misbehaving):
    cases = samebits.cases(copy_case("right", name="huge", params={"count": "2^44"}), copy_case("right"))
    huge, small = samebits.report("run", *misbehaving, cases, status=3).results
    assert huge["verdict"] == "error" and "are needed" in huge["message"] and "are free" in huge["message"]
    assert small["verdict"] == "pass"


def test_fail_fast_stops_at_the_first_failure(samebits, misbehaving):
    cases = samebits.cases(copy_case("always_wrong"), copy_case("right"))
    wrong, right = samebits.report("run", *misbehaving, cases, "--fail-fast", status=1).results
    assert (wrong["runs"], right["verdict"]) == (1, "unfinished")


def test_a_crash_is_a_crash_even_if_our_parent_ignores_sigchld(samebits, misbehaving):
    report = samebits.report("run", *misbehaving, "--kernel", "copy", "--variant", "crashes", status=1,
                             preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN))
    assert report.results[0]["verdict"] == "crash"


@pytest.mark.parametrize("hard_limit", [2, 100])
def test_a_limit_on_cpu_time_is_not_blamed_on_the_device(samebits, hard_limit):
    def limit():
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_CPU, (2, hard_limit))

    result, = samebits.report("run", "--kernel", "dot", "--variant", "tuned", "--runs", "1e12", status=3,
                              preexec_fn=limit).results
    assert (result["verdict"], result["failed_runs"]) == ("error", 0)
    assert "ulimit -t" in result["message"] and result["runs"] > 0
