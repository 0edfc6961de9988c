// The short way to check a kernel of your own: describe its arguments, then hand over the functions. It only builds a
// Kernel; see <samebits/kernel.hpp> for what it leaves out, and docs/your-kernel.md for how it is used.
#pragma once

#include <string>
#include <tuple>
#include <utility>

#include <samebits/arguments.hpp>

namespace samebits {

template <class... Arguments>
class KernelCheck {
 public:
  /// `n` is the default of the size parameter. `arguments` are in the order of the kernel's own.
  KernelCheck(std::string name, std::uint64_t n, const Arguments&... arguments)
      : recipe_{std::move(name), n}, arguments_(arguments...) {
    (arguments.declare(recipe_), ...);
  }

  /// Plain host code that computes the right answer. Without it only repeatability is checked.
  template <class Function>
  KernelCheck& reference(Function function) {
    recipe_.reference = [function = std::move(function), arguments = arguments_](const Arrays& inputs, Arrays& outputs,
                                                                                 std::uint64_t n) {
      invoke(function, arguments, detail::HostCall{inputs, outputs, n}, std::index_sequence_for<Arguments...>());
    };
    return *this;
  }

  /// One way to compute it on the device.
  template <class Function>
  KernelCheck& variant(std::string name, Function function, Repeatability repeatability = Repeatability::per_shape) {
    Variant& added = recipe_.variants.emplace_back();
    added.name = std::move(name);
    added.repeatability = repeatability;
    added.launch = [function = std::move(function), arguments = arguments_](const Run& run) {
      invoke(function, arguments, run, std::index_sequence_for<Arguments...>());
    };
    return *this;
  }

  /// How far float outputs may lie from the reference, such as {.ulps = 2}. Without it they must be equal.
  KernelCheck& within(Bound bound) {
    recipe_.bound = std::move(bound);
    return *this;
  }

  /// Operations in one run, roughly, where they far outnumber the bytes. It scales the default runs and timeout.
  KernelCheck& work(std::function<double(std::uint64_t n)> operations) {
    recipe_.work = std::move(operations);
    return *this;
  }

  operator Kernel() const { return make_kernel(recipe_); }

 private:
  template <class Argument>
  static auto value_of(const Argument& argument, const Run& run) {
    return argument.on_device(run);
  }
  template <class Argument>
  static auto value_of(const Argument& argument, const detail::HostCall& call) {
    return argument.on_host(call);
  }

  template <class Function, class Call, std::size_t... each>
  static void invoke(const Function& function, const std::tuple<Arguments...>& arguments, const Call& call,
                     std::index_sequence<each...> /*indices*/) {
    auto values = std::tuple_cat(value_of(std::get<each>(arguments), call)...);
    constexpr bool returns = !std::is_void_v<decltype(std::apply(function, values))>;
    static_assert((0 + ... + int{Arguments::is_returned}) == int{returns},
                  "a function that returns a value needs one samebits::Returned<T>, and a void function none");
    if constexpr (returns) {
      const auto value = std::apply(function, values);
      (std::get<each>(arguments).take_returned(call, value), ...);
    } else {
      std::apply(function, values);
    }
  }

  Recipe recipe_;
  std::tuple<Arguments...> arguments_;
};

}  // namespace samebits
