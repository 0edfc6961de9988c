"""Runs the real programs of the build that SAMEBITS_BUILD names, each test in a folder of its own."""
import json
import os
import pathlib
import subprocess
import types

import pytest

SOURCE = pathlib.Path(__file__).resolve().parents[2]


class Samebits:
    def __init__(self, folder):
        self.folder = folder
        self.started = []
        self.bin = pathlib.Path(os.environ["SAMEBITS_BUILD"]).resolve() / "bin"
        self.program = str(self.bin / "samebits")

    def __call__(self, *args, status=None, env=None, prefix=(), **popen):
        """Runs `samebits ARGS`, and asserts the exit status if one is given."""
        done = subprocess.run([*prefix, self.program, *map(str, args)], cwd=self.folder, text=True, errors="replace",
                              capture_output=True, timeout=300, env={**os.environ, **(env or {})}, **popen)
        assert status is None or done.returncode == status, done.stdout + done.stderr
        return done

    def report(self, *args, status=0, name="report.json", **more):
        """Runs a command that writes a report, and checks the report against the schema."""
        done = self(*args, "--report", name, status=status, **more)
        report = self.read(name)
        return types.SimpleNamespace(json=report, results=report["results"], stdout=done.stdout, stderr=done.stderr,
                                     path=self.folder / name)

    def read(self, name):
        report = json.loads((self.folder / name).read_text())
        try:
            import jsonschema
        except ImportError:  # a GPU machine may lack it; scripts/test installs it
            return report
        jsonschema.validate(report, json.loads((SOURCE / "reports/report.schema.json").read_text()))
        return report

    def start(self, *args, **popen):
        self.started.append(subprocess.Popen([self.program, *map(str, args)], cwd=self.folder, text=True,
                                             stdout=subprocess.PIPE, stderr=subprocess.PIPE, **popen))
        return self.started[-1]

    def cases(self, *cases, name="cases.json"):
        (self.folder / name).write_text(json.dumps({"cases": list(cases)}, indent=1))
        return name


@pytest.fixture
def samebits(tmp_path):
    programs = Samebits(tmp_path)
    yield programs
    for process in programs.started:
        process.kill()


@pytest.fixture
def misbehaving(samebits):
    """The arguments that choose the worker of tests/worker/misbehaving.cpp."""
    return ["--worker", str(samebits.bin / "misbehaving-worker")]
