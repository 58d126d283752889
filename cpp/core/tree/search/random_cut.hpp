// splitter="random": one uniformly drawn threshold for each feature, as in extremely randomised
// trees.
#pragma once

#include "scan.hpp"

namespace vectorforge {

// A threshold and a side for the missing values, given the range of the node's values. There is
// none if the node has nothing to separate.
inline std::optional<Candidate> draw_cut(const IndexView& view, DrawnFeature pick, double low,
                                         double high, bool has_missing) {
  if (low > high || (low == high && !has_missing)) return std::nullopt;
  Random random = view.random.derive(Purpose::cut, pick.feature);
  const double share = random.fraction(), drawn = low * (1 - share) + high * share;
  const double within = drawn >= low && drawn < high ? drawn : low;
  Candidate candidate;
  candidate.pick = pick;
  candidate.threshold = (low == high ? kInfinity : within) + 0.0;
  candidate.cut.missing_left = low < high && random.below(2) == 0;
  return candidate;
}

// Scores the drawn cut, once its rows have been moved left.
template <class Scorer>
void submit_cut(Search<Scorer>& search, typename Scorer::Scan& scan, size_t left_rows,
                Candidate candidate) {
  candidate.score = scan.score(search.best.score_to_beat());
  if (search.admit(scan, left_rows, search.view.rows.size - left_rows, candidate)) {
    search.best.update(candidate);
  }
}

template <class Scorer>
void try_random_cut(Search<Scorer>& search, DrawnFeature pick) {
  const RankView& ranks = search.context.ranks;
  const Column& column = search.context.data.table.columns[pick.feature];
  const Span<const u32> rows = search.view.row_list();
  double low = kInfinity, high = -kInfinity;
  bool has_missing = false;
  for (const u32 row : rows) {
    const double value = column.at(search.context.table_row(row));
    has_missing |= std::isnan(value);
    low = std::min(low, value), high = std::max(high, value);
  }
  std::optional<Candidate> candidate = draw_cut(search.view, pick, low, high, has_missing);
  if (!candidate) return;

  auto scan = search.start();
  size_t left_rows = 0;
  const u32* column_ranks = ranks.data() + ranks.offset(pick.feature);
  for (u32 i = 0; i < rows.size; ++i) {
    const u32 rank = column_ranks[rows[i] * ranks.stride()];
    const double value = column.at(search.context.table_row(rows[i]));
    if (rank == 0 ? !candidate->cut.missing_left : value > candidate->threshold) continue;
    scan.move(i), ++left_rows;
    candidate->cut.rank = std::max(candidate->cut.rank, rank);
  }
  submit_cut(search, scan, left_rows, *candidate);
}

}  // namespace vectorforge
