// Replaces each element by its difference from the next, in place: a kernel with a race, and its fix.
#include <samebits/samebits.hpp>

using samebits::View;

void reference(std::span<int> x) {
  for (std::size_t i = 0; i + 1 < x.size(); ++i) {
    x[i] = x[i + 1] - x[i];
  }
}

// The same loop in parallel. Another thread may already have replaced x(i + 1).
void racy(View<int> x, View<int> /*steps*/) {
  Kokkos::parallel_for(
      "racy", x.size() - 1, KOKKOS_LAMBDA(std::size_t i) { x(i) = x(i + 1) - x(i); });
}

// No element is written until all have been read.
void fixed(View<int> x, View<int> steps) {
  Kokkos::parallel_for(
      "read", x.size() - 1, KOKKOS_LAMBDA(std::size_t i) { steps(i) = x(i + 1) - x(i); });
  Kokkos::parallel_for(
      "write", x.size() - 1, KOKKOS_LAMBDA(std::size_t i) { x(i) = steps(i); });
}

int main(int argc, char** argv) {
  samebits::KernelCheck check("differences", 100'000, samebits::InOut<int>("x"), samebits::Scratch<int>("steps"));
  check.reference(reference).variant("racy", racy).variant("fixed", fixed);
  return samebits::worker_main(argc, argv, {check});
}
