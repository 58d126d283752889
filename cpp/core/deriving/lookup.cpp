#include "lookup.hpp"

#include "../support/first_equal.hpp"

namespace vectorforge {

namespace {

// A rarer label gets no number of its own, and so stays out of the model.
constexpr size_t kLeastRows = 3;

struct Cell {
  size_t rows = 0;
  double weight = 0, sum = 0;
};

// How many rows' worth of the overall mean to add to each cell: the variance within cells over that
// between them, by the method of moments. The values have a variance of about 1.
double prior_weight(const std::vector<Cell>& cells, const Cell& all) {
  double between = 0, filled = 0;
  for (const Cell& cell : cells) {
    if (cell.rows == 0) continue;
    const double deviation = cell.sum / cell.weight - all.sum / all.weight;
    between += cell.weight * deviation * deviation, ++filled;
  }
  const double within = std::max(all.weight - between, 0.0) / std::max(all.weight - filled, 1.0);
  const double variance = (between - filled * within) / all.weight;
  return variance > 0 ? std::clamp(within / variance, 0.5, 100.0) : 100;
}

}  // namespace

LookupFitter::LookupFitter(const Proposal& proposal, const Study& study)
    : outline_(proposal.feature),
      weights_(study.weights),
      values_(outline_.kind == FeatureKind::centred
                  ? read_all(study.table.columns[outline_.sources[1]], study.rows())
                  : study.residuals[proposal.output]) {
  const std::vector<DerivedFeature::Key> keys = outline_.keys_of(study.table);
  key_of_ = first_equal(
      keys.size(),
      [&](size_t i) { return Random(u64{keys[i].first} << 32 | keys[i].second).next(); },
      [&](size_t i, size_t j) { return keys[i] == keys[j]; });
  for (size_t row = 0; row < keys.size(); ++row) {
    if (key_of_[row] == row) keys_.push_back(keys[row]);
  }
  std::sort(keys_.begin(), keys_.end());
  for (size_t row = 0; row < keys.size(); ++row) {
    key_of_[row] = key_of_[row] < row
                       ? key_of_[key_of_[row]]
                       : static_cast<u32>(std::lower_bound(keys_.begin(), keys_.end(), keys[row]) -
                                          keys_.begin());
  }
}

void LookupFitter::fit(const std::vector<u32>& rows) {
  std::vector<Cell> cells(keys_.size());
  Cell all;
  for (const u32 row : rows) {
    // This leaves out missing values, and those whose sum could overflow.
    if (!(std::fabs(values_[row]) < 1e290)) continue;
    for (Cell* cell : {&cells[key_of_[row]], &all})
      ++cell->rows, cell->weight += weights_[row], cell->sum += weights_[row] * values_[row];
  }
  const bool counts = outline_.kind == FeatureKind::count;
  otherwise_ = counts || all.rows == 0 ? 0 : all.sum / all.weight;
  const double prior = outline_.kind == FeatureKind::effect ? prior_weight(cells, all) : 0;
  numbers_.clear();
  for (const Cell& cell : cells) {
    numbers_.push_back(cell.rows < kLeastRows ? otherwise_
                       : counts ? cell.weight / all.weight
                                : (cell.sum + prior * otherwise_) / (cell.weight + prior));
  }
}

double LookupFitter::at(size_t row) const {
  const double number = numbers_[key_of_[row]];
  const double value = outline_.kind == FeatureKind::centred ? values_[row] - number : number;
  return std::isfinite(value) ? value : kMissing;
}

DerivedFeature LookupFitter::feature() const {
  DerivedFeature fitted = outline_;
  for (size_t k = 0; k < keys_.size(); ++k) {
    if (numbers_[k] != otherwise_)
      fitted.keys.push_back(keys_[k]), fitted.numbers.push_back(numbers_[k]);
  }
  fitted.numbers.push_back(otherwise_);
  return fitted;
}

}  // namespace vectorforge
