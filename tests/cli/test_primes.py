"""`primes` and `prime_count` through the real binary."""
import random

import pytest

SEGMENT = 983040
TOP = 2**64 - 1


def case(name, kernel, first, count, **more):
    return {"name": name, "kernel": kernel, "params": {"first": str(first), "count": count}, "runs": 2, **more}


def verdicts(report):
    return {result["variant"]: result["verdict"] for result in report.results}


def saved(samebits, kernel, variant, *params):
    samebits.report("run", "--kernel", kernel, *params, "--variant", variant, "--runs", 1, "--save-output", "out.txt")
    return [int(word) for word in (samebits.folder / "out.txt").read_text().split()]


def test_the_radeon_range_holds_41538_primes_and_499903_is_one(samebits):
    flags = saved(samebits, "primes", "sieve", "first=2", "count=500000")
    assert (len(flags), sum(flags), flags[499901]) == (500000, 41538, 1)


def test_every_variant_gives_the_same_bits_around_499903(samebits):
    report = samebits.report("run", "--kernel", "primes", "first=499890", "count=20", "--runs", 2)
    assert verdicts(report) == dict.fromkeys(["brute_force", "trial_division", "miller_rabin", "sieve"], "pass")
    assert len({result["output_digest"] for result in report.results}) == 1


@pytest.mark.parametrize("first, total", [(2**32 - 500000, 192934258415033), (2**64 - 10**6, 18446744062433473493)])
def test_the_primes_of_a_window_have_their_known_sum(samebits, first, total):
    flags = saved(samebits, "primes", "sieve", f"first={first}", f"count={10**6 + (first < 2**32)}")
    assert sum(first + i for i, flag in enumerate(flags) if flag) % 2**64 == total


def test_the_sieve_is_right_wherever_a_range_begins_and_ends(samebits):
    rng = random.Random(1)
    ranges = [(first, count) for first in range(8) for count in (1, 240 - first)]
    ranges += [(rng.getrandbits(bits), rng.randrange(1, 70000)) for bits in range(8, 64, 5)]
    ranges += [(TOP, 1), (TOP - 99, 100), (65537**2 - 5000, 5001), (65537**2, 1)]
    cases = [case(f"{kernel}-{first}-{count}", kernel, first, count, variants=["sieve"])
             for kernel in ("primes", "prime_count") for first, count in ranges]
    report = samebits.report("run", samebits.cases(*cases))
    assert [result["verdict"] for result in report.results] == ["pass"] * len(cases)


def test_counts_do_not_depend_on_how_segments_are_grouped_into_tiles(samebits):
    # One thread takes 8 segments at a time here, two take 4, and a GPU takes 1.
    cases = samebits.cases(case("counts", "prime_count", 17, 35 * SEGMENT + 1))
    reports = [samebits.report("run", cases, "--threads", 1), samebits.report("run", cases)]
    assert len({report.results[0]["output_digest"] for report in reports}) == 1


def test_prime_count_writes_one_count_for_each_segment(samebits):
    counts = saved(samebits, "prime_count", "sieve", "count=1e7")
    assert (len(counts), sum(counts)) == (11, 664579)


def test_a_list_keeps_its_order_and_every_digit(samebits):
    (samebits.folder / "numbers.txt").write_text(f"18446744073709551557\n{TOP}\n0\n1\n2\n3825123056546413051\n2\n")
    assert saved(samebits, "primes", "miller_rabin", "numbers=numbers.txt") == [1, 0, 0, 0, 1, 0, 1]


def test_slow_variants_are_skipped_near_2_to_the_63(samebits):
    report = samebits.report("run", "--kernel", "primes", "first=2^63", "count=100", "--runs", 2)
    assert verdicts(report) == {"brute_force": "skipped", "trial_division": "skipped", "miller_rabin": "pass",
                                "sieve": "pass"}


def test_a_failure_names_the_number(samebits):
    report = samebits.report("run", "--kernel", "primes", "first=499903", "count=1", "--variant", "brute_force",
                             "--runs", 2, "--inject", "unwritten", status=1)
    assert "the number 499903: expected prime" in report.stdout


@pytest.mark.parametrize("arguments, cause", [
    (["primes", f"first={TOP}", "count=2"], "past 2^64 - 1"),
    (["prime_count", f"first={TOP - 9}", "count=11"], "at most 10"),
    (["prime_count", "count=2^60"], "count"),
    (["primes", "count=0"], "count"),
    (["primes", "numbers=[7,9]", "first=2"], "first"),
    (["primes", "numbers=[7,9]", "--variant", "sieve"], "needs a range"),
])
def test_bad_parameters_are_refused_and_nothing_is_written(samebits, arguments, cause):
    assert cause in samebits("run", "--kernel", *arguments, status=2).stderr
    assert not list(samebits.folder.iterdir())
