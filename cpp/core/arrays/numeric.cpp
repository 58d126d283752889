#include "numeric.hpp"

#include "../support/kernels/vector.hpp"
#include "../support/text.hpp"

namespace vectorforge {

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
                     (std::isnan(value) ? "a missing (NaN)" : "an infinite") + " value in row " +
                     std::to_string(row + 1) + " (counting from 1), which " + model_ +
                     " cannot use; drop or fill such rows");
  }
}

void NumericTable::read(size_t column, size_t first, size_t count, double* out) const {
  using Pair = Vector<double, 2>;
  table_.columns[column].read(first, count, out);
  // The bits of x - x are all zero exactly when x is finite.
  Vector<u64, 2> bits{};
  for (size_t i = 0; i + 1 < count; i += 2) {
    const Pair pair = load<Pair>(out + i);
    bits |= reinterpret_cast<Vector<u64, 2>>(pair - pair);
  }
  if (!(bits[0] | bits[1]) && std::isfinite(out[count - 1])) return;
  if (!allows_missing_ || std::any_of(out, out + count, [](double x) { return std::isinf(x); })) {
    check(column);
  }
}

void NumericTable::standardize(const Numbers& centres, const Numbers& scales,
                               const Runtime& runtime, Matrix out) const {
  using Pair = Vector<double, 2>;
  constexpr size_t kBlockRows = 128, kPartRows = 64 * kBlockRows;
  Team team(runtime, rows() * width());
  team.for_each(team.caller(), divide_up(rows(), kPartRows), [&](Worker& worker, size_t part) {
    double values[kBlockRows] = {};
    const size_t end = std::min(rows(), (part + 1) * kPartRows), step = out.row_step;
    for (size_t first = part * kPartRows; first < end; first += kBlockRows) {
      const size_t count = std::min(kBlockRows, end - first);
      for (size_t j = 0; j < width(); ++j) {
        read(j, first, count, values);
        const double centre = centres[j], scale = scales[j];
        double* cell = &out(first, j);
        for (size_t i = 0; i < count; i += 2) {
          Pair pair = load<Pair>(values + i) - centre;
          if (scale != 1) pair = pair / scale + 0.0;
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
