#pragma once

#include "../support/parameters.hpp"
#include "table.hpp"

namespace vectorforge {

inline constexpr size_t kMaxClasses = 1'000'000;

// What y holds, in terms that both hosts share. A `nominal` is a number that the host knows to be
// a label; it is stored as a number.
enum class LabelKind : u8 { number, boolean, text, nominal };

// Of the kinds that are stored.
inline const Texts& label_kind_names() {
  static const Texts names{"number", "boolean", "text"};
  return names;
}

// y as the host gives it. Text is a category column, and anything else a numeric one.
struct Response {
  Column column;
  size_t rows = 0;
  LabelKind kind = LabelKind::number;
};

// A classifier's labels, sorted. A regression model has none.
struct Classes {
  LabelKind kind = LabelKind::number;
  Numbers numbers;
  Texts texts;

  size_t size() const { return kind == LabelKind::text ? texts.size() : numbers.size(); }
  std::string label(size_t index) const;
  std::optional<size_t> find(const std::string& label) const;
};

// y, checked and coded for a fit.
class Target {
 public:
  // Reads the parameter `mode`.
  Target(Response response, size_t rows, Parameters& parameters);

  bool is_classification() const { return classes.size() > 0; }
  const double* values() const { return copy_.empty() ? borrowed_ : copy_.data(); }

  // Leaves rows of weight zero out of `lowest` and `highest`.
  void ignore_weightless(const Numbers& weights);

  Classes classes;
  std::vector<u32> class_of;     // for each row
  std::vector<u32> example_row;  // for each class, so that the host can recover its own label
  double lowest = kInfinity, highest = -kInfinity;

 private:
  void read_values(const Response& response);
  void code_numbers(size_t rows, LabelKind kind);
  void code_texts(Response& response);

  const double* borrowed_ = nullptr;
  Numbers copy_;
};

// For a parameter that only suits the other mode, which is most often 0 and 1 taken for numbers.
[[noreturn]] void reject_for_mode(const Parameters& parameters, const std::string& name,
                                  const Target& target);

}  // namespace vectorforge
