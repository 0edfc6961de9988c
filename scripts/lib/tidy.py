"""Runs clang-tidy for scripts/lint, from the root of the checkout.

Most of clang-tidy's time goes into library headers, so it is given each target's unity file and parses them once a
target. The CUDA and HIP builds add only the targets that hold code for their vendor.
"""

import argparse
import json
import re
import shlex
import subprocess
import sys
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path.cwd()
VENDOR_CODE = {
    "cuda": re.compile(r"KOKKOS_ENABLE_CUDA|__CUDA|<cu\w+\.h>"),
    "hip": re.compile(r"KOKKOS_ENABLE_HIP|__HIP|<hip/"),
}


@dataclass(frozen=True)
class Unit:
    """One run of the compiler."""

    file: Path
    flags: tuple[str, ...]
    reads: frozenset[Path]  # the project's own files among those that it includes


def project_includes(file: Path, folders: list[Path], found: set[Path]) -> set[Path]:
    """Adds the file and whatever it includes from the checkout to `found`, whichever way the #ifs go."""
    found.add(file)
    for name in re.findall(r'^\s*#\s*include\s*["<](.+?)[">]', file.read_text(), re.MULTILINE):
        places = (folder / name for folder in [file.parent, *folders])
        included = next((path.resolve() for path in places if path.is_file()), None)
        if included and included.is_relative_to(ROOT) and included not in found:
            project_includes(included, folders, found)
    return found


def make_unit(file: Path, flags: list[str]) -> Unit:
    folders = [Path(flag[2:]) for flag in flags if flag.startswith("-I")]
    return Unit(file, tuple(flags), frozenset(project_includes(file, folders, set())))


def is_device_code(flags: Iterable[str]) -> bool:
    return "-DKOKKOS_DEPENDENCE" in flags


def cuda_flags(toolkit: Path) -> list[str]:
    # Clang includes two headers that not every toolkit has, and that nothing here uses.
    stubs = ROOT / "build" / "cuda" / "lint-headers"
    stubs.mkdir(exist_ok=True)
    for name in ("texture_fetch_functions.h", "curand_mtgp32_kernel.h"):
        (stubs / name).touch()
    language = ["-x", "cuda", "--cuda-host-only", "-nocudalib", "-DKOKKOS_IMPL_CUDA_CLANG_WORKAROUND"]
    return [*language, f"--cuda-path={toolkit}", "-idirafter", str(stubs)]


def clang_flags(backend: str, compiler: str, flags: list[str]) -> list[str]:
    """What clang needs to read a file that was configured for g++, nvcc or hipcc."""
    # omp.h comes from GCC, which gives the malloc attribute an argument that clang does not take.
    headers = subprocess.check_output([compiler, "-print-file-name=include"], text=True).strip()
    flags = [*flags, "-w", "-idirafter", headers, "-D__malloc__(deallocator)=__malloc__"]
    if backend == "cuda" and is_device_code(flags):
        flags += cuda_flags(next(Path(flag) for flag in flags if Path(flag, "cuda_runtime.h").is_file()).parent)
    if backend == "hip" and is_device_code(flags):
        flags += ["-x", "hip", "--cuda-host-only", "-nogpulib", "--rocm-path=/usr"]
    return flags


def read_units(backend: str) -> list[Unit]:
    units = []
    for entry in json.loads((ROOT / "build" / backend / "compile_commands.json").read_text()):
        compiler, *arguments = shlex.split(entry["command"])
        flags = clang_flags(backend, compiler, arguments[: arguments.index("-o")])
        if Path(entry["file"]).is_file():
            units.append(make_unit(Path(entry["file"]), flags))
    return units


def choose_units(backends: list[str], files: set[Path]) -> list[Unit]:
    """Few units that between them read all of the files, on each backend that the files have code for."""
    chosen: list[Unit] = []
    known = {backend: read_units(backend) for backend in backends}
    portable = {file for unit in known["openmp"] for file in unit.reads}
    for backend, units in known.items():
        wanted = {
            file
            for file in files
            if backend == "openmp" or file not in portable or VENDOR_CODE[backend].search(file.read_text())
        }
        while (best := max(units, key=lambda unit: len(unit.reads & wanted))).reads & wanted:
            chosen.append(best)
            wanted -= best.reads
    # What is left belongs to no target here, as the examples do. It gets the flags of a device file.
    flags = list(max((unit.flags for unit in known["openmp"]), key=is_device_code))
    for file in sorted(files.difference(*(unit.reads for unit in chosen))):
        if file.suffix == ".cpp" and not any(vendor.search(file.read_text()) for vendor in VENDOR_CODE.values()):
            chosen.append(make_unit(file, flags))
    return chosen


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, required=True)
    parser.add_argument("--backends", nargs="+", required=True)
    parser.add_argument("--files", nargs="+", type=Path, required=True)
    arguments = parser.parse_args()
    files = {file.resolve() for file in arguments.files}
    shown = "|".join(re.escape(str(file.relative_to(ROOT))) + "$" for file in files)

    def passes(unit: Unit) -> bool:
        command = ["clang-tidy-19", "--quiet", f"--config-file={ROOT}/.clang-tidy", f"--header-filter={shown}"]
        result = subprocess.run([*command, str(unit.file), "--", *unit.flags], capture_output=True, text=True)
        if result.returncode != 0:
            print(result.stdout or result.stderr, end="", flush=True)
        return result.returncode == 0

    with ThreadPoolExecutor(arguments.jobs) as pool:
        return 0 if all(list(pool.map(passes, choose_units(arguments.backends, files)))) else 1


if __name__ == "__main__":
    sys.exit(main())
