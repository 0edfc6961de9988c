"""bool_power through the real program. Expected matrices come from plain Python on sets."""
import random
import re

import pytest


def power_of(rows, power):
    result = [{i} for i in range(len(rows))]
    for _ in range(power):
        result = [set().union(*(rows[k] for k in row)) for row in result]
    return result


def as_text(rows):
    return "".join(" ".join("1" if j in row else "0" for j in range(len(rows))) + "\n" for row in rows)


def as_market(rows):
    entries = [f"{i + 1} {j + 1}\n" for i, row in enumerate(rows) for j in sorted(row)]
    header = f"%%MatrixMarket matrix coordinate pattern general\n{len(rows)} {len(rows)} {len(entries)}\n"
    return header + "".join(entries)


def random_graph(n):
    dice = random.Random(n)
    return [{dice.randrange(n), dice.randrange(n)} for _ in range(n)]


def case(name, runs=2, expect=None, **params):
    return {"name": name, "kernel": "bool_power", "params": params, "runs": runs, "expect": expect or {}}


def results_by_case(report):
    ran = {}
    for result in report.results:
        if result["verdict"] != "skipped":
            ran.setdefault(result["case"], []).append(result)
    return ran


def test_every_variant_gives_the_same_bits_around_word_and_tile_edges(samebits):
    sizes = [(1, 3), (2, 2), (31, 1), (33, 0), (63, 2), (64, 3), (65, 7), (129, 6), (257, 2), (40, "2^64-1")]
    cases = [case(f"{n}-{pattern}", n=n, power=power, pattern=pattern)
             for n, power in sizes for pattern in ("random", "symmetric", "dense")]
    ran = results_by_case(samebits.report("run", samebits.cases(*cases)))
    assert len(ran) == len(cases)
    for results in ran.values():
        assert {result["variant"] for result in results} >= {"per_element", "gemm", "packed"}
        assert len({result["output_digest"] for result in results}) == 1


def test_large_products_do_not_depend_on_the_threads(samebits):
    cases = samebits.cases(case("tiles", runs=8, n=1100, power=5), case("tall", n=4200, power=2))
    digests = [[result["output_digest"]
                for result in samebits.report("run", cases, "--variant", "packed", "--threads", threads).results]
               for threads in (1, 5)]
    assert digests[0] == digests[1]


@pytest.mark.parametrize("variant", ["per_element", "gemm", "packed"])
def test_the_saved_power_of_a_users_matrix_is_right_and_not_transposed(samebits, variant):
    graph = random_graph(70)
    expected = power_of(graph, 5)
    assert any(i not in expected[j] for i, row in enumerate(expected) for j in row)
    (samebits.folder / "graph.mtx").write_text(as_market(graph))
    report = samebits.report("run", "--kernel", "bool_power", "matrix=graph.mtx", "power=5", "--variant", variant,
                             "--runs", 2, "--save-output", "fifth.txt")
    assert report.results[0]["summary"] == {"true_entries": sum(map(len, expected))}
    saved = (samebits.folder / "fifth.txt").read_text()
    assert re.sub("[^01\n]", "", saved) == as_text(expected).replace(" ", "")


def test_a_saved_power_can_be_raised_again(samebits):
    graph = random_graph(67)
    (samebits.folder / "graph.txt").write_text(as_text(graph))
    samebits.report("run", "--kernel", "bool_power", "matrix=graph.txt", "power=2", "--runs", 1,
                    "--save-output", "square.npy")
    sixth = {"true_entries": sum(map(len, power_of(graph, 6)))}
    samebits.report("run", samebits.cases(case("sixth", matrix="square.npy", power=3, expect=sixth),
                                          case("identity", matrix="square.npy", power=0, expect={"true_entries": 67})))


def test_a_flipped_bit_is_named_by_row_and_column(samebits):
    report = samebits.report("run", "--kernel", "bool_power", "n=128", "--variant", "packed", "--runs", 1,
                             "--inject", "bit_flip", status=1)
    element = report.results[0]["diagnosis"]["elements"][0]
    row, word = divmod(element["index"], 2)
    column = word * 64 + int(element["mask"], 16).bit_length() - 1
    assert f"row {row}, column {column}: expected " in element["text"]


@pytest.mark.parametrize("params, complaint", [
    (["n=0"], "'n'"),
    (["n=10^12"], "'n'"),
    (["power=-1"], "'power'"),
    (["pattern=sparse"], "symmetric"),
    (["matrix=wide.txt"], "square"),
    (["matrix=wide.txt", "n=2"], "'n'"),
])
def test_bad_parameters_are_refused(samebits, params, complaint):
    (samebits.folder / "wide.txt").write_text("1 0 1\n0 1 0\n")
    assert complaint in samebits("run", "--kernel", "bool_power", *params, status=2).stderr
