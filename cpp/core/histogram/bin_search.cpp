#include "bin_search.hpp"

namespace vectorforge {

namespace {

// So few cuts are scored sooner one by one than by a vector kernel.
constexpr size_t kFewCuts = 8;

// The bins of one feature that have any of a node's rows, in order, with their running sums.
struct OccupiedBins {
  size_t count = 0;
  u8 bin[kMaxBins + 2];
  GradientSum through[kMaxBins + 2 + 8];  // through[i] is the sum of the first i bins

  GradientSum sum(size_t i) const { return through[i + 1] - through[i]; }

  void read(const GradientSum* histogram, size_t bins) {
    GradientSum running = through[0] = GradientSum{};
    size_t kept = 0;
    for (size_t b = 0; b < bins; ++b) {
      bin[kept] = static_cast<u8>(b), through[kept + 1] = running += histogram[b];
      kept += !histogram[b].is_empty();
    }
    count = kept;
  }

  void read_sparse(const BinnedScorer& node, size_t feature) {
    const size_t begin = node.bins.offset(feature), end = begin + node.bins.bins(feature);
    const u64* occupied = node.histogram->occupied.data();
    const GradientSum* sums = node.histogram->sums.data();
    GradientSum running = through[0] = GradientSum{};
    size_t kept = 0;
    for (size_t start = begin; start < end; start = (start | 63) + 1) {
      u64 bits = occupied[start / 64] >> start % 64;
      if (end - start < 64) bits &= (u64{1} << (end - start)) - 1;
      for (; bits; bits &= bits - 1, ++kept) {
        const size_t slot = start + static_cast<size_t>(__builtin_ctzll(bits));
        bin[kept] = static_cast<u8>(slot - begin), through[kept + 1] = running += sums[slot];
      }
    }
    count = kept;

    const GradientSum zeros = node.total() - running;
    if (zeros.is_empty()) return;
    const u8 zero = static_cast<u8>(node.bins.zero_bin(feature));
    for (++count; kept > 0 && bin[kept - 1] > zero; --kept)
      bin[kept] = bin[kept - 1], through[kept + 1] = through[kept] + zeros;
    bin[kept] = zero, through[kept + 1] = through[kept] + zeros;
  }

  // `clean` is a histogram of zeros, and is left so.
  void add_rows(const u8* column, size_t bins, Span<const u32> rows, const GradientSum* terms,
                GradientSum* clean) {
    if (rows.size >= bins) {
      // Consecutive rows often share one of a few bins. Two copies keep the additions from waiting
      // for each other.
      GradientSum* second = bins <= 32 ? clean + bins : clean;
      size_t i = 0;
      for (; i + 2 <= rows.size; i += 2) {
        const u8 a = column[rows[i]], b = column[rows[i + 1]];
        clean[a] += terms[i], second[b] += terms[i + 1];
      }
      if (i < rows.size) clean[column[rows[i]]] += terms[i];
      for (size_t b = 0; second != clean && b < bins; ++b) clean[b] += second[b];
      read(clean, bins);
      std::fill(clean, second + bins, GradientSum{});
      return;
    }
    u64 occupied[4] = {};
    for (size_t i = 0; i < rows.size; ++i) {
      const u8 b = column[rows[i]];
      clean[b] += terms[i], occupied[b / 64] |= u64{1} << b % 64;
    }
    GradientSum running = through[0] = GradientSum{};
    size_t kept = 0;
    for_each_bit(occupied, divide_up(bins, 64), [&](size_t b) {
      bin[kept] = static_cast<u8>(b), through[kept + 1] = running += clean[b];
      clean[b] = GradientSum{}, ++kept;
    });
    count = kept;
  }
};

// A feature's categories, each summed in one bin. A group's `begin` is its place among the bins.
struct BinnedGroups {
  const BinnedScorer& node;
  const OccupiedBins& bins;

