// Checks cases against kernels.
#include "worker/catalogue.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <sstream>

#include "core/digest.hpp"
#include "core/float_environment.hpp"
#include "core/text.hpp"
#include "worker/summary.hpp"

namespace samebits {
namespace {

namespace fs = std::filesystem;

/// 256 TiB an array, far past any device, and low enough that no sum of sizes overflows.
constexpr std::uint64_t largest_array = std::uint64_t{1} << 48U;

template <class Named>
std::string name_in(const Named& item) {
  if constexpr (std::is_same_v<Named, std::string>) {
    return item;
  } else {
    return item.name;
  }
}

template <class Named>
const Named& find_named(const std::vector<Named>& items, std::string_view what, std::string_view word,
                        std::string_view key) {
  std::vector<std::string> known;
  for (const Named& item : items) {
    if (same_word(name_in(item), word)) {
      return item;
    }
    known.push_back(name_in(item));
  }
  throw InputError(unknown_word(what, word, known), std::string(key));
}

/// "1,2,3", "[1, 2, 3]" or "7", as a command line gives a list. Semicolons or blanks may separate the items too.
std::optional<ParamValue> as_list(std::string text) {
  const bool bracketed = text.starts_with('[') && text.ends_with(']');
  text = bracketed ? text.substr(1, text.size() - 2) : text;
  // With semicolons between the items, a comma is a decimal one.
  std::replace(text.begin(), text.end(), ',', text.find(';') == std::string::npos ? ' ' : '.');
  std::replace(text.begin(), text.end(), ';', ' ');
  ParamValue list{.is_list = true};
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    list.items.push_back(word);
  }
  const auto is_number = [](const std::string& item) {
    try {
      check_expected_number({}, item);
      return true;
    } catch (const InputError&) {
      return false;
    }
  };
  const bool listed = bracketed || (!list.items.empty() && is_number(list.items[0]));
  return listed ? std::optional(list) : std::nullopt;
}

void add_param(const ParamSpec& param, ParamValue value, const std::string& key, CaseSpec& spec) {
  if (!value.is_list && (param.kind == ParamKind::file || param.kind == ParamKind::list_or_file)) {
    const fs::path path = fs::path(spec.file).parent_path() / value.text;
    std::error_code ignored;
    const auto list =
        param.kind == ParamKind::list_or_file && !fs::exists(path, ignored) ? as_list(value.text) : std::nullopt;
    if (list) {
      value = *list;
    } else if (fs::exists(path, ignored) && !fs::is_regular_file(path, ignored)) {
      throw InputError(fmt::format("{} is not a regular file, so a replay could not read it again", path.string()),
                       key);
    } else {
      value.text = fs::absolute(path).string();
    }
  }
  if (!spec.params.emplace(param.name, value).second) {
    throw InputError(fmt::format("'{}' is set twice", param.name), key);
  }
}

void check_sizes(const Problem& problem) {
  for (const auto* arrays : {&problem.inputs, &problem.outputs}) {
    for (const ArraySpec& array : *arrays) {
      if (array.count > largest_array / size_of(array.type)) {
        throw InputError(fmt::format("the array '{}' would be larger than {}, which no device holds", array.name,
                                     bytes_text(largest_array)));
      }
    }
  }
  if (std::all_of(problem.outputs.begin(), problem.outputs.end(), [](auto& output) { return output.count == 0; })) {
    throw InputError("the case has no output, so there is nothing to check");
  }
}

LoadedCase load_unplaced(const std::vector<Kernel>& kernels, const CaseSpec& given) {
  const Kernel& kernel = find_named(kernels, "kernel", given.kernel, "kernel");
  CaseSpec spec = given;
  spec.kernel = kernel.name;
  spec.params.clear();
  spec.expect.clear();
  spec.variants.clear();
  spec.input_files.clear();
  for (const auto& [key, value] : given.params) {
    add_param(find_named(kernel.params, kernel.name + " parameter", key, key), value, key, spec);
  }
  for (const auto& [key, value] : given.expect) {
    check_expected_number(key, value.text);
    spec.expect[find_named(kernel.summary_keys, "expect key", key, key)] = value;
  }
  for (const std::string& word : given.variants) {
    const std::string& variant = find_variant(kernel, word).name;
    if (std::find(spec.variants.begin(), spec.variants.end(), variant) == spec.variants.end()) {
      spec.variants.push_back(variant);
    }
  }

  const DefaultFloatEnvironment ieee;
  const auto problem = std::make_shared<const Problem>(kernel.define(Params(spec.params, kernel.params)));
  check_sizes(*problem);
  for (const ParamSpec& param : kernel.params) {
    const auto value = spec.params.find(param.name);
    if (value != spec.params.end() && !value->second.is_list &&
        (param.kind == ParamKind::file || param.kind == ParamKind::list_or_file)) {
      spec.input_files.push_back({param.name, value->second.text, file_digest(value->second.text)});
    }
  }
  return {spec, &kernel, problem};
}

}  // namespace

std::vector<KernelInfo> describe_kernels(const std::vector<Kernel>& kernels) {
  std::vector<KernelInfo> described;
  for (const Kernel& kernel : kernels) {
    described.push_back({kernel.name, kernel.description, kernel.params, kernel.summary_keys, {}});
    for (const Variant& variant : kernel.variants) {
      described.back().variants.push_back({variant.name, variant.description, variant.repeatability});
    }
  }
  return described;
}

const Variant& find_variant(const Kernel& kernel, std::string_view name) {
  return find_named(kernel.variants, kernel.name + " variant", name, "variants");
}

LoadedCase load_case(const std::vector<Kernel>& kernels, const CaseSpec& spec) {
  try {
    return load_unplaced(kernels, spec);
  } catch (const InputError& error) {
    throw InputError(place_of(spec, error.key()) + error.what());
  }
}

}  // namespace samebits
