#include "intervals.hpp"

#include "fallbacks.hpp"
#include "prediction.hpp"

namespace vectorforge {

Numbers predict_numbers(const Ensemble& ensemble, const Table& table, const Runtime& runtime) {
  const std::vector<u32> used = features_read(ensemble, table.width());
  Numbers values(table.rows);
  predict(ensemble, GridReader(table, used), table.rows, table.width(), Output::value,
          ensemble.rounds(), runtime, {values.data(), 1, 1});
  return values;
}

void predict_interval(const Ensemble& ensemble, const Table& table, double coverage,
                      const Runtime& runtime, Matrix out) {
  if (table.rows == 0) return;
  const Numbers predictions = predict_numbers(ensemble, table, runtime);
  const auto write_bounds = [&](const IntervalModel& intervals, auto applies_to) {
    Table wider = table;
    append_columns(wider, {predictions});
    const Numbers spreads = predict_numbers(*intervals.spread, wider, runtime);
    for (size_t side = 0; side < 2; ++side) {
      const double error = intervals.errors.at((side ? 1 + coverage : 1 - coverage) / 2);
      for (size_t row = 0; row < table.rows; ++row) {
        if (applies_to(row))
          out(row, side) = std::clamp(predictions[row] + spreads[row] * error, intervals.lowest,
                                      intervals.highest);
      }
    }
  };
  write_bounds(*ensemble.intervals, [](size_t) { return true; });
  if (!ensemble.later) return;
  const auto is_later = [&](size_t row) {
    return table.columns[ensemble.later->column].at(row) > ensemble.later->latest;
  };
  size_t row = 0;
  while (row < table.rows && !is_later(row)) ++row;
  if (row < table.rows) write_bounds(ensemble.later->intervals, is_later);
}

}  // namespace vectorforge
