# What every script needs: where the checkout is, and how to speak. Progress goes to standard error, so that a
# program's own output can be piped.
# shellcheck shell=bash disable=SC2034 # the variables are for the scripts that source this file

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(env -u OMP_NUM_THREADS nproc)}
readonly root jobs

say() { echo "==> $*" >&2; }

# Status 3 is samebits's "could not test". A failed set-up must not read as 1, which means a faulty device.
die() {
  echo "error: $*" >&2
  exit 3
}

have() { command -v "$1" >/dev/null; }

# Runs a command, and shows its output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) || {
    tail -n 60 <<<"$output" >&2
    die "this failed: $*"
  }
}
