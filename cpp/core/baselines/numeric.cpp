#include "numeric.hpp"

#include "../support/kernels/vector.hpp"
#include "../support/text.hpp"

namespace vectorforge {

namespace {

using Pair = Vector<double, 2>;

// The bits of x - x are all zero exactly when x is finite.
Vector<u64, 2> unless_finite(Pair pair) { return reinterpret_cast<Vector<u64, 2>>(pair - pair); }

bool lies_row_by_row(const Table& table) {
  const Column& first = table.columns.front();
  for (size_t j = 0; j < table.columns.size(); ++j) {
    const Column& column = table.columns[j];
    if (column.storage != Storage::float64 || column.stride != first.stride ||
        column.data != first.address(0) + j * sizeof(double)) {
      return false;
    }
  }
  return table.columns.size() > 1;
}

// Standardizes a row of at least two values, and says whether they were all finite.
bool standardize_row(const char* row, size_t width, const double* centres, const double* scales,
                     double* out) {
  Vector<u64, 2> bits{};
  for (size_t next = 0; next < width; next += 2) {
    const size_t j = std::min(next, width - 2);
    const Pair pair = load<Pair>(row + j * sizeof(double));
    bits |= unless_finite(pair);
    store(out + j, (pair - load<Pair>(centres + j)) / load<Pair>(scales + j) + 0.0);
  }
  return !(bits[0] | bits[1]);
}

}  // namespace

NumericTable::NumericTable(const Table& table, const Schema& schema, std::string model,
                           bool allows_missing)
    : table_(table), schema_(schema), model_(std::move(model)), allows_missing_(allows_missing) {
  for (size_t j = 0; j < width(); ++j) {
    if (has_levels(table.columns[j].kind) && !is_all_missing(table.columns[j], rows())) {
      throw InputError("column " + quoted(schema.features[j].name) +
                       " holds text or categories, but " + model_ +
                       " needs numbers; encode it with OneHotEncoder");
    }
  }
}

void NumericTable::check(size_t column) const {
  for (size_t row = 0; row < rows(); ++row) {
    const double value = table_.columns[column].at(row);
    if (std::isfinite(value) || (allows_missing_ && std::isnan(value))) continue;
    throw InputError("column " + quoted(schema_.features[column].name) + " has " +
                     (std::isnan(value) ? "a missing (NaN)" : "an infinite") + " value in " +
                     row_name(row) + ", which " + model_ + " cannot use; drop or fill such rows");
  }
}

void NumericTable::read(size_t column, size_t first, size_t count, double* out) const {
  table_.columns[column].read(first, count, out);
  Vector<u64, 2> bits{};
  for (size_t i = 0; i + 1 < count; i += 2) bits |= unless_finite(load<Pair>(out + i));
  if (!(bits[0] | bits[1]) && std::isfinite(out[count - 1])) return;
  if (!allows_missing_ || std::any_of(out, out + count, [](double x) { return std::isinf(x); })) {
    check(column);
  }
}

void NumericTable::standardize(const Numbers& centres, const Numbers& scales,
                               const Runtime& runtime, Matrix out) const {
  constexpr size_t kBlockRows = 128, kPartRows = 64 * kBlockRows;
  const bool by_rows = out.column_step == 1 && lies_row_by_row(table_);
  ThreadPool pool(runtime, rows() * width());
  pool.for_each(pool.caller(), divide_up(rows(), kPartRows), [&](Worker& worker, size_t part) {
    double values[kBlockRows] = {};
    const size_t end = std::min(rows(), (part + 1) * kPartRows), step = out.row_step;
    for (size_t first = part * kPartRows; first < end; first += kBlockRows) {
      const size_t count = std::min(kBlockRows, end - first);
      // A block with a value that is not finite is done again by columns, which checks it.
      bool done = by_rows;
      for (size_t row = first; done && row < first + count; ++row) {
        done = standardize_row(table_.columns[0].address(row), width(), centres.data(),
                               scales.data(), &out(row, 0));
      }
      for (size_t j = 0; !done && j < width(); ++j) {
        read(j, first, count, values);
        const double centre = centres[j], scale = scales[j];
        double* cell = &out(first, j);
        for (size_t i = 0; i < count; i += 2) {
          const Pair pair = (load<Pair>(values + i) - centre) / scale + 0.0;
          cell[i * step] = pair[0];
          if (i + 1 < count) cell[(i + 1) * step] = pair[1];
        }
      }
      worker.tick(count * width());
    }
  });
}

Numbers NumericTable::copy(const Runtime& runtime) const {
  Numbers values(rows() * width());
  standardize(Numbers(width(), 0), Numbers(width(), 1), runtime, {values.data(), width(), 1});
  return values;
}

}  // namespace vectorforge
