"""The mix kernel through the real program."""
import pytest

PARTS = {"overlap": ("overlap.sums", "against rows"), "dot": ("dot.value", "the dot product"),
         "prime_count": ("prime_count.counts", "the numbers 1 to"), "hamming": ("hamming.distances", "pair "),
         "bool_power": ("bool_power.power", "row "), "primes": ("primes.flags", "the number ")}
SMALL = {part: 150 for part in PARTS}


def test_every_subset_of_neighbouring_parts_passes(samebits):
    names = list(PARTS)
    subsets = [names[first:last] for first in range(len(names)) for last in range(first + 1, len(names) + 1)]
    cases = samebits.cases(*({"name": "+".join(subset), "kernel": "mix", "runs": 16,
                              "params": {part: 150 * (part in subset) for part in names}} for subset in subsets))
    assert [result["verdict"] for result in samebits.report("run", cases).results] == ["pass"] * len(subsets)


def test_a_part_alone_has_the_inputs_and_the_output_of_its_kernel(samebits):
    alone = {part: 0 for part in PARTS} | {"hamming": 777}
    cases = samebits.cases({"name": "part", "kernel": "mix", "params": alone, "runs": 4},
                           {"name": "whole", "kernel": "hamming", "params": {"pairs": 777}, "runs": 4})
    results = samebits.report("run", cases).results
    assert len({(result["input_digest"], result["output_digest"]) for result in results}) == 1


def test_a_fault_in_any_part_is_caught_and_put_in_that_kernels_words(samebits):
    cases, seen = samebits.cases({"name": "mix", "kernel": "mix", "params": SMALL, "runs": 60}), set()
    for seed in range(1, 60):
        result = samebits.report("run", cases, "--seed", seed, "--inject", "wrong_value:0.5", status=1).results[0]
        assert result["failed_runs"] == result["planted"]
        array = result["diagnosis"]["array"]
        assert dict(PARTS.values())[array] in result["diagnosis"]["elements"][0]["text"]
        seen.add(array)
        if len(seen) == len(PARTS):
            break
    assert len(seen) == len(PARTS)


def test_stress_gives_it_fresh_inputs_and_a_failure_replays(samebits):
    cases = samebits.cases({"name": "mix", "kernel": "mix", "params": SMALL})
    assert samebits.report("stress", cases, "--duration", "400ms").results[0]["rounds"] > 1
    old = samebits.report("stress", cases, "--runs", 500, "--inject", "bit_flip:0.02", status=1)
    again = samebits.report("replay", old.path, name="again.json", status=1).results[0]
    assert again["diagnosis"]["elements"] == old.results[0]["diagnosis"]["elements"]


@pytest.mark.parametrize("settings, words", [([f"{part}=0" for part in PARTS], "nothing to check"),
                                             (["hamming=2^40"], "'hamming': 'pairs' must be from"),
                                             (["dot=many"], "'dot'")])
def test_bad_parameters_are_refused(samebits, settings, words):
    assert words in samebits("run", "--kernel", "mix", *settings, status=2).stderr
