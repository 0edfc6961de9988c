# Finds the compiler for a GPU backend, and the architecture to compile for.
# shellcheck shell=bash disable=SC2154 # root and the package lists come from common.sh and packages.sh

# Puts nvcc on the PATH. Debian 12's own CUDA is too old for C++20, so it is not installed from there.
require_nvcc() {
  local toolkit=$root/build/cuda-toolkit
  PATH=$PATH${CUDA_HOME:+:$CUDA_HOME/bin}:/usr/local/cuda/bin:$toolkit/bin
  have nvcc && return
  have micromamba || die "nvcc was not found. Install the CUDA toolkit (12 or newer) and put its bin folder on the PATH."
  say "Installing conda-forge's CUDA compiler in $toolkit"
  quietly micromamba create --yes --prefix "$toolkit" --channel conda-forge cuda-version=12.9 cuda-nvcc-impl \
    cuda-cudart-dev cuda-driver-dev
}

require_hipcc() {
  PATH=$PATH:${ROCM_PATH:-/opt/rocm}/bin
  have hipcc || install_packages "${hip_packages[@]}"
  have hipcc || die "hipcc was not found. Install ROCm and put its bin folder on the PATH."
}

require_compiler() {
  case $1 in
    cuda) require_nvcc ;;
    hip) require_hipcc ;;
  esac
}

# Prints the architecture of the first GPU, or a common one on a machine that has none.
detect_architecture() {
  local found fallback
  case $1 in
    cuda)
      found=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null |
        sed -nE '1s/^([0-9]+)\.([0-9])$/sm_\1\2/p') || true
      fallback=sm_90
      ;;
    hip)
      found=$(rocm_agent_enumerator 2>/dev/null | grep -v gfx000 | grep -m 1 -oE '^gfx[0-9a-f]+') || true
      fallback=gfx906
      ;;
    *) return ;;
  esac
  [[ $found ]] || say "No GPU was found, so this build is for $fallback; --arch names another"
  echo "${found:-$fallback}"
}
