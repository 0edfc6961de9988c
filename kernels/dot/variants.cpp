// The device code of `dot`. Every variant leaves its result in device memory.
#include "dot/variants.hpp"

#include <KokkosBlas1_dot.hpp>
#include <array>
#include <numeric>

#include <samebits/run.hpp>

#include "dot/cpu_loops.hpp"
#include "dot/expansion.hpp"
#include "dot/ledger.hpp"
#include "dot/shape.hpp"
#include "dot/team_reduction.hpp"

namespace samebits::dot {
namespace {

using Range = Kokkos::RangePolicy<Space, Kokkos::IndexType<std::uint64_t>>;

const Case& case_of(const Run& run) { return run.problem().details_as<Case>(); }

/// Calls `body(part, x, y, length)` for each part on the CPU's threads, and waits for them.
template <class T, class Body>
void for_each_part(const Run& run, const char* label, const Body& body) {
  const Case& dot = case_of(run);
  const T* x = run.input<T>("x").data();
  const T* y = run.input<T>("y").data();
  const std::uint64_t length = part_length(dot);
  const auto one_part = [&](std::uint64_t part) {
    body(part, x + part * length, y + part * length, std::min(length, dot.n - part * length));
  };
  if (part_count(dot) == 1) {
    // Waking the other threads would take longer than the sum.
    one_part(0);
  } else {
    Kokkos::parallel_for(label, Range(run.space(), 0, part_count(dot)), one_part);
    run.space().fence();
  }
}

template <class T>
void kokkos_kernels_dot(const Run& run) {
  const Kokkos::View<T, Space::memory_space, Kokkos::MemoryTraits<Kokkos::Unmanaged>> value(
      run.output<T>("value").data());
  // Kokkos Kernels 3 takes no execution space and works on the default one, so fences order it with the harness.
  run.space().fence();
  KokkosBlas::dot(value, run.input<T>("x"), run.input<T>("y"));
  Space().fence();
}

/// Sums a batch in the element type, and the batches in double.
template <class T>
struct RoundedSum {
  using Partial = Kokkos::Array<double, 1>;
  static constexpr int fan_in = 8;
  static constexpr int finish_bytes = 0;
  T* value;

  template <class Terms>
  KOKKOS_INLINE_FUNCTION void add(Partial& sum, const Batch<T>& x, const Batch<T>& y, const Terms& /*terms*/) const {
    T chain = 0;
    for (int slot = 0; slot < Batch<T>::length; ++slot) {
      chain += x[slot] * y[slot];
    }
    sum[0] += chain;
  }

  KOKKOS_INLINE_FUNCTION void merge(Partial& sum, const Partial& other) const { sum[0] += other[0]; }

  KOKKOS_INLINE_FUNCTION void finish(const Team& team, const Partial& sum, void* /*shared*/) const {
    if (team.team_rank() == 0) {
      *value = static_cast<T>(sum[0]);
    }
  }
};

template <class T>
void tuned_dot(const Run& run) {
  T* value = run.output<T>("value").data();
  if constexpr (on_gpu) {
    reduce_in_teams<T>(run, "dot::tuned", RoundedSum<T>{value});
  } else {
    double* partials = run.scratch<double>("partials").data();
    const bool cached = fits_cache(case_of(run));
    for_each_part<T>(run, "dot::tuned", [&](std::uint64_t part, const T* x, const T* y, std::uint64_t length) {
      partials[part] = sum_part(x, y, length, cached);
    });
    *value = static_cast<T>(std::accumulate(partials, partials + part_count(case_of(run)), 0.0));
  }
}

template <class T>
void atomic_dot(const Run& run) {
  const T* x = run.input<T>("x").data();
  const T* y = run.input<T>("y").data();
  T* value = run.output<T>("value").data();
  const std::uint64_t n = case_of(run).n;
  const std::uint64_t chains = divide_up(n, atomic_chain);
  // Neighbouring GPU threads read neighbouring elements; a CPU thread reads a stretch of its own.
  const std::uint64_t spacing = on_gpu ? 1 : atomic_chain;
  const std::uint64_t stride = on_gpu ? chains : 1;
  Kokkos::parallel_for(
      "dot::atomic::clear", lightweight(Range(run.space(), 0, 1)), KOKKOS_LAMBDA(std::uint64_t) { *value = 0; });
  Kokkos::parallel_for(
      "dot::atomic", lightweight(Range(run.space(), 0, chains)), KOKKOS_LAMBDA(std::uint64_t chain) {
        T sum = 0;
        for (std::uint64_t link = 0, i = chain * spacing; link < atomic_chain && i < n; ++link, i += stride) {
          sum += x[i] * y[i];
        }
        Kokkos::atomic_add(value, sum);
      });
}

/// Adds to a ledger that threads share. Unsigned, since every GPU has that atomic; the bits are the same.
struct SharedEntries {
  unsigned long long* entry;
  KOKKOS_INLINE_FUNCTION void operator()(int index, std::int64_t amount) const {
    if (amount != 0) {
      Kokkos::atomic_add(entry + index, static_cast<unsigned long long>(amount));
    }
  }
};

/// One or more copies of a ledger, in counters. The copies spread the atomic additions of data that spills a lot.
template <class T>
struct SharedLedgers {
  unsigned long long* entries;
  int copies;

