# Builds Kokkos and Kokkos Kernels for people who have none of their own. Debian's and Ubuntu's binary packages are
# serial only, so this takes both from the distribution's source package of Trilinos.
# shellcheck shell=bash source-path=SCRIPTDIR disable=SC2154 # root and jobs come from common.sh

readonly trilinos_version=13.2.0
readonly trilinos_sha256=0ddb47784ba7b8a6b9a07a4822b33be508feb4ccd54301b2a5d10c9e54524b90
readonly trilinos_tarball=$root/build/kokkos/trilinos_$trilinos_version.orig.tar.gz
readonly own_kokkos_advice="Install Kokkos and Kokkos Kernels (3.4 or newer) and set Kokkos_ROOT; see docs/building.md."

# Asks the system's own mirrors for the source. apt gets a private source list and state, so no system file changes.
download_trilinos() {
  have apt-get || die "there is no apt to fetch Kokkos with. $own_kokkos_advice"
  say "Downloading the source of Kokkos (the distribution's trilinos $trilinos_version, 166 MB)"
  local state=$root/build/kokkos/apt list version
  rm -rf "$state"
  mkdir -p "$state"/{sources,lists/partial,cache}
  for list in /etc/apt/sources.list /etc/apt/sources.list.d/*.{list,sources}; do
    [[ -r $list ]] || continue
    sed -E '/^\s*deb-src\s/d; s/^\s*deb\s/deb-src /; s/^Types:.*/Types: deb-src/' "$list" >"$state/sources/${list##*/}"
  done
  local options=(-o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$state/sources"
    -o "Dir::State::Lists=$state/lists" -o "Dir::Cache=$state/cache" -o Acquire::Retries=3)
  # Third-party repositories often have no sources; all that matters is whether Trilinos turns up.
  apt-get "${options[@]}" update >"$state/update.log" 2>&1 || true
  version=$(apt-cache "${options[@]}" showsrc trilinos 2>/dev/null |
    sed -n "s/^Version: \(${trilinos_version}-.*\)/\1/p" | tail -n 1) || true
  [[ $version ]] || die "apt offers no source of trilinos $trilinos_version (see $state/update.log). $own_kokkos_advice"
  (cd "$state" && quietly apt-get "${options[@]}" source --download-only --tar-only "trilinos=$version")
  mv "$state/${trilinos_tarball##*/}" "$trilinos_tarball"
  rm -rf "$state"
}

unpack_kokkos() {
  local destination=$1
  [[ -f $trilinos_tarball ]] || download_trilinos
  sha256sum --check --status <<<"$trilinos_sha256  $trilinos_tarball" ||
    die "$trilinos_tarball has the wrong checksum. Delete it and try again."
  mkdir -p "$destination"
  tar -xzf "$trilinos_tarball" -C "$destination" --no-same-owner --strip-components=2 --anchored --wildcards \
    --no-wildcards-match-slash '*/packages/kokkos' '*/packages/kokkos-kernels'
}

# Mends two defects of Kokkos 3.4, which docs/building.md lists.
repair_kokkos() {
  local core=$1/core/src
  # Since GCC 13, the other standard headers no longer bring this one in.
  sed -i '1i #include <cstdint>' "$core/impl/Kokkos_MemoryPool.cpp"
  # In 32 bits, the stride of a parallel_for over 2^32 items is 0, and the launch never ends.
  sed -i -E 's/blockDim\.y( \* (gridDim|blockIdx)\.x;)/static_cast<Member>(blockDim.y)\1/' \
    "$core/Cuda/Kokkos_Cuda_Parallel.hpp" "$core/HIP/Kokkos_HIP_Parallel_Range.hpp"
}

# Kokkos 3.4 is older than today's GPUs. Its code is the same for every chip since Volta, so its newest entry can
# stand for any of them. Its half type, which samebits does not use, no longer compiles.
adapt_kokkos_to_cuda() {
  local kokkos=$1 architecture=$2
  sed -i "s/sm_35/$architecture/" "$kokkos/bin/nvcc_wrapper"
  sed -i "s/sm_86/$architecture/" "$kokkos/cmake/kokkos_arch.cmake"
  sed -i 's/^#ifdef KOKKOS_ENABLE_CUDA$/#if 0/' "$kokkos/core/src/Cuda/Kokkos_Cuda_Half.hpp"
  if (($(nvcc --version | sed -n 's/.*release \([0-9]*\).*/\1/p') >= 13)); then # two calls gained arguments
    sed -i '/cudaGraphAddDependencies(m_graph/s/, 1)/, nullptr, 1)/' "$kokkos/core/src/Cuda/Kokkos_Cuda_Graph_Impl.hpp"
    sed -i '/cudaMemPrefetchAsync/s/space.cuda_device(),/(cudaMemLocation{cudaMemLocationTypeDevice, space.cuda_device()}), 0,/' \
      "$kokkos/core/src/Cuda/Kokkos_CudaSpace.cpp"
  fi
}

# Installs both libraries under PREFIX, unless an earlier call finished doing so.
build_kokkos() {
  local backend=$1 architecture=$2 prefix=$3
  local work=$prefix.work library
  # Its wrong answers there would read as a faulty GPU.
  [[ $architecture != gfx1??? ]] ||
    die "the Kokkos that this script builds assumes 64 lanes, and $architecture has 32. Install Kokkos and Kokkos Kernels for it, and set Kokkos_ROOT."
  [[ ! -f $prefix/complete ]] || return 0
  rm -rf "$work" "$prefix"
  unpack_kokkos "$work"
  repair_kokkos "$work/kokkos"
  say "Building Kokkos and Kokkos Kernels for $backend${architecture:+ ($architecture)}"
  local options=(-G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_STANDARD=17 -DCMAKE_CXX_EXTENSIONS=OFF
    -DCMAKE_POSITION_INDEPENDENT_CODE=ON "-DCMAKE_INSTALL_PREFIX=$prefix" -DCMAKE_INSTALL_LIBDIR=lib
    "-DKokkos_DIR=$prefix/lib/cmake/Kokkos" -DKokkos_ENABLE_SERIAL=ON -DKokkosKernels_ADD_DEFAULT_ETI=OFF)
  case $backend in
    openmp) options+=(-DKokkos_ENABLE_OPENMP=ON) ;;
    cuda)
      adapt_kokkos_to_cuda "$work/kokkos" "$architecture"
      options+=(-DKokkos_ENABLE_CUDA=ON -DKokkos_ENABLE_CUDA_LAMBDA=ON -DKokkos_ARCH_AMPERE86=ON
        "-DCMAKE_CXX_COMPILER=$work/kokkos/bin/nvcc_wrapper" -DKokkosKernels_ENABLE_TPL_CUBLAS=OFF
        -DKokkosKernels_ENABLE_TPL_CUSPARSE=OFF)
      ;;
    hip)
      sed -i "s/gfx906/$architecture/" "$work/kokkos/cmake/kokkos_arch.cmake"
      options+=(-DKokkos_ENABLE_HIP=ON -DKokkos_ARCH_VEGA906=ON -DCMAKE_CXX_COMPILER=hipcc)
      ;;
  esac
  for library in kokkos kokkos-kernels; do
    quietly cmake -S "$work/$library" -B "$work/$library.build" "${options[@]}"
    quietly cmake --build "$work/$library.build" --parallel "$jobs" --target install
  done
  cp "$work/kokkos/LICENSE" "$prefix/LICENSE.kokkos"
  cp "$work/kokkos-kernels/LICENSE" "$prefix/LICENSE.kokkos-kernels"
  rm -rf "$work"
  touch "$prefix/complete"
}
