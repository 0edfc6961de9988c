"""The overlap kernel through the real program."""
import pytest

WORD = 2**64 - 1


def splitmix(x):
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9 & WORD
    x = (x ^ x >> 27) * 0x94d049bb133111eb & WORD
    return x ^ x >> 31


def generated_rows(n, seed):
    step, stream, words = 0x9e3779b97f4a7c15, 2, (n + 63) // 64
    key = splitmix(splitmix(seed + step & WORD) + stream & WORD)
    return [sum(splitmix(key + (row * words + word + 1) * step & WORD) << 64 * word for word in range(words)) % 2**n
            for row in range(n)]


def test_the_sums_are_those_of_the_definition(samebits):
    n, rows = 200, generated_rows(200, seed=7)
    sums = [0] * 4
    for i in range(n):
        for j in range(n):
            sums[i // 128 * 2 + j // 128] += (2 * (i % 128) + 1) * (2 * (j % 128) + 257) * bin(rows[i] & rows[j]).count("1")
    sums = [value % 2**32 for value in sums]
    run = samebits.report("run", "--kernel", "overlap", f"n={n}", "--seed", 7, "--runs", 4, "--save-output", "sums.txt")
    assert [int(word) for word in (samebits.folder / "sums.txt").read_text().split()] == sums
    assert run.results[0]["summary"] == {"total": sum(sums)}


def test_every_variant_passes_around_the_edges_of_words_and_tiles(samebits):
    sizes = [1, 15, 16, 63, 64, 65, 127, 128, 129, 255, 256, 257, 1283, 2177]
    cases = samebits.cases(*({"name": f"n{n}", "kernel": "overlap", "params": {"n": n}, "runs": 8} for n in sizes))
    report = samebits.report("run", cases)
    assert {result["case"] for result in report.results if result["verdict"] == "pass"} == {f"n{n}" for n in sizes}


def test_a_wrong_sum_names_its_rows(samebits):
    run = samebits.report("run", "--kernel", "overlap", "n=130", "--variant", "plain", "--runs", 3,
                          "--inject", "wrong_value", status=1)
    element = run.results[0]["diagnosis"]["elements"][0]
    bands = ["rows 0 to 127", "rows 128 to 129"]
    assert f"{bands[element['index'] // 2]} against {bands[element['index'] % 2]}" in element["text"]


@pytest.mark.parametrize("n", [0, 2**20 + 1])
def test_a_size_out_of_range_is_refused(samebits, n):
    assert "'n' must be from 1 to 1048576" in samebits("run", "--kernel", "overlap", f"n={n}", status=2).stderr
