#include "axis.hpp"

#include "../model/derived_feature.hpp"
#include "../support/text.hpp"

namespace vectorforge {

namespace {

constexpr size_t kMostCategories = 65'000;

// A number of few digits that is at least `below` and less than `above`, for a table to show.
double short_threshold(double below, double above) {
  if (above - below == 1 && below == std::floor(below)) return below + 0.0;
  const double middle = threshold_between(below, above);
  for (int digits = 1; digits < 15 && std::isfinite(middle); ++digits) {
    // It stays near the middle of the gap.
    const double shortened = parse_number(format_number(middle, digits));
    if (shortened >= below && shortened < above &&
        std::fabs(shortened - middle) <= above / 4 - below / 4)
      return shortened + 0.0;
  }
  return middle;
}

// The positions of the largest counts, up to `most` of them and none below `least`, ascending.
std::vector<u32> commonest(Span<const double> counts, size_t most, double least) {
  std::vector<u32> kept;
  for (u32 k = 0; k < counts.size; ++k) {
    if (counts[k] >= least) kept.push_back(k);
  }
  std::stable_sort(kept.begin(), kept.end(), [&](u32 a, u32 b) { return counts[a] > counts[b]; });
  kept.resize(std::min(kept.size(), most));
  std::sort(kept.begin(), kept.end());
  return kept;
}

}  // namespace

Axis::Axis(const BoostingData& data, u32 index)
    : feature(index),
      is_categorical(data.set.is_categorical(index)),
      has_many_categories(data.set.has_many_categories(index)),
      cell_of(data.set.table.rows) {
  const Feature& described = data.set.schema.features[feature];
  const size_t count = cell_of.size();
  if (is_categorical) {
    const Numbers codes = read_all(data.set.table.columns[feature], count);
    Numbers counts(described.levels.size());
    for (size_t row = 0; row < count; ++row) {
      if (codes[row] >= 0) counts[static_cast<size_t>(codes[row])] += data.weights[row] > 0;
    }
    // A label of one row among many, such as an identifier, says nothing about other rows.
    levels = commonest({counts.data(), counts.size()}, counts.size(), has_many_categories ? 2 : 1);
    if (levels.size() > kMostCategories) {
      throw InputError("AdditiveBoosting takes at most " + std::to_string(kMostCategories) +
                       " categories of more than one row in a column, but " +
                       quoted(described.name) + " has " + std::to_string(levels.size()) +
                       "; merge some, or leave it out");
    }
    std::vector<u16> cells(counts.size(), kOtherCell);
    for (size_t k = 0; k < levels.size(); ++k) cells[levels[k]] = static_cast<u16>(k + 2);
    for (size_t row = 0; row < count; ++row)
      cell_of[row] = codes[row] >= 0 ? cells[static_cast<size_t>(codes[row])] : kMissingCell;
    rows.resize(levels.size() + 2);
  } else {
    const BinEdges& edges = data.bins->edges(feature);
    rows.resize(std::max<size_t>(2, data.bins->bins(feature)));
    for (size_t bin = 1; bin + 1 < rows.size(); ++bin) {
      thresholds.push_back(described.kind == Kind::number
                               ? short_threshold(edges.highest[bin], edges.lowest[bin + 1])
                               : edges.threshold(bin, bin + 1));
    }
    std::vector<u8> spare(count + kSetRows);
    if (data.bins->bins(feature) > 0)
      std::copy_n(data.bins->stretch(feature, {0, count}, spare.data()), count, cell_of.begin());
  }
  for (size_t row = 0; row < count; ++row) rows[cell_of[row]] += data.weights[row] > 0;
}

Axis::Axis(const Axis& fine, size_t most_cells)
    : feature(fine.feature),
      is_categorical(fine.is_categorical),
      has_many_categories(fine.has_many_categories),
      cell_of_fine(fine.size(), 1) {
  cell_of_fine[kMissingCell] = kMissingCell;
  if (is_categorical) {
    for (const u32 k : commonest({fine.rows.data() + 2, fine.levels.size()}, most_cells, 1))
      cell_of_fine[k + 2] = static_cast<u16>(levels.size() + 2), levels.push_back(fine.levels[k]);
  } else {
    // Each cell takes its share of the rows that are left.
    double left = std::accumulate(fine.rows.begin() + 1, fine.rows.end(), 0.0), filled = 0;
    for (size_t cell = 1; cell < fine.size(); ++cell) {
      cell_of_fine[cell] = static_cast<u16>(thresholds.size() + 1), filled += fine.rows[cell];
      const size_t open = most_cells - thresholds.size(), later = fine.size() - 1 - cell;
      if (later == 0 || open == 1 || (later >= open && filled * static_cast<double>(open) < left))
        continue;
      thresholds.push_back(fine.thresholds[cell - 1]), left -= std::exchange(filled, 0);
    }
  }
  rows.resize(levels.size() + thresholds.size() + 2);
  for (size_t cell = 0; cell < fine.size(); ++cell) rows[cell_of_fine[cell]] += fine.rows[cell];
  for (const u16 cell : fine.cell_of) cell_of.push_back(cell_of_fine[cell]);
}

bool Axis::varies() const {
  return std::count_if(rows.begin(), rows.end(), [](double count) { return count > 0; }) > 1;
}

TermShape::TermShape(const Axis& one, const Axis& other)
    : first(&one), second(&other), pair_cells(one.cell_of.size()) {
  const u16 *major = one.cell_of.data(), *minor = other.cell_of.data();
  const u16 stride = static_cast<u16>(other.size());
  for (size_t row = 0; row < pair_cells.size(); ++row)
    pair_cells[row] = static_cast<u16>(major[row] * stride + minor[row]);
}

}  // namespace vectorforge
