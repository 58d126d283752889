#pragma once

#include "record.hpp"

#include <optional>

namespace vectorforge {

inline constexpr size_t kUnlimited = std::numeric_limits<size_t>::max();

// Checks a user's parameters one by one, and keeps those that were read in a canonical form, so
// that both hosts store the same ones. An absent entry is None or NULL. The keys of a dict or a
// named vector are in the entry "<name>.keys".
class Parameters {
 public:
  explicit Parameters(const Record& given) : given_(given) {}

  bool has(const std::string& name) const { return given_.find(name); }
  bool is_text(const std::string& name, const std::string& text) const;

  double number(const std::string& name, double least, double most = kInfinity);
  size_t count(const std::string& name, size_t least);
  // A count, or kUnlimited for None, NULL or Inf.
  size_t limit(const std::string& name, size_t least);
  bool flag(const std::string& name);
  // The position of the given text among `choices`.
  size_t choice(const std::string& name, const Texts& choices);

  // One number for each of `size` slots: given in order, or by key with `fill` for the rest.
  // `locate` gives a key's slot, or nothing for an unknown key.
  template <class Locate>
  Numbers per_slot(const std::string& name, size_t size, const std::string& slot, double fill,
                   Locate locate) {
    const auto [values, keys] = keyed_numbers(name, size, slot);
    if (!keys) return kept.numbers(name) = values;
    Numbers result(size, fill);
    for (size_t i = 0; i < values.size(); ++i) {
      const std::optional<size_t> position = locate((*keys)[i]);
      if (!position) reject_key(name, (*keys)[i], slot);
      result[*position] = values[i];
    }
    return kept.numbers(name) = result;
  }

  [[noreturn]] void reject(const std::string& name, const std::string& expected) const;

  Record kept;

 private:
  double scalar(const std::string& name) const;
  std::pair<Numbers, const Texts*> keyed_numbers(const std::string& name, size_t size,
                                                 const std::string& slot) const;
  [[noreturn]] static void reject_key(const std::string& name, const std::string& key,
                                      const std::string& slot);

  const Record& given_;
};

// The threads that `n_jobs` asks for, when the process may use `cores`.
size_t thread_count(const Record& given, size_t cores);

}  // namespace vectorforge
