#!/usr/bin/env bash
# A compiler launcher that hands a host compiler's command line to nvcc or hipcc.
#
#   device-compiler.sh cuda|hip DEVICE_COMMAND... -- HOST_COMPILER ARGUMENT...
set -euo pipefail

backend=$1
shift
command=()
while [[ $1 != -- ]]; do
  command+=("$1")
  shift
done
shift 2

for argument; do
  case $backend:$argument in
    cuda:-Wpedantic | cuda:-pedantic*) ;; # the host code that nvcc generates is not pedantic C++
    cuda:-Werror) command+=(--Werror=all-warnings -Xcompiler=-Werror) ;;
    cuda:-W*) command+=("-Xcompiler=${argument//,/\\,}") ;;
    *) command+=("$argument") ;;
  esac
done
exec "${command[@]}"
