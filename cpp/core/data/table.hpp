// A table that the host (Python or R) owns, and the core reads in place.
#pragma once

#include "../support/record.hpp"

namespace vectorforge {

// The core itself detects `empty` (every value is missing) and `date` (times that are all
// midnight).
enum class Kind : u8 { empty, number, time, date, category, ordered };

inline const Texts& kind_names() {
  static const Texts names{"empty", "number", "time", "date", "category", "ordered"};
  return names;
}

inline bool has_levels(Kind kind) { return kind == Kind::category || kind == Kind::ordered; }

// The minimum int32 stands for a missing value, as in R.
enum class Storage : u8 { float64, float32, int32 };

// The code of a category that the model did not see in training.
inline constexpr double kUnseenLevel = -1;

struct Column {
  const void* data = nullptr;
  std::ptrdiff_t stride = 0;  // in bytes
  Storage storage = Storage::float64;
  Kind kind = Kind::number;

  // Categories are int32 positions in `levels`. Any other code, or an empty label, is missing.
  Texts levels;
  // The value that `read` returns for each code. A Schema fills this in.
  Numbers recode;

  // Values as doubles, with NaN for a missing one.
  void read(size_t first, size_t count, double* out) const;
  double at(size_t row) const {
    if (storage == Storage::float64) return stored<double>(row);
    double value;
    read(row, 1, &value);
    return value;
  }

  const char* address(size_t row) const {
    return static_cast<const char*>(data) + static_cast<std::ptrdiff_t>(row) * stride;
  }
  template <class T>
  T stored(size_t row) const {
    T value;
    std::memcpy(&value, address(row), sizeof value);
    return value;
  }
};

struct Table {
  size_t rows = 0;
  std::vector<Column> columns;
  Texts names;  // empty when the columns have none
};

// The labels that occur, in code-point order.
Texts sorted_labels(const Column& column, size_t rows);

// Makes a category column read as positions in `labels`.
void recode_to(Column& column, const Texts& labels);

bool is_all_missing(const Column& column, size_t rows);

}  // namespace vectorforge
