"""`samebits run` on good input, and what it says about bad input."""
import json
import os
import pty
import subprocess

import pytest
from conftest import SOURCE

PRICES = ["--kernel", "dot", "x=54.1,21,8,39,12", "y=12,3,10,14,2"]


def test_the_default_suite_passes_and_records_its_environment(samebits):
    report = samebits.report("run", "--label", "driver A")
    environment = report.json["environment"]
    assert (report.json["verdict"], report.json["seed"], environment["label"]) == ("pass", 1, "driver A")
    assert all(environment["build"][key] for key in ("version", "commit", "compiler", "flags", "kokkos"))
    assert environment["os"] and environment["cpu"] and environment["devices"][0]["name"]
    assert {result["kernel"] for result in report.results} >= {"dot", "primes", "bool_power"}
    assert "value=1362.2" in report.stdout
    assert samebits("show", report.path, status=0).stdout in report.stdout


def test_one_seed_gives_one_set_of_digests_and_another_seed_another(samebits):
    def digests(*args):
        results = samebits.report("run", "--kernel", "dot", "n=10000", "--runs", 40, *args).results
        return [(r["input_digest"], r["schedule"], r["repeatability"] == "may_vary" or r["output_digest"]) for r in results]
    assert digests() == digests("--seed", 1)
    assert digests()[0][0] != digests("--seed", 2)[0][0]


def test_default_report_names_never_collide(samebits):
    for process in [samebits.start("run", *PRICES, "--runs", 2) for _ in range(4)]:
        process.communicate()
    assert len(list(samebits.folder.glob("samebits-*.json"))) == 4


def test_a_case_file_may_be_typed_loosely(samebits):
    (samebits.folder / "data").mkdir()
    (samebits.folder / "data/numbers.txt").write_text("499903\n4\n")
    (samebits.folder / "data/loose.json").write_bytes(
        b'\xef\xbb\xbf// notes\r\n{"Cases": [{"Name": "a", "Kernel": "PRIMES", "variants": "Miller-Rabin", "runs": "1e1",'
        b'\r\n "params": {"Numbers": "numbers.txt"}, "expect": {"prime_count": "1"}}]}\r\n')
    (result,) = samebits.report("run", "data/loose.json").results
    assert (result["kernel"], result["variant"], result["runs"]) == ("primes", "miller_rabin", 10)


@pytest.mark.parametrize("text, message", [
    ('{"cases": [{"name": "a", "kernel": "dot",\n"rnus": 3}]}', "bad.json:2: unknown key 'rnus'; did you mean 'runs'?"),
    ('{"cases": [{"name": "a", "kernel": "primes", "params": {\n\n"cuont": 3}}]}', "bad.json:3: case 'a': unknown primes parameter 'cuont'; did you mean 'count'?"),
    ('{"cases": [{"name": "a",\n"kernel": "dto"}]}', "bad.json:2: case 'a': unknown kernel 'dto'; did you mean 'dot'?"),
    ('{"cases": [{"name": "a", "kernel": "dot", "params": {\n"n": -5\n}}]}', "bad.json:2: case 'a': 'n'"),
    ('{"cases": [{"name": "a", "kernel": "dot", "params": {"n": 1e19}}]}', "'n' must be from"),
    ('{"cases": [{"name": "a", "kernel": "dot", "expect": {"valeu": 1}}]}', "did you mean 'value'?"),
    ('{"cases": [{"name": "a", "kernel": "dot", "expect": {"value": "high"}}]}', "must be a number"),
    ('{"cases": [{"name": "a", "kernel": "dot", "variants": ["tunde"]}]}', "did you mean 'tuned'?"),
    ('{"cases": [{"name": "a", "kernel": "dot", "runs": 0}]}', "'runs' must be from 1"),
    ('{"cases": [{"name": "a", "kernel": "dot", "runs": 1, "runs": 2}]}', "appears twice"),
    ('{"cases": [{"name": "a", "kernel": "dot"},\n{"name": "a", "kernel": "dot"}]}', "bad.json:2: case 'a': this name is taken"),
    ('{"cases": [{"name": "a", "kernel": "dot", "params": {"table": "gone.csv"}}]}', "gone.csv"),
    ('{"cases": [\n{"name": "a", "kernel": "dot"},\n]}', "bad.json:3: not valid JSON"),
    ('{"cases": []}', "there are no cases"),
    ('{"verdict": "pass", "results": []}', "this is a report"),
    ("[" * 100000, "nested more than"),
], ids=lambda value: value[:40])
def test_a_bad_case_file_gets_status_2_with_its_line_and_nothing_is_written(samebits, text, message):
    (samebits.folder / "bad.json").write_text(text)
    assert message in samebits("run", "bad.json", status=2).stderr
    assert os.listdir(samebits.folder) == ["bad.json"]


