"""Each kind of fault that people have reported is caught and explained, and its correct twin passes.

The faulty variants are in tests/faults/. The same tests run on every backend.
"""
import os
import platform

import pytest

CPUS = sorted(os.sched_getaffinity(0))[:2]


class Faults:
    def __init__(self, samebits):
        self.samebits = samebits
        self.worker = ("--worker", samebits.bin / "faults-worker")

    def run(self, kernel, variants, params, runs, *options, status, env=None):
        cases = self.samebits.cases({"name": "fault", "kernel": kernel, "params": params, "variants": variants, "runs": runs})
        return self.samebits.report("run", cases, *self.worker, *options, status=status, env=env)

    def caught(self, kernel, bug, twin, params, runs=8, options=(), env=None):
        """The result of the bug, after checking that it failed and that its twin passed on the same input."""
        self.report = self.run(kernel, [bug, twin], params, runs, *options, status=1, env=env)
        results = {result["variant"]: result for result in self.report.results}
        assert (results[twin]["verdict"], results[twin]["runs"]) == ("pass", runs), self.report.stdout
        assert results[bug]["verdict"] in ("wrong", "flaky"), self.report.stdout
        assert results[bug]["input_digest"] == results[twin]["input_digest"]
        return results[bug]

    def several_threads(self):
        """The options that let threads race: none on a GPU, and two pinned cores on a CPU."""
        device = self.run("probe_ballot", ["ballot"], {"rows": 1}, 1, status=0).results[0]["device"]
        if not device.startswith("cpu"):
            return ()
        if len(CPUS) < 2:
            pytest.skip("needs two cores")
        return ("--cpus", ",".join(map(str, CPUS)))


@pytest.fixture
def faults(samebits):
    return Faults(samebits)


def outcome(result):
    return result["verdict"], result["diagnosis"]["kind"]


def evidence(result):
    return "\n".join(element["text"] for element in result["diagnosis"]["elements"])


def test_a_launch_that_is_cut_short_is_blamed_on_a_watchdog(faults):
    result = faults.caught("primes", "cut_short", "trial_division", {"first": 2, "count": 1200}, runs=4)
    assert outcome(result) == ("wrong", "unwritten")
    assert "element 1101, the number 1103: expected prime, never written" in evidence(result)
    assert result["watchdog"]["launch_seconds"] > 1
    assert (result["watchdog"]["failed_runs"], result["watchdog"]["likely"]) == (0, True)
    assert "watchdog" in faults.report.stdout


def test_an_output_that_is_never_cleared_fails_in_every_run(faults):
    result = faults.caught("bool_power", "uncleared", "per_element", {"n": 65, "power": 2})
    assert result["failed_runs"] == result["runs"]
    assert result["diagnosis"]["kind"] in ("unwritten", "wrong_value")
    assert "row 0, column" in evidence(result)


def test_shared_memory_that_is_read_before_it_is_written_fails_in_every_run(faults):
    # With one row nothing but the harness dirties the slots: left alone they would stay zero and pass.
    result = faults.caught("probe_team_sum", "dirty_slots", "shared_tree", {"rows": 1, "length": 100}, runs=32)
    assert outcome(result) == ("flaky", "wrong_value")
    assert result["failed_runs"] == result["runs"]


@pytest.mark.parametrize("bug", ["no_barrier", "no_warp_sync"])
def test_a_missing_barrier_is_flaky_and_only_in_teams_that_can_race(faults, bug):
    options = faults.several_threads()
    size = {"rows": 64, "length": 300} if options else {"rows": 2048, "length": 300}
    result = faults.caught("probe_team_sum", bug, "shared_tree", size, runs=32 if options else 800, options=options)
    assert outcome(result) == ("flaky", "wrong_value")
    failing = {each["shape"]["team_size"] for each in result["diagnosis"]["by_shape"] if each["failed_runs"]}
    assert failing and 1 not in failing
    assert not result["diagnosis"].get("cluster"), "a race is not the fault of one unit"


def test_a_ballot_cut_to_32_bits_fails_from_33_lanes_up(faults):
    result = faults.caught("probe_ballot", "narrow_ballot", "ballot", {"rows": 128})
    assert outcome(result) == ("wrong", "wrong_value")
    assert "a ballot of 33 lanes" in result["diagnosis"]["elements"][0]["text"]
    assert all(int(element["mask"], 16) % 2**32 == 0 for element in result["diagnosis"]["elements"])


