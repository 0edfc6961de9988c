"""Choosing among GPUs and watching them, with a worker that pretends to have two and a stand-in for NVML."""
import pathlib

import pytest

WORKER = pathlib.Path(__file__).with_name("pretend_gpus.py")
SMALL = ["--worker", WORKER, "--kernel", "hamming", "pairs=8", "bits=64", "--threads", 1]


@pytest.fixture(autouse=True)
def mock_machine(samebits, monkeypatch):
    monkeypatch.setenv("LD_LIBRARY_PATH", str(samebits.bin.parent / "mock_nvml"), prepend=":")
    monkeypatch.setenv("REAL_WORKER", str(samebits.bin / "samebits-worker"))


def devices_of(report):
    return {device["id"]: device for device in report.json["environment"]["devices"]}


@pytest.mark.parametrize("name", ["2", "gpu-AAAA", "00000000:3B:00.0"])
def test_a_card_is_the_one_that_nvidia_smi_means(samebits, name):
    report = samebits.report("run", *SMALL, "--runs", 3, "--device", name)
    assert devices_of(report)["cuda:2"]["driver"] == "470.57.02"
    assert {result["device"] for result in report.results} == {"cuda:2"}
    assert [path.name for path in samebits.folder.glob("opened-*")] == ["opened-1"]


def test_an_unknown_card_lists_the_known_ones(samebits):
    done = samebits("run", *SMALL, "--device", 0, status=2)
    assert "cuda:5 (Plain card, GPU-bbbb, 0000:1a:00.0); cuda:2 (Server card" in done.stderr


def test_a_dead_card_does_not_stop_the_other_and_is_no_pass(samebits):
    report = samebits.report("run", *SMALL, "--runs", 3, "--device", "all", env={"DEAD_ORDINAL": "0"}, status=3)
    assert devices_of(report)["cuda:5"]["problem"]
    assert {result["verdict"] for result in report.results if result["device"] == "cuda:2"} == {"pass"}


def test_failures_carry_a_sample_and_what_is_not_offered_is_never_zero(samebits):
    report = samebits.report("run", *SMALL, "--runs", 3, "--device", "all", "--inject", "bit_flip", status=1)
    power = {"cuda:2": 312.5, "cuda:5": None}
    assert {result["device"] for result in report.results} == set(power)
    for result in report.results:
        sample = result["failures"][0]["telemetry"]
        assert (sample["temperature_c"], sample.get("power_w")) == (61, power[result["device"]])
    assert devices_of(report)["cuda:2"]["telemetry"]["new_ecc_uncorrected"] == 0
    assert devices_of(report)["cuda:5"]["telemetry"].get("new_ecc_uncorrected") is None


def test_a_new_uncorrected_ecc_error_fails_right_answers(samebits):
    report = samebits.report("stress", *SMALL, "--duration", "300ms", "--device", 2, env={"MOCK_NVML": "failing"},
                             status=1)
    assert {result["verdict"] for result in report.results} == {"pass"}
    assert "uncorrected ECC" in report.stdout
    assert devices_of(report)["cuda:2"]["telemetry"]["xid_events"][0]["xid"] == 48


def test_a_stuck_driver_still_ends_in_a_whole_report(samebits):
    report = samebits.report("run", *SMALL, "--runs", 3, env={"MOCK_NVML": "stuck"})
    assert report.json["finished"]
    assert devices_of(report)["cuda:5"]["telemetry"].get("new_ecc_uncorrected") is None
