#include "category_sums.hpp"

namespace vectorforge {

CategorySums::CategorySums(const NewtonScorer& scorer, const RankView& ranks, size_t feature,
                           Span<const u32> rows, SearchScratch& scratch, const Worker& worker)
    : scorer_(scorer) {
  const size_t size = size_t{ranks.highest(feature)} + 1, words = divide_up(size, 64);
  u32* present = scratch.bin_rows.reserve(std::min(size, rows.size));
  u64* occupied = scratch.bins.reserve(words);
  std::fill_n(occupied, words, u64{0});
  std::vector<CategorySum>& clean = scorer.scratch(worker).by_category;
  if (clean.size() < size) clean.resize(size);
  CategorySum* table = table_ = clean.data();

  const GradientSum* gradients = scorer.table_rows();
  const bool is_sparse = rows.size < 2 * size;
  ranks.for_each(feature, rows, [&](size_t i, u32 rank) {
    const GradientSum term = gradients[rows[i]];

    table[rank].sum += term, table[rank].squares += static_cast<u128>(i128{term[0]} * term[0]);
    if (is_sparse) occupied[rank / 64] |= u64{1} << rank % 64;
  });
  size_t count = 0;
  for (u32 rank = 0; !is_sparse && rank < size; ++rank) {
    if (table[rank].sum[1] != 0) present[count++] = rank;
  }
  for (u32 word = 0; is_sparse && word < words; ++word) {
    for (u64 bits = occupied[word]; bits; bits &= bits - 1)
      present[count++] = 64 * word + static_cast<u32>(__builtin_ctzll(bits));
  }
  present_ = {present, count};
}

CategorySums::~CategorySums() {
  for (const u32 rank : present_) table_[rank] = CategorySum{GradientSum{}, 0};
}

void CategorySums::form(std::vector<Group>& groups) const {
  groups.resize(present_.size);
  for (size_t g = 0; g < present_.size; ++g) {
    const GradientSum sum = table_[present_[g]].sum;
    groups[g] = {present_[g],          0, static_cast<u32>(scorer_.count(sum)), false,
                 scorer_.hessian(sum), 0};
  }
}

}  // namespace vectorforge