  void form(std::vector<Group>& groups) const {
    for (u32 i = 0; i < bins.count; ++i) {
      const u32 rows = static_cast<u32>(node.count(bins.sum(i)));
      groups.push_back({bins.bin[i], i, i + rows, false, node.hessian(bins.sum(i)), 0});
    }
  }
  void move(NewtonScorer::Scan& scan, const Group& group) const {
    scan.move_sum(bins.sum(group.begin));
  }
  i64 order_sum(const Group& group, size_t) const { return bins.sum(group.begin).gradient(); }
};

// Tries the cuts between a feature's bins, with the missing values on one side. Cut i lies after
// the first i bins. Every cut is scored first, in a loop without branches, and only the best is
// then checked against the constraints.
void scan_side(Search<BinnedScorer>& search, DrawnFeature pick, const OccupiedBins& bins,
               bool missing_left) {
  const NewtonScorer& scorer = search.scorer;
  const size_t rows = search.view.size(), least = search.context.options.min_samples_leaf;
  const GradientSum held_back = missing_left ? GradientSum{} : bins.through[1];
  const auto left_of = [&](size_t cut) { return bins.through[cut] - held_back; };
  size_t first = 1 + (bins.bin[0] == 0), end = bins.count + 1;
  while (first < end && scorer.count(left_of(first)) < least) ++first;
  while (first < end && scorer.count(left_of(end - 1)) > rows - least) --end;
  size_t step = 1;

  if (search.scorer.cuts && end - first > search.scorer.cuts) {
    step = divide_up(end - first, search.scorer.cuts);
    first += search.view.random.derive(Purpose::cut, pick.feature).below(step);
  }

  if (first >= end) return;
  const size_t count = divide_up(end - first, step);
  double scores[kMaxBins + 2 + 8], top = -kInfinity;
  if (count <= kFewCuts) {
    for (size_t i = 0; i < count; ++i)
      top = std::max(top, scores[i] = scorer.score(left_of(first + i * step)));
  } else {
    GradientSum spaced[kMaxBins + 2 + 8];
    for (size_t i = 0; step > 1 && i < count; ++i) spaced[i] = bins.through[first + i * step];
    top = search.context.kernels.score_cuts(step > 1 ? spaced : bins.through + first, count,
                                            scorer.cut_scoring(held_back), scores);
  }
  // The best cut is nearly always legal. If it is not, a second pass tries all the others.
  for (const double floor : {top, -kInfinity}) {
    if (top < search.best.score_to_beat()) return;
    for (size_t i = 0; i < count; ++i) {
      if (scores[i] < floor || scores[i] < search.best.score_to_beat()) continue;
      const size_t cut = first + i * step;
      NewtonScorer::Scan scan = search.start();
      scan.move_sum(left_of(cut));
      Candidate candidate;
      candidate.score = scores[i], candidate.pick = pick;
      candidate.cut = {bins.bin[cut - 1], missing_left};
      if (!search.admit(scan, scan.left_rows(), rows - scan.left_rows(), candidate)) continue;
      const BinnedTable& table = search.scorer.bins;
      const size_t above = cut < bins.count ? bins.bin[cut] : table.bins(pick.feature);
      candidate.threshold = table.threshold(pick.feature, candidate.cut.rank, above);
      search.best.update(candidate);
    }
    if (search.best.score_to_beat() >= top) return;
  }
}

}  // namespace

void search_bins(Search<BinnedScorer>& search, Span<const DrawnFeature> picks) {
  const BinnedScorer& node = search.scorer;
  OccupiedBins bins;
  for (const DrawnFeature pick : picks) {
    const size_t count = node.bins.bins(pick.feature);
    if (count == 0) continue;
    if (node.bins.is_sparse()) {
      // One side of any cut has no zeros.
      if (node.histogram->stored_rows[pick.feature] < search.context.options.min_samples_leaf)
        continue;
      bins.read_sparse(node, pick.feature);
    } else if (node.histogram) {
      bins.read(node.histogram->sums.data() + node.bins.offset(pick.feature), count);
    } else {
      bins.add_rows(node.bins.column(pick.feature), count, search.view.row_list(), node.own_rows,
                    node.scratch(search.worker).by_bin);
      search.worker.tick(search.view.rows.size);
    }
    if (bins.count < 2) continue;
    if (search.context.data.is_categorical(pick.feature)) {
      // Automatic boosting has small leaves, in which it would memorise a short column of ids.
      if (node.cuts && bins.count == search.view.size()) continue;
      CategorySearch(search, pick, BinnedGroups{node, bins}).run();
    } else {
      scan_side(search, pick, bins, true);
      if (bins.bin[0] == 0) scan_side(search, pick, bins, false);
    }
  }
  // These come last, since the best score so far often saves them a sort.
  for (const DrawnFeature pick : picks.first(node.bins.is_sparse() ? 0 : picks.size)) {
    if (node.bins.bins(pick.feature) > 0) continue;
    const bool many = search.context.data.has_many_categories(pick.feature);
    many ? search_category_sums(search, pick, node.histogram) : search_categories(search, pick);
  }
}

}  // namespace vectorforge
