// Record, the container in which data passes between the core, the hosts and the model file.
#pragma once

#include "basics.hpp"

#include <deque>
#include <variant>

namespace vectorforge {

using Numbers = std::vector<double>;
using Texts = std::vector<std::string>;

// Named arrays in order. Parameters reach the core as one, tables leave it as one, and a model
// file holds one.
class Record {
 public:
  using Array = std::variant<Numbers, Texts>;
  struct Entry {
    std::string name;
    Array array;
  };

  // The array of that name, added empty if there is none. References stay valid.
  Numbers& numbers(const std::string& name) { return slot<Numbers>(name); }
  Texts& texts(const std::string& name) { return slot<Texts>(name); }

  // The numbers of that name, or none if the array is absent or holds text.
  const Numbers& numbers_in(const std::string& name) const {
    static const Numbers none;
    const auto* found = std::get_if<Numbers>(find(name));
    return found ? *found : none;
  }

  const Texts& texts_in(const std::string& name) const {
    static const Texts none;
    const auto* found = std::get_if<Texts>(find(name));
    return found ? *found : none;
  }

  // Whether the array of that name is this one text.
  bool has_word(const std::string& name, const std::string& word) const {
    return texts_in(name) == Texts{word};
  }

  const Array* find(const std::string& name) const {
    for (const Entry& entry : entries) {
      if (entry.name == name) return &entry.array;
    }
    return nullptr;
  }

  // Adds an array. It copies the vector and not the variant, whose copy GCC mistakes for
  // uninitialised.
  void append(const std::string& name, const Array& array) {
    std::visit([&](const auto& values) { entries.push_back({name, values}); }, array);
  }

  // The entries whose names start with `prefix`, without it.
  Record section(const std::string& prefix) const {
    Record part;
    for (const Entry& entry : entries) {
      if (entry.name.compare(0, prefix.size(), prefix) != 0) continue;
      part.append(entry.name.substr(prefix.size()), entry.array);
    }
    return part;
  }

  void add_section(const std::string& prefix, const Record& part) {
    for (const Entry& entry : part.entries) append(prefix + entry.name, entry.array);
  }

  // Whether the two differ in that array, or only one has it.
  bool differs_from(const Record& other, const std::string& name) const {
    const Array *own = find(name), *theirs = other.find(name);
    return own && theirs ? *own != *theirs : own != theirs;
  }

  std::deque<Entry> entries;

 private:
  template <class T>
  T& slot(const std::string& name) {
    Array* array = const_cast<Array*>(find(name));
    if (!array) array = &entries.emplace_back(Entry{name, T{}}).array;
    return std::holds_alternative<T>(*array) ? std::get<T>(*array) : array->emplace<T>();
  }
};

}  // namespace vectorforge