@pytest.mark.parametrize("args, message", [
    (["rnu"], "did you mean 'run'?"),
    (["run", "fulll"], "did you mean 'full'?"),
    (["run", "--case", "price"], "did you mean 'prices'?"),
    (["run", "--variant", "seive"], "did you mean 'sieve'?"),
    (["run", "n=5"], "needs --kernel"),
    (["run", "--runs", "0"], "--runs"),
    (["run", "--seed", ""], "--seed"),
    (["run", "--timeout", "soon"], "--timeout"),
    (["run", "--inject", "bitflip"], "did you mean 'bit_flip'?"),
    (["run", "--inject", "bit_flip:2"], "the rate"),
    (["stress", "--memory", "90"], "--memory"),
    (["run", "--worker", "nowhere"], "--worker"),
    (["run", "--report", "no/such/folder/report.json"], "no/such/folder"),
    (["run", "--save-output", "out.npy"], "one case"),
    (["run", "--no-such-option"], "--no-such-option"),
])
def test_bad_usage_gets_status_2_and_nothing_is_written(samebits, args, message):
    assert message in samebits(*args, status=2).stderr
    assert os.listdir(samebits.folder) == []


def test_a_report_never_overwrites_its_case_file(samebits):
    cases = samebits.cases({"name": "a", "kernel": "dot"})
    samebits("run", cases, "--report", f"./{cases}", status=2)
    assert "cases" in json.loads((samebits.folder / cases).read_text())


def test_a_program_that_is_no_worker_means_could_not_test(samebits):
    assert "exited with status 0" in samebits("run", "--worker", "/bin/true", status=3).stderr


def test_a_gpu_build_without_a_gpu_says_what_to_do_and_never_falls_back(samebits):
    workers = [path for backend in ("cuda", "hip") if (path := samebits.bin.parents[1] / backend / "bin/samebits-worker").exists()]
    if not workers:
        pytest.skip("neither GPU worker is built")
    hidden = {"CUDA_VISIBLE_DEVICES": "", "HIP_VISIBLE_DEVICES": "-1"}
    for worker in workers:
        report = samebits.report("run", "--worker", worker, env=hidden, status=3)
        assert report.results == [] and report.json["verdict"] == "error"
        assert "use the OpenMP build" in report.json["message"]


def test_list_devices_help_and_version(samebits):
    listing = samebits("list", status=0).stdout
    assert all(word in listing for word in ("brute_force", "pattern", "true_entries", "radeon"))
    assert len(samebits("devices", status=0).stdout.splitlines()) >= 2
    assert "Exit status" in samebits("--help", status=0).stdout
    assert samebits("--version", status=0).stdout.startswith("samebits 0.")


def test_progress_is_plain_in_a_log_and_one_changing_line_on_a_terminal(samebits, misbehaving):
    slow = ["run", *misbehaving, "--kernel", "copy", "--variant", "is_slow", "--runs"]
    log = samebits(*slow, 14, status=0).stderr
    assert "copy/is_slow" in log and "\r" not in log and "\x1b" not in log
    ours, theirs = pty.openpty()
    subprocess.run([samebits.program, *slow, "4"], cwd=samebits.folder, stdout=subprocess.DEVNULL, stderr=theirs,
                   env={**os.environ, "TERM": "xterm"}, check=True)
    shown = os.read(ours, 65536).decode()
    assert "copy/is_slow" in shown and "\r" in shown and "\n" not in shown


@pytest.mark.parametrize("recorded", ["h200.json", "epyc.json"])
def test_inputs_and_exact_outputs_have_the_digests_of_the_recorded_reports(samebits, recorded):
    before = {(r["case"], r["variant"]): r for r in samebits.read(SOURCE / "reports" / recorded)["results"] if r["runs"]}
    now = [r for r in samebits.report("run", "--runs", 1).results if r["runs"] and (r["case"], r["variant"]) in before]
    assert len(now) > 40
    for result in now:
        old = before[result["case"], result["variant"]]
        assert result["input_digest"] == old["input_digest"], result["case"]
        assert result["repeatability"] != "everywhere" or result["output_digest"] == old["output_digest"], result["case"]


@pytest.mark.parametrize("name", ["-", "/dev/stdout", "/dev/fd/1"])
def test_an_output_to_a_redirected_stream_is_added_to_it_and_stands_alone(samebits, name):
    log = samebits.folder / "log"
    log.write_text("before\n")
    done = samebits("run", "--case", "prices", "--runs", 3, "--inject", "unwritten", "--report", name, status=1,
                    prefix=["sh", "-c", '{ "$@"; status=$?; echo after; } >>log; exit $status', "sh"])
    first, *report, last = log.read_text().splitlines()
    assert (first, json.loads("".join(report))["verdict"], last) == ("before", "wrong", "after")
    assert "samebits replay REPORT.json" in done.stderr
    assert [path.name for path in samebits.folder.iterdir()] == ["log"]


@pytest.mark.parametrize("descriptor", [5, 6, 7, 99])
def test_a_descriptor_that_it_was_not_given_is_refused_at_the_start(samebits, descriptor):
    assert "not open" in samebits("run", "--case", "prices", "--report", f"/dev/fd/{descriptor}", status=2).stderr