  explicit SharedLedgers(const View<unsigned long long>& counters)
      : entries(counters.data()), copies(static_cast<int>(counters.size()) / Ledger<T>::entries) {}

  [[nodiscard]] KOKKOS_INLINE_FUNCTION SharedEntries copy(int choice) const {
    return {entries + choice % copies * Ledger<T>::entries};
  }

  /// Sums one entry over the copies, and leaves it zero for the next run.
  [[nodiscard]] KOKKOS_INLINE_FUNCTION std::int64_t drain(int index) const {
    unsigned long long total = 0;
    for (int i = 0; i < copies; ++i) {
      total += static_cast<const volatile unsigned long long*>(entries)[i * Ledger<T>::entries + index];
    }
    for (int i = 0; i < copies; ++i) {
      entries[i * Ledger<T>::entries + index] = 0;
    }
    return static_cast<std::int64_t>(total);
  }
};

/// Sums in expansions, and spills to the ledger whatever they cannot hold.
template <class T>
struct ExactSum {
  static constexpr int size = expansion_size<T>;
  using Partial = Kokkos::Array<double, size>;
  static constexpr int fan_in = 2;
  static constexpr int finish_bytes = Ledger<T>::entries * static_cast<int>(sizeof(std::int64_t));
  T* value;
  SharedLedgers<T> ledgers;

  template <class Terms>
  KOKKOS_INLINE_FUNCTION void add(Partial& sum, const Batch<T>& x, const Batch<T>& y, const Terms& terms) const {
    Partial attempt = sum;
    int exact = 1;
    for (int slot = 0; slot < Batch<T>::length; ++slot) {
      exact &= add_product_exactly(attempt.data(), x[slot], y[slot]);
    }
    if (exact == 0) {
      // The old sum goes too: it may be what holds the stray bits, and would then spoil every later batch.
      spill(sum);
      terms([&](T a, T b) { Ledger<T>::deposit_product(own_ledger(), a, b); });
      attempt = Partial{};
    }
    sum = attempt;
  }

  KOKKOS_INLINE_FUNCTION void merge(Partial& sum, const Partial& other) const {
    Partial attempt = sum;
    int exact = 1;
    for (int i = 0; i < size; ++i) {
      exact &= add_exactly(attempt[i / 2 * 2], attempt[i / 2 * 2 + 1], other[i]);
    }
    if (exact == 0) {
      spill(other);
    } else {
      sum = attempt;
    }
  }

  KOKKOS_INLINE_FUNCTION void finish(const Team& team, const Partial& sum, void* shared) const {
    auto* entries = static_cast<std::int64_t*>(shared);
    // This team's own spills must have landed before it reads them.
    Kokkos::memory_fence();
    team.team_barrier();
    for (int index = team.team_rank(); index < Ledger<T>::entries; index += team.team_size()) {
      entries[index] = ledgers.drain(index);
    }
    team.team_barrier();
    if (team.team_rank() == 0) {
      for (int i = 0; i < size; ++i) {
        Ledger<T>::deposit(PrivateEntries{entries}, sum[i]);
      }
      *value = Ledger<T>::round(entries);
    }
  }

  [[nodiscard]] KOKKOS_INLINE_FUNCTION SharedEntries own_ledger() const { return ledgers.copy(vendor::current_unit()); }

  KOKKOS_INLINE_FUNCTION void spill(const Partial& sum) const {
    for (int i = 0; i < size; ++i) {
      Ledger<T>::deposit(own_ledger(), sum[i]);
    }
  }
};

template <class T>
void exact_dot(const Run& run) {
  T* value = run.output<T>("value").data();
  const SharedLedgers<T> ledgers(run.counters<unsigned long long>("ledgers"));
  if constexpr (on_gpu) {
    reduce_in_teams<T>(run, "dot::exact", ExactSum<T>{value, ledgers});
  } else {
    using Entries = std::array<std::int64_t, Ledger<T>::entries>;
    for_each_part<T>(run, "dot::exact", [&](std::uint64_t /*part*/, const T* x, const T* y, std::uint64_t length) {
      Entries own{};
      deposit_part(x, y, length, own.data());
      const SharedEntries add = ledgers.copy(0);
      for (int index = 0; const std::int64_t amount : own) {
        add(index++, amount);
      }
    });
    Entries total{};
    for (int index = 0; std::int64_t & entry : total) {
      entry = ledgers.drain(index++);
    }
    *value = Ledger<T>::round(total.data());
  }
}

bool is_f32(const Run& run) { return case_of(run).type == ElementType::f32; }

}  // namespace

void launch_kokkos_kernels(const Run& run) {
  is_f32(run) ? kokkos_kernels_dot<float>(run) : kokkos_kernels_dot<double>(run);
}
void launch_tuned(const Run& run) { is_f32(run) ? tuned_dot<float>(run) : tuned_dot<double>(run); }
void launch_atomic(const Run& run) { is_f32(run) ? atomic_dot<float>(run) : atomic_dot<double>(run); }
void launch_exact(const Run& run) { is_f32(run) ? exact_dot<float>(run) : exact_dot<double>(run); }

}  // namespace samebits::dot
