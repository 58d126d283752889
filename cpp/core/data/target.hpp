// One column of y, checked, and coded as classes or as numbers.
#pragma once

#include "table.hpp"

#include <optional>

namespace vectorforge {

inline constexpr size_t kMaxClasses = 1'000'000;

// What a column of labels holds, in terms that both hosts share. A `nominal` is a number that the
// host knows to be a class, such as the value of a Categorical. It is stored as a `number`.
enum class LabelKind : u8 { number, boolean, text, nominal };

// The names of the kinds that a model file stores.
inline const Texts& label_kind_names() {
  static const Texts names{"number", "boolean", "text"};
  return names;
}

// The kind that a host names. Any name but these is `number`.
inline LabelKind label_kind_named(const std::string& name) {
  return name == "text"      ? LabelKind::text
         : name == "boolean" ? LabelKind::boolean
         : name == "nominal" ? LabelKind::nominal
                             : LabelKind::number;
}

// What a column of labels means to a fit.
enum class Role : u8 {
  target,  // a value to predict, of which there may be several for each row
  weight,  // how much the row counts
  offset,  // a known part of the raw score, such as the logarithm of an exposure
  event,   // whether a survival time ended in the event (1) or was censored (0)
  group,   // whom or what the row is about, when the model is for new groups
  time     // when the row was observed, when the model is for later rows
};

// The levels of a factor or a Categorical, spelled as text and in their declared order. They may
// include levels that no row has.
struct DeclaredLevels {
  Texts labels;
  bool is_ordered = false;  // whether it is an ordered factor or an ordered Categorical
};

// A column of labels as the host gives it. Text is a category column, and the rest are numeric.
struct LabelColumn {
  Role role = Role::target;
  Column column;
  size_t rows = 0;
  LabelKind kind = LabelKind::number;
  DeclaredLevels declared{};
  std::string name{};  // of one of several targets, if it has one
  // The format in which to read text as numbers or dates, if other rows have settled that.
  std::string format{};
};

// `automatic` means regression for plain numbers, and classification for any other kind. `unstated`
// is the default of a forest and of KNN: classification if y is clearly classes, and otherwise an
// error. Users never give `survival`: it is the mode of any y that has events.
enum class Mode { automatic, classification, regression, unstated, survival };

// A classifier's labels, sorted. A regression model has none.
struct Classes {
  LabelKind kind = LabelKind::number;
  Numbers numbers;
  Texts texts;
  // These two are empty unless y declared an order that is not the sorted one. See class_order.hpp.
  DeclaredLevels declared;
  std::vector<u32> level_of;  // for each class, its position among the declared levels

  size_t size() const { return kind == LabelKind::text ? texts.size() : numbers.size(); }
  std::string label(size_t index) const;
  std::optional<size_t> find(const std::string& label) const;
};

class Target {
 public:
  // A numeric column may be read in place, so the host's array must outlive the Target.
  Target(LabelColumn y, Mode mode);
  // Finite numbers that the core has derived from y.
  explicit Target(Numbers derived);

  bool is_classification() const { return classes.size() > 0; }
  Mode mode() const {
    if (is_survival) return Mode::survival;
    return is_classification() ? Mode::classification : Mode::regression;
  }
  // Each row's number, in regression.
  const double* values() const { return copy_.empty() ? borrowed_ : copy_.data(); }

  // A row's number, or the position of its class.
  double at(size_t row) const { return is_classification() ? class_of[row] : values()[row]; }

  // A copy with only these rows. It keeps all classes, and the range of all rows.
  Target of_rows(const std::vector<u32>& rows) const;

  // Under Mode::unstated, throws unless numbers look like the codes of classes on that many rows.
  void check_class_codes(size_t rows) const;

  // Leaves rows of weight zero out of `lowest` and `highest`.
  void ignore_zero_weights(const Numbers& weights);

  // Numbers the classes as in an earlier fit, which must have had all of them.
  void adopt_classes(const Classes& earlier);

  // Throws "<user> needs y that is <expected>", with the lowest y and its row.
  [[noreturn]] void reject_lowest(const std::string& user, const std::string& expected) const;

  // Losses are taken on y / 2^exponent, so that the squares of 1e300 and of 1e-300 stay in range.
  // It is 0 for classes and for ordinary numbers.
  int scale_exponent() const;

  Classes classes;
  std::vector<u32> class_of;     // for each row, its position in `classes`
  std::vector<u32> example_row;  // for each class, a row from which the host can take its own label
  double lowest = kInfinity, highest = -kInfinity;
  bool is_survival = false;
  std::string name;
  std::string format;  // in which text was read as numbers; see formats.hpp

 private:
  void find_range(size_t rows, const Numbers& weights);
  void read_values(const LabelColumn& y);
  void code_numbers(size_t rows, LabelKind kind);
  void code_texts(LabelColumn& y);

  bool presumes_classes_ = false;  // whether y is plain numbers under Mode::unstated
  size_t lowest_row_ = 0;
  const double* borrowed_ = nullptr;
  Numbers copy_;
};

}  // namespace vectorforge
