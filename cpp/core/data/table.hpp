// A table that the host (Python or R) owns, and the core reads in place.
#pragma once

#include "sparse.hpp"

#include <map>
#include <memory>
#include <optional>

namespace vectorforge {

// The core itself detects `empty` (every value is missing) and `date` (times that are all
// midnight). Times and durations are in seconds. A factor or a Categorical is `category` or
// `ordered`. A fit decides which of the others plain `text` is, unless it is free text, which has
// no levels in the schema and is read only for its words.
enum class Kind : u8 { empty, number, time, date, category, ordered, duration, text };

inline const Texts& kind_names() {
  static const Texts names{"empty",    "number",  "time",     "date",
                           "category", "ordered", "duration", "text"};
  return names;
}

Kind kind_named(const std::string& name);

inline bool has_levels(Kind kind) {
  return kind == Kind::category || kind == Kind::ordered || kind == Kind::text;
}

inline bool is_temporal(Kind kind) { return kind == Kind::time || kind == Kind::date; }

// What the reader of tables asks of the host. It calls only from the thread that the host called
// on.
struct Host {
  // Applies Unicode's case folding and normal form NFC to each label.
  Texts (*fold)(const Texts& labels);
  void (*warn)(const std::string& message);
};

// The host of a column that the core made itself. It folds nothing and drops warnings.
extern const Host kNoHost;

// The minimum int32 stands for a missing value, as in R. A `sparse` column's data is a SparseLine.
enum class Storage : u8 { float64, float32, int32, sparse };

// The code of a category that the model did not see in training.
inline constexpr double kUnseenLevel = -1;

struct Column {
  const void* data = nullptr;
  std::ptrdiff_t stride = 0;  // in bytes
  Storage storage = Storage::float64;
  Kind kind = Kind::number;

  // Categories are int32 positions in `levels`. Any other code, or an empty label, is missing.
  Texts levels;
  // The value that `read` returns for each code. A Schema fills this in. A host does so only for
  // numbers that have labels too, as in a file from SPSS.
  Numbers recode;

  bool is_boolean = false;  // whether the numbers 0 and 1 stand for false and true
  const Host* host = &kNoHost;
  std::shared_ptr<const void> owner{};  // keeps `data` alive if the core made it
  // Each time that is a midnight in its own zone, with the seconds by which that is ahead of UTC.
  std::map<double, double> midnights{};

  // Whether the cells are positions in `levels`, whatever kind of value they are read as.
  bool is_coded() const { return has_levels(kind) || !recode.empty(); }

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
  // Set if the table is a sparse matrix. It then has no `columns` until a fit asks for them.
  std::shared_ptr<const SparseMatrix> sparse{};

  size_t width() const { return sparse ? sparse->columns : columns.size(); }
  // The cells that take time to read.
  size_t stored_cells() const { return sparse ? sparse->cells() + rows : rows * columns.size(); }
};

// A column of doubles that lie `stride` bytes apart. It does not own them.
inline Column number_column(const void* first, std::ptrdiff_t stride = sizeof(double)) {
  return {first, stride, Storage::float64, Kind::number, {}, {}};
}

// Gives a sparse table its `columns`. Any other table has them already.
void make_columns(Table& table);

// A copy of some rows of a table.
Table pick_rows(const Table& table, const std::vector<u32>& rows);

// A column's values.
Numbers read_all(const Column& column, size_t rows);

// A column that owns its numbers, and one in which every value is missing.
Column owning_column(Numbers values);
inline Column blank_column() { return number_column(&kMissing, 0); }

// Adds columns of numbers. A sparse table is copied, and then has no `columns`.
void append_columns(Table& table, std::vector<Numbers> columns);

// The labels without repeats and without the empty one, in code-point order.
Texts distinct_labels(Texts labels);

// The distinct labels that occur in a column.
Texts sorted_labels(const Column& column, size_t rows);

// Makes a category column read as positions in `labels`.
void recode_to(Column& column, const Texts& labels);

bool is_all_missing(const Column& column, size_t rows);

}  // namespace vectorforge
