#include "candidates.hpp"

#include "../../support/radix_sort.hpp"

namespace vectorforge {

// A long column keeps only about this many of its values, evenly spaced by weight.
static constexpr i64 kMostValues = 1024;

Candidates::Candidates(const BuildContext& context, Span<const u32> rows, const Split& greedy)
    : min_rows_(context.options.min_samples_leaf),
      all_rows_(rows.size),
      is_categorical_(greedy.rule.subset),
      // Among all subsets of many categories, some would win by chance.
      is_divisible_(!context.data.has_many_categories(greedy.rule.feature)),
      feature_(greedy.rule.feature) {
  std::vector<u32> ranks(rows.size);
  read_ranks(context, feature_, rows, ranks.data());
  std::vector<u64> items(rows.size), spare(rows.size);
  for (size_t i = 0; i < rows.size; ++i) items[i] = keyed(ranks[i], rows[i]);
  const u64* sorted = radix_sort(items.data(), spare.data(), rows.size,
                                 bit_width(*std::max_element(ranks.begin(), ranks.end())));
  const NodeWeights weights(context.sample.weights, rows);
  const i64 spacing = weights.total(rows) / kMostValues;
  Value sum{};
  for (size_t i = 0; i < rows.size; ++i) {
    sum = {key_of(sorted[i]), sum.rows + 1, sum.weight + weights[index_of(sorted[i])]};
    const bool is_last = i + 1 == rows.size;
    if (!is_last && key_of(sorted[i + 1]) == sum.rank) continue;
    if (sum.rank == 0) missing_rows_ = sum.rows;
    if (is_categorical_ ||
        (sum.rank > 0 && (values_.empty() || is_last || sum.rank == greedy.cut.rank ||
                          sum.weight - values_.back().weight >= spacing)))
      values_.push_back(sum);
    if (is_categorical_ || sum.rank == 0) sum = {};
  }

  PlannedSplit& first = listed_.emplace_back(PlannedSplit{feature_, {}});
  if (!is_categorical_) {
    // The search may give any rank in the gap that it cuts.
    for (const u32 rank : ranks) {
      if (rank <= greedy.cut.rank) first.cut.rank = std::max(first.cut.rank, rank);
    }
    first.cut.missing_left = greedy.cut.missing_left || missing_rows_ == 0;
    return;
  }
  const Span<const u32> left = greedy.rule.subset->left;
  std::stable_sort(values_.begin(), values_.end(),
                   [](const Value& a, const Value& b) { return a.weight > b.weight; });
  for (const Value& value : values_) {
    const bool is_left = value.rank ? std::binary_search(left.begin(), left.end(), value.rank - 1)
                                    : greedy.cut.missing_left;
    (is_left ? first.left : first.right).push_back(value.rank);
  }
}

void Candidates::add(PlannedSplit split, std::vector<size_t>& added) {
  const auto is_same = [&](const PlannedSplit& other) {
    return split.cut.rank == other.cut.rank && split.cut.missing_left == other.cut.missing_left &&
           (split.left == other.left || split.left == other.right);
  };
  size_t left_rows = !is_categorical_ && split.cut.missing_left ? missing_rows_ : 0;
  for (const Value& value : values_) {
    if (is_categorical_ ? std::count(split.left.begin(), split.left.end(), value.rank) > 0
                        : value.rank == split.cut.rank)
      left_rows += value.rows;
  }
  if (std::min(left_rows, all_rows_ - left_rows) < min_rows_ ||
      std::any_of(listed_.begin(), listed_.end(), is_same))
    return;
  added.push_back(listed_.size());
  listed_.push_back(std::move(split));
}

// Adds the cut that comes nearest to having that share of the weight below it.
void Candidates::add_cut(double share, bool missing_left, std::vector<size_t>& added) {
  const double wanted = share * static_cast<double>(values_.back().weight);
  const auto is_nearer = [&](const Value& a, const Value& b) {
    return std::fabs(static_cast<double>(a.weight) - wanted) <
           std::fabs(static_cast<double>(b.weight) - wanted);
  };
  const auto end = values_.end() - (values_.size() > 1 && missing_left);
  add({feature_, {std::min_element(values_.begin(), end, is_nearer)->rank, missing_left}}, added);
}

std::vector<size_t> Candidates::spread(size_t count) {
  std::vector<size_t> added{0};
  step_ = 1 / static_cast<double>(count + 1);
  for (size_t k = 0; is_divisible_ && k < count; ++k) {
    if (!is_categorical_) {
      add_cut(step_ * static_cast<double>(k + 1), listed_[0].cut.missing_left, added);
    } else if (k < values_.size()) {
      PlannedSplit alone{feature_, {}};
      for (size_t g = 0; g < values_.size(); ++g)
        (g == k ? alone.left : alone.right).push_back(values_[g].rank);
      add(std::move(alone), added);
    }
  }
  return added;
}

std::vector<size_t> Candidates::near(size_t candidate, size_t round) {
  std::vector<size_t> added;
  const PlannedSplit own = listed_[candidate];
  if (!is_divisible_) return added;
  if (is_categorical_) {
    constexpr size_t kMovesInRound = 4;
    for (size_t k = 0; k < kMovesInRound; ++k) {
      const u32 moved = values_[(round * kMovesInRound + k) % values_.size()].rank;
      PlannedSplit other{feature_, {}};
      for (const Value& value : values_) {
        const bool was_left = std::count(own.left.begin(), own.left.end(), value.rank);
        (was_left != (value.rank == moved) ? other.left : other.right).push_back(value.rank);
      }
      add(std::move(other), added);
    }
    return added;
  }
  const auto at = std::partition_point(values_.begin(), values_.end() - 1, [&](const Value& value) {
    return value.rank < own.cut.rank;
  });
  const double share = static_cast<double>(at->weight) / static_cast<double>(values_.back().weight);
  const double step = std::ldexp(step_, -1 - static_cast<int>(round));
  add_cut(share - step, own.cut.missing_left, added);
  add_cut(share + step, own.cut.missing_left, added);
  if (missing_rows_ > 0) add_cut(share, !own.cut.missing_left, added);
  return added;
}

}  // namespace vectorforge
