"""scripts/ratios judges the benchmark's figures."""
import json
import subprocess
import sys

import pytest
from conftest import SOURCE


def timed(entrant, seconds):
    return {"name": f"row/{entrant}/manual_time", "run_type": "iteration", "seconds": seconds}


@pytest.mark.parametrize("goal, target, runs, status, words", [
    ("ours/peer", 2, [timed("ours", 1), timed("ours", 9), timed("ours", 1), timed("peer", 3)], 0, ["3.00x", "met"]),
    ("ours/peer", 2, [timed("ours", 2), timed("peer", 3)], 1, ["1.50x", "MISSED"]),
    ("ours/peer", 2, [timed("ours", 1)], 0, ["not measured"]),
    ("ours/peer", 2, [timed("ours", 1), {"name": "row/peer", "error_occurred": True, "error_message": "wrong result"}], 1,
     ["FAILED: wrong result"]),
    ("ours/", 0.005, [timed("ours", 0.004)], 0, ["4 ms", "met"]),
    ("ours/", 0.005, [timed("ours", 0.006)], 1, ["6 ms", "MISSED"]),
])
def test_a_goal_is_met_only_by_the_median_of_verified_times(tmp_path, goal, target, runs, status, words):
    output = tmp_path / "bench.json"
    output.write_text(json.dumps({"context": {"device": "made up", f"goal row/{goal}": str(target)}, "benchmarks": runs}))
    done = subprocess.run([sys.executable, SOURCE / "scripts/ratios", output], capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    assert all(word in done.stdout.splitlines()[-1] for word in words)
