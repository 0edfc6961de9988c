"""Planted faults are all found and named, and a watchdog is told from other causes."""
import pytest

PRIMES = ["--kernel", "primes", "first=499801", "count=203", "--variant", "sieve"]
DOT = ["--kernel", "dot", "n=1000", "type=f64"]


@pytest.mark.parametrize("kind", ["unwritten", "bit_flip", "wrong_value", "rounding", "out_of_bounds", "input_modified"])
def test_every_planted_fault_is_found_and_named_in_every_variant(samebits, kind):
    report = samebits.report("run", *DOT, "--runs", 1000, "--inject", f"{kind}:5%", status=1)
    assert report.json["injection"] == {"kind": kind, "rate": 0.05}
    for result in report.results:
        assert 20 < result["planted"] == result["failed_runs"] < 100
        assert (result["verdict"], result["diagnosis"]["kind"]) == ("flaky", kind)
        assert result["audit"]["checker_faults"] == 0


@pytest.mark.parametrize("kind", ["bit_flip", "input_modified"])
@pytest.mark.parametrize("count", [301, 8191])
def test_a_fault_is_found_wherever_it_lies_in_wide_and_narrow_sweeps(samebits, misbehaving, kind, count):
    (result,) = samebits.report("run", *misbehaving, "--kernel", "copy", f"count={count}", "--variant", "right",
                                "--runs", 20000, "--inject", f"{kind}:0.5", status=1).results
    assert 9000 < result["planted"] == result["failed_runs"] < 11000
    assert result["audit"]["checker_faults"] == 0


def test_a_single_fault_in_a_million_runs_is_found(samebits, misbehaving):
    (result,) = samebits.report("run", *misbehaving, "--kernel", "copy", "count=16", "--variant", "right", "--threads", 1,
                                "--runs", "1e6", "--inject", "bit_flip:1e-6", status=1).results
    assert (result["runs"], result["planted"], result["failed_runs"]) == (1000000, 1, 1)
    assert bin(int(result["diagnosis"]["elements"][0]["mask"], 16)).count("1") == 1


def test_elements_are_described_in_the_kernels_own_terms(samebits):
    report = samebits.report("run", "--kernel", "primes", "numbers=499903", "--variant", "trial_division", "--inject",
                             "unwritten", status=1)
    assert "element 0, the number 499903: expected prime, never written" in report.stdout
    assert report.results[0]["verdict"] == "wrong"


def test_faults_that_fall_on_every_unit_are_not_called_a_cluster(samebits):
    (result,) = samebits.report("run", "--kernel", "primes", "count=20000", "--variant", "trial_division", "--runs", 200,
                                "--inject", "bit_flip:0.5", status=1).results
    assert result["diagnosis"]["cluster"] is None
    assert len(result["diagnosis"]["by_shape"]) == 8


def test_a_checker_that_has_stopped_looking_fails_its_audit(samebits):
    (result,) = samebits.report("run", *PRIMES, "--inject", "blind_checker", status=1).results
    assert result["audit"]["checker_faults"] == result["audit"]["host_checked_runs"] >= 2
    assert "failed its audit" in result["diagnosis"]["text"]


@pytest.mark.parametrize("kind", ["crash", "hang"])
def test_a_planted_crash_or_hang_ends_the_variant_at_that_run(samebits, kind):
    (result,) = samebits.report("run", *PRIMES, "--inject", f"{kind}:0.01", "--timeout", "0.5s", status=1).results
    assert (result["verdict"], result["planted"], result["first_failed_run"]) == (kind, 1, result["runs"] - 1)


@pytest.mark.parametrize("kind, likely", [("watchdog", True), ("unwritten", False)])
def test_a_watchdog_is_blamed_only_if_short_launches_do_better(samebits, misbehaving, kind, likely):
    report = samebits.report("run", *misbehaving, "--kernel", "copy", "--variant", "takes_over_a_second", "--runs", 3,
                             "--inject", kind, status=1)
    test = report.results[0]["watchdog"]
    assert test["likely"] == likely and test["launch_seconds"] > 1 and test["launches_per_run"] > 10
    assert test["failed_runs"] == (0 if likely else test["runs"])


def test_a_launch_that_the_driver_says_timed_out_is_tried_in_short_launches(samebits, misbehaving):
    (result,) = samebits.report("run", *misbehaving, "--kernel", "copy", "--variant", "times_out", status=1).results
    test = result["watchdog"]
    assert result["verdict"] == "crash" and test["launch_seconds"] > 1
    assert test["likely"] and test["runs"] > 0 == test["failed_runs"]


def test_the_selftest_catches_all_that_it_plants(samebits):
    lines = samebits("selftest", status=0).stdout.splitlines()
    for kind in ("unwritten", "bit flip", "wrong value", "rounding", "out of bounds", "input modified", "crash", "hang",
                 "blind checker"):
        assert any(line.strip().startswith(kind) and line.endswith("ok") for line in lines)
