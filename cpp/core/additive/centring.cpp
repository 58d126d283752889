#include "centring.hpp"

namespace vectorforge {

namespace {

// Each pass leaves a share of what is left, which is small unless the features are close copies.
constexpr int kPasses = 30;

// Takes the weighted mean out of each of `count` lines of a table, and adds it to `taken`.
void centre_lines(Numbers& table, const Numbers& weights, size_t count, size_t across, size_t along,
                  double* taken) {
  const size_t length = table.size() / count;
  for (size_t line = 0; line < count; ++line) {
    double sum = 0, total = 0;
    for (size_t k = 0, cell = line * across; k < length; ++k, cell += along)
      sum += weights[cell] * table[cell], total += weights[cell];
    if (total == 0) continue;
    for (size_t k = 0, cell = line * across; k < length; ++k, cell += along)
      table[cell] -= sum / total;
    taken[line] += sum / total;
  }
}

// A pair's weights, shrunk toward those of independent features by as much as chance explains the
// difference. Otherwise the luck of which cells have rows would show as wiggles in the features'
// terms.
Numbers smoothed_weights(const TermShape& pair, const CellTotals& totals) {
  const size_t width = pair.width();
  Numbers first(pair.first->size()), second(width);
  double weight = 0, rows = 0;
  for (size_t cell = 0; cell < pair.size(); ++cell) {
    first[cell / width] += totals.weights[cell], second[cell % width] += totals.weights[cell];
    weight += totals.weights[cell], rows += totals.rows[cell];
  }
  double chi_squared = 0, by_chance = 0;
  for (size_t cell = 0; cell < pair.size(); ++cell) {
    const double expected = pair.first->rows[cell / width] * pair.second->rows[cell % width] / rows;
    if (expected == 0) continue;
    chi_squared += (totals.rows[cell] - expected) * (totals.rows[cell] - expected) / expected;
    by_chance +=
        (1 - pair.first->rows[cell / width] / rows) * (1 - pair.second->rows[cell % width] / rows);
  }
  const double kept = chi_squared > by_chance ? 1 - by_chance / chi_squared : 0;
  Numbers weights;
  for (size_t cell = 0; cell < pair.size(); ++cell)
    weights.push_back(kept * totals.weights[cell] +
                      (1 - kept) * first[cell / width] * (second[cell % width] / weight));
  return weights;
}

}  // namespace

CellTotals::CellTotals(const TermShape& term, const Weights& row_weights, size_t count)
    : rows(term.size()), weights(term.size()) {
  const u16* cells = term.cell_of();
  for (size_t row = 0; row < count; ++row)
    rows[cells[row]] += row_weights[row] > 0, weights[cells[row]] += row_weights[row];
}

void centre_terms(const std::deque<TermShape>& terms, const std::vector<CellTotals>& totals,
                  TermValues& values) {
  const size_t outputs = values.starts.size();
  // The pairs come last, and so are done before the terms that they add to.
  for (size_t k = values.tables.size(); k-- > 0;) {
    const TermShape& term = terms[k / outputs];
    Numbers& table = values.tables[k];
    const auto centre = [&] {
      centre_lines(table, totals[k / outputs].weights, 1, 0, 1, &values.starts[k % outputs]);
    };
    if (!term.second) {
      centre();
      continue;
    }
    const Numbers weights = smoothed_weights(term, totals[k / outputs]);
    Numbers first(term.first->size()), second(term.width());
    for (int pass = 0; pass < kPasses; ++pass) {
      centre_lines(table, weights, first.size(), second.size(), 1, first.data());
      centre_lines(table, weights, second.size(), 1, second.size(), second.data());
    }
    centre();
    for (const auto& [axis, taken] :
         {std::pair(term.first, &first), std::pair(term.second, &second)}) {
      size_t t = 0;
      while (terms[t].first->feature != axis->feature) ++t;
      Numbers& own = values.tables[t * outputs + k % outputs];
      for (size_t cell = 0; cell < own.size(); ++cell)
        own[cell] += (*taken)[axis->cell_of_fine[cell]];
    }
  }
}

}  // namespace vectorforge