def test_division_through_a_float_reciprocal_is_one_off(faults):
    result = faults.caught("probe_division", "float_reciprocal", "masked", {"bits": 24})
    assert outcome(result) == ("wrong", "wrong_value")
    assert "0xe3170d / 0xc32: expected 4766, got 4767" in evidence(result)


def test_a_float_root_as_the_loop_bound_lets_prime_squares_through(faults):
    result = faults.caught("primes", "float_root", "trial_division", {"first": 0, "count": 1000000}, runs=2)
    assert outcome(result) == ("wrong", "wrong_value")
    assert result["summary"]["prime_count"] == 78498 + result["diagnosis"]["wrong_elements"]
    for element in result["diagnosis"]["elements"]:
        assert round(element["index"] ** 0.5) ** 2 == element["index"]
        assert "expected not prime, got prime" in element["text"]


@pytest.mark.parametrize("bug, first, count", [("narrow_index", 2**31 - 500, 1000), ("narrow_count", 0, 2**32 + 1000)])
def test_an_index_or_a_count_that_overflows_gives_a_wrong_sum(faults, bug, first, count):
    result = faults.caught("probe_index", bug, "reduce", {"first": first, "count": count}, runs=1)
    assert outcome(result) == ("wrong", "wrong_value")
    assert f"expected {(2 * first + count + 1) * count // 2}" in evidence(result)


def test_a_copy_that_overtakes_another_fails_in_just_those_runs(faults):
    result = faults.caught("probe_copies", "overtaking_copy", "pageable", {"n": 512}, runs=21)
    assert outcome(result) == ("flaky", "wrong_value")
    assert [span["first"] for span in result["diagnosis"]["failed_runs"]] == [6, 13, 20]


def test_tf32_is_reported_as_rounding(faults):
    result = faults.caught("probe_arithmetic", "tf32", "plain", {"n": 512})
    assert outcome(result) == ("wrong", "rounding")
    assert "1024.5 * 1: expected 1024.5, got 1025" in evidence(result)


def test_flushed_subnormals_are_reported_as_rounding(faults):
    result = faults.caught("probe_arithmetic", "flush_to_zero", "plain", {"n": 512, "pattern": "subnormal"})
    assert outcome(result) == ("wrong", "rounding")
    assert all(float(element["actual"]) == 0 for element in result["diagnosis"]["elements"])


@pytest.mark.skipif(platform.machine() != "x86_64", reason="sets x86's control register")
def test_flush_to_zero_in_the_whole_process_reaches_neither_inputs_nor_reference(faults):
    case = ("probe_arithmetic", ["plain"], {"n": 512, "pattern": "subnormal"}, 4)
    clean = faults.run(*case, status=0).results[0]
    on_cpu = clean["device"].startswith("cpu")
    # A GPU does not share the host's setting, so there a spoilt reference would show as a false alarm.
    flushed = faults.run(*case, status=1 if on_cpu else 0, env={"FAULTS_FLUSH_TO_ZERO": "1"}).results[0]
    assert flushed["input_digest"] == clean["input_digest"]
    if on_cpu:
        assert outcome(flushed) == ("wrong", "rounding")
        assert all(float(element["expected"]) != 0 for element in flushed["diagnosis"]["elements"])


def test_a_float_accumulator_stalls_at_2_to_the_24(faults):
    result = faults.caught("dot", "stalling_sum", "tuned", {"n": 16_800_000, "pattern": "ones"}, runs=2)
    assert outcome(result) == ("wrong", "rounding")
    assert float(result["summary"]["value"]) == 2**24


def test_a_unit_that_fails_now_and_then_is_named_with_its_rate(faults):
    options = faults.several_threads()
    unit, rows, runs = (CPUS[1], 128, 400) if options else (5, 2048, 4000)
    result = faults.caught("probe_team_sum", "bad_unit", "shared_tree", {"rows": rows, "length": 8}, runs, options,
                           env={"FAULTS_BAD_UNIT": str(unit)})
    assert outcome(result) == ("flaky", "bit_flip")
    assert "mask 0x00000400" in evidence(result)
    cluster = result["diagnosis"]["cluster"]
    assert cluster["unit"] == unit
    assert f"{cluster['name']} {unit}" in faults.report.stdout
    assert 0 < result["failure_rate"]["low"] < result["failed_runs"] / runs < result["failure_rate"]["high"] < 1


def test_the_drivers_suite_passes_and_every_case_runs(samebits):
    results = samebits.report("run", "drivers").results
    assert {result["case"] for result in results if result["verdict"] == "pass"} == {result["case"] for result in results}
