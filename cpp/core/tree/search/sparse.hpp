// The search of a sparse table. It tries the cuts that the dense search does, but moves all of a
// feature's zeros in one step.
#pragma once

#include "random_cut.hpp"

namespace vectorforge {

// One feature's cells in a node, in order of rank, and the rows that have a zero.
template <class Scorer>
class SparseFeature {
 public:
  SparseFeature(Search<Scorer>& search, DrawnFeature pick, size_t count)
      : search_(search),
        pick_(pick),
        rows_(search.view.rows.size),
        count_(count),
        zero_(search.context.data.sparse->columns[pick.feature].zero),
        sorted_(sort_items(search.scratch, count,
                           search.context.data.sparse->columns[pick.feature].highest)) {
    while (sorted_.rank(missing_) == 0) ++missing_;
  }

  void try_all_cuts() {
    for (const bool missing_left : {true, false}) {
      walk(
          missing_left,
          [&](Scan& scan, u32 rank, size_t left_rows) {
            if (left_rows < rows_)
              search_.try_cut(scan, pick_, {rank, missing_left}, left_rows, rows_);
          },
          [](size_t) { return true; });
      if (missing_ == 0) return;
    }
  }

  void try_random_cut() {
    const Column& column = search_.context.data.table.columns[pick_.feature];
    const auto value = [&](size_t i) {
      return i == kZeros ? 0 : column.at(search_.view.rows[sorted_.position(i)]);
    };
    double low = count_ < rows_ ? 0 : kInfinity, high = count_ < rows_ ? 0 : -kInfinity;
    if (missing_ < count_)
      low = std::min(low, value(missing_)), high = std::max(high, value(count_ - 1));
    std::optional<Candidate> candidate = draw_cut(search_.view, pick_, low, high, missing_ > 0);
    if (!candidate) return;
    size_t left_rows = 0;
    Scan scan = walk(
        candidate->cut.missing_left,
        [&](Scan&, u32 rank, size_t moved) { candidate->cut.rank = rank, left_rows = moved; },
        [&](size_t i) { return value(i) <= candidate->threshold; });
    submit_cut(search_, scan, left_rows, *candidate);
  }

 private:
  using Scan = typename Scorer::Scan;
  static constexpr size_t kZeros = kUnlimited;  // stands for the zeros, in place of a cell's index

  // Moves the values left in ascending order, for as long as goes_left(cell) holds. After each, it
  // calls at_cut(scan, rank, rows on the left).
  template <class AtCut, class GoesLeft>
  Scan walk(bool missing_left, AtCut at_cut, GoesLeft goes_left) {
    Scan scan = search_.start();
    size_t left_rows = missing_left ? missing_ : 0;
    for (size_t i = 0; i < left_rows; ++i) scan.move(sorted_.position(i));
    bool zeros_wait = count_ < rows_;
    for (size_t i = missing_;; ++i) {
      if (zeros_wait && sorted_.rank(i) > zero_) {  // The sentinel is above every rank.
        if (!goes_left(kZeros)) return scan;
        move_zeros(scan), zeros_wait = false;
        at_cut(scan, zero_, left_rows += rows_ - count_);
      }
      if (i == count_ || !goes_left(i)) return scan;
      scan.move(sorted_.position(i)), ++left_rows;
      if (sorted_.is_cut(i)) at_cut(scan, sorted_.rank(i), left_rows);
    }
  }

  void move_zeros(Scan& scan) {
    const Scorer& scorer = search_.scorer;
    SearchScratch& scratch = search_.scratch;
    if constexpr (Scorer::kBinned || Scorer::kSumsGradients) {
      // The zeros' bin is the node's, less that of the stored cells.
      const size_t words = scorer.words();
      if (scratch.node_bin.empty()) {
        scratch.node_bin.resize(words);
        add_rows(scratch.node_bin.data(), rows_, [](size_t i) { return i; });
      }
      u64* bin = scratch.bins.reserve(words);
      std::fill_n(bin, words, u64{0});
      add_rows(bin, count_, [&](size_t i) { return sorted_.position(i); });
      for (size_t k = 0; k < words; ++k) bin[k] = scratch.node_bin[k] - bin[k];
      scan.move_bin(bin);
    } else {
      u8* is_stored = scratch.wanted.reserve(rows_);
      std::fill_n(is_stored, rows_, u8{0});
      for (size_t i = 0; i < count_; ++i) is_stored[sorted_.position(i)] = 1;
      for (size_t i = 0; i < rows_; ++i) {
        if (!is_stored[i]) scan.move(i), search_.worker.tick(1);
      }
    }
  }

  // A short bin is summed in registers.
  template <class Position>
  void add_rows(u64* bin, size_t count, Position position) const {
    const Scorer& scorer = search_.scorer;
    if (scorer.words() > 4) {
      for (size_t i = 0; i < count; ++i) Scorer::add(bin, scorer.row(position(i)));
      return;
    }
    u64 sum[4] = {};
    for (size_t i = 0; i < count; ++i) Scorer::add(sum, scorer.row(position(i)));
    std::copy_n(sum, scorer.words(), bin);
  }

  Search<Scorer>& search_;
  const DrawnFeature pick_;
  const size_t rows_, count_;
  const u32 zero_;
  const SortedItems sorted_;
  size_t missing_ = 0;
};

// The scratch's `cells` must have been started on this node.
template <class Scorer>
void search_sparse(Search<Scorer>& search, Span<const DrawnFeature> picks) {
  const TreeOptions& options = search.context.options;
  for (const DrawnFeature pick : picks) {
    u64* items = search.scratch.items.reserve(search.view.rows.size + 1);
    const size_t count = search.scratch.cells.read(pick.feature, items);
    // One side of any cut has no zeros.
    if (count < options.min_samples_leaf) continue;
    SparseFeature<Scorer> feature(search, pick, count);
    options.random_cuts ? feature.try_random_cut() : feature.try_all_cuts();
    search.worker.tick(count);
  }
  search.worker.tick(search.view.rows.size + picks.size);
}

}  // namespace vectorforge
