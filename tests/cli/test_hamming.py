"""The hamming kernel through the real program."""
import random

import pytest


@pytest.mark.parametrize("bits", [1, 64, 818])
def test_a_state_file_gives_each_distance_with_the_total_and_the_mean(samebits, bits):
    draw = random.Random(bits)
    pairs = [(draw.getrandbits(bits), draw.getrandbits(bits)) for _ in range(40)]
    distances = [bin(left ^ right).count("1") for left, right in pairs]
    (samebits.folder / "states.txt").write_text("".join(f"{a:0{bits}b}\t1\t{b:0{bits}b}\n" for a, b in pairs))
    run = samebits.report("run", "--kernel", "hamming", "states=states.txt", "--runs", 5, "--save-output", "out.txt")
    summary = {"total_distance": sum(distances), "mean_distance": sum(distances) / len(pairs)}
    assert [(result["variant"], result["summary"]) for result in run.results] == [("plain", summary),
                                                                                  ("packed", summary)]
    assert [int(word) for word in (samebits.folder / "out.txt").read_text().split()] == distances


def test_any_length_passes_with_the_same_bits_from_both_variants(samebits):
    shapes = [(1, 1), (16385, 3), (300, 63), (300, 65), (8193, 128), (1261, 818), (3, 262145), (2, 2097217)]
    cases = samebits.cases(*({"name": f"{pairs}x{bits}", "kernel": "hamming", "params": {"pairs": pairs, "bits": bits},
                              "runs": 8} for pairs, bits in shapes))
    results = samebits.report("run", cases).results
    assert [result["verdict"] for result in results] == ["pass"] * 2 * len(shapes)
    for plain, packed in zip(results[::2], results[1::2]):
        assert plain["output_digest"] == packed["output_digest"]


def test_a_wrong_distance_is_described_as_one(samebits):
    run = samebits.report("run", "--kernel", "hamming", "pairs=50", "--variant", "packed", "--runs", 3,
                          "--inject", "wrong_value", status=1)
    element = run.results[0]["diagnosis"]["elements"][0]
    assert f"pair {element['index'] + 1}: expected distance {element['expected']}" in element["text"]


@pytest.mark.parametrize("settings, words", [
    (["pairs=0"], "pairs"),
    (["bits=0"], "bits"),
    (["pairs=2^31", "bits=2^40"], "pairs"),
    (["states=ragged.txt"], "line 2"),
    (["states=ragged.txt", "bits=3"], "bits"),
])
def test_bad_parameters_are_refused(samebits, settings, words):
    (samebits.folder / "ragged.txt").write_text("101\t1\t100\n101\t1\t10\n")
    assert words in samebits("run", "--kernel", "hamming", *settings, status=2).stderr
