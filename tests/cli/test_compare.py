"""`samebits compare` and `run --baseline`, on real reports."""
import json
import pathlib
import xml.etree.ElementTree as ElementTree

import pytest

SCHEMA = pathlib.Path(__file__).resolve().parents[2] / "reports/comparison.schema.json"
PRIMES = {"name": "primes", "kernel": "primes", "params": {"first": 2, "count": 1000}, "variants": ["sieve"]}
DOT = {"name": "dot", "kernel": "dot", "params": {"n": 100000}}


def record(samebits, name, *args, cases=(PRIMES,), runs=100, status=0):
    return samebits.report("run", samebits.cases(*cases), "--runs", runs, *args, name=name, status=status)


def compare(samebits, *args, status):
    """Returns the comparison's JSON, once it fits its schema and the JUnit file agrees with the exit status."""
    done = samebits("compare", *args, "--json", "comparison.out", "--junit", "comparison.xml", status=status)
    comparison = json.loads((samebits.folder / "comparison.out").read_text())
    pytest.importorskip("jsonschema").validate(comparison, json.loads(SCHEMA.read_text()))
    totals = ElementTree.parse(samebits.folder / "comparison.xml").getroot()
    assert (totals.get("failures") != "0") == (status == 1)
    assert status == 1 or (totals.get("errors") != "0") == (status == 3)
    assert comparison["exit_status"] == status
    return {**comparison, "stdout": done.stdout}


def findings(comparison):
    return [each["finding"] for each in comparison["findings"]]


def test_an_unchanged_set_up_gives_no_regression_and_no_changed_bits(samebits):
    for name in "old.json", "new.json":
        record(samebits, name, cases=(PRIMES, DOT), runs=10)
    comparison = compare(samebits, "old.json", "new.json", "--fail-on", "bits", status=0)
    assert comparison["differences"] == {}
    assert "NO REGRESSION" in comparison["stdout"]
    piped = samebits("compare", "old.json", "new.json", "--json", "/dev/stdout", status=0).stdout
    assert json.loads(piped)["verdict"] == "no_regression"


def test_a_new_failure_is_a_regression_whatever_the_seed_and_the_differences_come_first(samebits):
    record(samebits, "old.json", "--label", "575")
    new = record(samebits, "new.json", "--label", "580", "--seed", 2, "--inject", "bit_flip:0.2", status=1)
    comparison = compare(samebits, "old.json", "new.json", status=1)
    assert findings(comparison) == ["regressed"]
    assert comparison["differences"]["label"] == ["575", "580"]
    text = comparison["stdout"]
    assert text.index("580") < text.index("regressed") < text.index(new.results[0]["replay"]) < text.index("INJECTED")


def test_a_fix_is_believed_only_after_the_runs_that_compare_asks_for(samebits):
    record(samebits, "old.json", "--inject", "bit_flip:0.01", runs=1000, status=1)
    record(samebits, "few.json", runs=10)
    doubt = compare(samebits, "old.json", "few.json", status=0)
    assert findings(doubt) == ["too_few_runs"]
    record(samebits, "enough.json", runs=doubt["findings"][0]["runs_needed"])
    assert findings(compare(samebits, "old.json", "enough.json", status=0)) == ["fixed"]


def test_a_missing_case_and_other_inputs_never_look_like_success(samebits):
    record(samebits, "old.json", cases=(PRIMES, DOT), runs=5)
    record(samebits, "fewer.json", runs=5)
    record(samebits, "reseeded.json", "--seed", 2, cases=(PRIMES, DOT), runs=5)
    assert "missing" in findings(compare(samebits, "old.json", "fewer.json", status=3))
    assert "not_comparable" in findings(compare(samebits, "old.json", "reseeded.json", status=3))


def test_bits_that_move_with_the_thread_count_fail_only_on_request(samebits):
    for threads in 1, 2:
        record(samebits, f"{threads}.json", "--threads", threads, cases=(DOT,), runs=5)
    changed = [each for each in compare(samebits, "1.json", "2.json", status=0)["findings"] if each["ulps"]]
    assert changed and all(each["finding"] == "bits_changed" for each in changed)
    compare(samebits, "1.json", "2.json", "--fail-on", "bits", status=1)


def test_stress_reports_compare_by_rate_across_seeds(samebits):
    for seed, rate in (1, 0.02), (2, 0.5):
        samebits.report("stress", samebits.cases(PRIMES), "--runs", 500, "--seed", seed, "--inject", f"bit_flip:{rate}",
                        name=f"{seed}.json", status=1)
    assert findings(compare(samebits, "1.json", "2.json", status=1)) == ["failure_rate_changed"]
    assert findings(compare(samebits, "2.json", "1.json", status=0)) == ["failure_rate_changed"]


def test_a_folder_is_a_series_by_start_time_that_names_where_a_case_broke(samebits):
    (samebits.folder / "nightly").mkdir()
    record(samebits, "nightly/c.json", "--label", "570")
    record(samebits, "nightly/b.json", "--label", "575")
    record(samebits, "nightly/a.json", "--label", "580", "--inject", "unwritten", status=1)
    series = compare(samebits, "nightly", status=1)
    assert [report["label"] for report in series["reports"]] == ["570", "575", "580"]
    assert series["rows"][0]["verdicts"][:2] == ["pass", "pass"]
    assert (series["rows"][0]["first_broken"], series["rows"][0]["odd_ones_out"]) == (2, [2])
    assert "first broke at #3 (a.json, 580" in series["stdout"]

    assert "would overwrite" in samebits("compare", "nightly", "--json", "nightly/b.json", status=2).stderr
    assert "two reports" in samebits("compare", "nightly/b.json", status=2).stderr
    (samebits.folder / "nightly/d.json").write_text('{"format_version": 1, ')
    assert "nightly/d.json" in samebits("compare", "nightly", status=2).stderr


def test_a_baseline_excuses_only_the_failures_that_it_holds(samebits):
    broken = {**PRIMES, "name": "broken", "expect": {"prime_count": 1}}
    record(samebits, "baseline.json", cases=(PRIMES, broken), status=1)
    gate = ("--baseline", "baseline.json", "--junit", "gate.xml")

    known = record(samebits, "known.json", *gate, cases=(PRIMES, broken), status=0)
    assert known.json["verdict"] == "wrong" and "Known failures" in known.stdout
    junit = ElementTree.parse(samebits.folder / "gate.xml")
    assert junit.find(".//failure") is None and junit.find(".//testcase[@classname='broken']/skipped") is not None

    mended = record(samebits, "mended.json", *gate, cases=(PRIMES, {**PRIMES, "name": "broken"}), status=0)
    assert "now pass" in mended.stdout

    worse = record(samebits, "worse.json", *gate, cases=({**broken, "name": "primes"}, broken), status=1)
    assert "1 new, 1 known" in worse.stdout
    samebits("run", "cases.json", "--baseline", "baseline.json", "--report", "baseline.json", status=2)
