// Parameter tables, and a user's values checked against one.
#pragma once

#include "user_functions.hpp"

#include <functional>
#include <optional>

namespace vectorforge {

inline constexpr size_t kUnlimited = std::numeric_limits<size_t>::max();

// Python's None and R's NULL. In a Record it is an empty array of text, whereas a parameter that
// is left out takes its default.
inline const Texts kNone;

// The values that a parameter allows: an interval of numbers, some words, or both.
struct Range {
  double low = -kInfinity, high = kInfinity;
  bool is_open = false;  // whether `low` and `high` themselves are refused
  Texts words;

  Range or_word(const std::string& word) const {
    Range wider = *this;
    wider.words.push_back(word);
    return wider;
  }
};

inline Range at_least(double low) { return {low, kInfinity, false, {}}; }
inline Range between(double low, double high) { return {low, high, false, {}}; }
inline Range strictly_between(double low, double high) { return {low, high, true, {}}; }
inline Range one_of(Texts words) { return {-kInfinity, kInfinity, false, std::move(words)}; }

// One row of a parameter table.
struct Parameter {
  enum Type {
    flag,     // true or false
    integer,  // a whole number
    limit,    // a whole number, or None or infinity for no limit
    number,
    several,  // one number, or a list of them
    word,     // one of the range's words
    groups,   // a list of lists of columns, by name or by position
    numbers   // a list, or for class weights and constraints a dict or named vector too
  };
  struct Default {
    Default(int value) : Default(static_cast<double>(value)) {}
    Default(double value) : array(Numbers{value}) {}
    Default(const char* value) : array(Texts{value}) {}
    Default(const Texts& none) : array(none) {}
    Record::Array array;
  };

  std::string name;
  Type type;
  Default default_value;  // None is allowed wherever it is the default
  Range range;
  std::string meaning;
};

// The order of the rows is the order in which a model file stores the values.
using ParameterTable = std::vector<Parameter>;

ParameterTable concatenate(std::initializer_list<ParameterTable> parts);

// A table as the arrays `name`, `type`, `default`, `range` and `meaning`, for hosts and docs.
Record describe_parameters(const ParameterTable& table);

// The values of one call. Reading a value checks it against its row of the table, and marks it as
// used. Only used values are stored, so a model's bytes do not depend on unused arguments.
class Parameters {
 public:
  // Refuses a name that is not in the table, which must outlive this object. The keys of a dict or
  // a named vector are given in the entry "<name>.keys".
  Parameters(const ParameterTable& table, Record given);

  // Whether the table has such a row, and it allows that word.
  bool allows(const std::string& name, const std::string& word) const;
  // False when an optional parameter is None.
  bool has(const std::string& name) const;
  // Whether None is allowed, which it is wherever it is the default.
  bool is_optional(const std::string& name) const;
  bool is_word(const std::string& name, const std::string& word) const;

  bool flag(const std::string& name);
  size_t integer(const std::string& name);  // kUnlimited for a limit that is not set
  double number(const std::string& name);
  double number_or(const std::string& name, double fallback);  // stores `fallback` for None
  std::string word(const std::string& name);
  Numbers numbers(const std::string& name);

  // One number for each of `size` items, such as classes or columns. They are given in order, or
  // by key with `fill` for the rest. `locate` gives a key's position, or nothing if it is unknown.
  using Locate = std::function<std::optional<size_t>(const std::string&)>;
  Numbers per_item(const std::string& name, size_t size, const std::string& item, double fill,
                   const Locate& locate);

  // The value as it was given, and the keys that came with it, if any. Neither is checked or
  // stored.
  const Numbers& raw_numbers(const std::string& name) const { return given_.numbers_in(name); }
  const Texts* keys(const std::string& name) const {
    return std::get_if<Texts>(given_.find(name + ".keys"));
  }
  void store(const std::string& name, Numbers values) { used_.numbers(name) = std::move(values); }

  // Takes this value in place of the one that was given.
  void replace(const std::string& name, const Parameter::Default& value);
  // If the value is "auto", it becomes `fallback`, and the result is true.
  bool settle(const std::string& name, const Parameter::Default& fallback);

  // Stores the word that the fit chose in place of "auto" or None.
  void resolve(const std::string& name, const std::string& word) { used_.texts(name) = {word}; }
  // Leaves a value that has been read out of `stored()`.
  void discard(const std::string& name) { used_.texts(name) = kNone; }

  // The values that were read, in a form and order that both hosts share.
  Record stored() const;

  // Throws "<name> must be <expected>, but got <the value>".
  [[noreturn]] void reject(const std::string& name, const std::string& expected) const;

 private:
  const Parameter& row(const std::string& name) const;
  const Record::Array& value(const std::string& name) const;
  double scalar(const std::string& name) const;

  const ParameterTable& table_;
  Record given_, used_;
};

// The row of `n_jobs`. The hosts pass its value to thread_count, and no fit reads or stores it.
Parameter n_jobs_parameter();

// The threads that `n_jobs` asks for, when the process may use `cores`.
size_t thread_count(const Record::Array& n_jobs, size_t cores);

}  // namespace vectorforge
