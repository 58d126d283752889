#include "optimal_work.hpp"

#include "../../support/text.hpp"

namespace vectorforge {

namespace {

constexpr double kMostWork = 2e12;
constexpr size_t kMostCategories = 20, kMostCells = 100'000'000;
constexpr char kAdvice[] = "splitter=\"lookahead\"";

// Whether some row of the sample has each rank of a feature.
std::vector<u8> seen_ranks(const TrainingSet& data, const Sample& sample, size_t feature) {
  const Span<const u32> rows{sample.rows.data(), sample.rows.size()};
  const size_t highest =
      data.sparse ? data.sparse->columns[feature].highest : data.ranks.view().highest(feature);
  std::vector<u8> is_seen(highest + 1);
  if (data.sparse) {
    std::vector<u32> ranks(rows.size);
    data.sparse->read(feature, rows, ranks.data());
    for (const u32 rank : ranks) is_seen[rank] = 1;
  } else {
    data.ranks.view().for_each(feature, rows, [&](size_t, u32 rank) { is_seen[rank] = 1; });
  }
  return is_seen;
}

}  // namespace

// The last level passes over every cell and tries every set of categories. Each level above it
// repeats that for the splits that the bounds do not rule out, whose numbers here are rough fits
// to real tables.
void check_optimal_work(const TrainingSet& data, const Sample& sample, const TreeOptions& options,
                        size_t trees) {
  const size_t rows = sample.rows.size();
  if (options.max_depth == 0) return;
  if (rows * data.features() > kMostCells) {
    throw InputError("splitter=\"optimal\" takes at most " + std::to_string(kMostCells) +
                     " cells, but X has " + std::to_string(rows * data.features()) + "; use " +
                     kAdvice);
  }
  double last_level = 0, branches = 0, cuts = 0;
  for (size_t j = 0; j < data.features(); ++j) {
    const std::vector<u8> is_seen = seen_ranks(data, sample, j);
    const auto values = static_cast<size_t>(std::count(is_seen.begin(), is_seen.end(), 1));
    double splits = static_cast<double>(values - 1);
    // Missing values, of rank 0, may go to either side of each cut.
    if (is_seen[0] && values > 1) splits = 2 * splits - 1;
    if (data.is_categorical(j)) {
      if (values > kMostCategories) {
        throw InputError("splitter=\"optimal\" takes at most " + std::to_string(kMostCategories) +
                         " categories in a column, but " + quoted(data.schema.features[j].name) +
                         " has " + std::to_string(values) + "; merge some, or use " + kAdvice);
      }
      last_level += splits = std::ldexp(1, static_cast<int>(values) - 1) - 1;
    }
    last_level += static_cast<double>(rows), cuts += splits;
    const double root = std::sqrt(std::sqrt(splits));
    branches += std::min(splits, data.is_categorical(j) ? 2 * root * root * root : 3 * root);
  }
  double work = last_level * static_cast<double>(trees * std::max<size_t>(2, sample.classes)) / 2;
  if (options.criterion->plain_loss() == PlainLoss::entropy) work *= 8;
  const double deepest = std::min(static_cast<double>(std::min(options.max_depth, rows)), cuts);
  for (double depth = 1; depth <= deepest; ++depth, work *= std::max(branches, 2.0)) {
    if (work <= kMostWork) continue;
    throw InputError(
        "splitter=\"optimal\" would search this table for too long past a max_depth of " +
        format_number(depth - 1) + "; lower max_depth, or use " + kAdvice);
  }
}

}  // namespace vectorforge
