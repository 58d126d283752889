#include "category_sums.hpp"

namespace vectorforge {

namespace {

void add_row(CategorySum& category, GradientSum term) {
  category.sum += term,
      category.squares += static_cast<u128>(i128{term.gradient()} * term.gradient());
}

// The features' categories lie end to end in `table`.
template <size_t Count>
void add_rows(const RankView& ranks, const u32* features, Span<const u32> rows, RowSums gradients,
              CategorySum* table) {
  constexpr size_t kAhead = 48;
  const u32* columns[Count];
  CategorySum* tables[Count];
  for (size_t j = 0; j < Count; table += ranks.highest(features[j++]) + 1)
    columns[j] = ranks.data() + ranks.offset(features[j]), tables[j] = table;
  for (size_t i = 0, stride = ranks.stride(); i < rows.size; ++i) {
    const size_t row = rows[i], ahead = rows[std::min(i + kAhead, rows.size - 1)];
    gradients.prefetch(ahead), __builtin_prefetch(columns[0] + ahead * stride);
    const GradientSum term = gradients[row];
#pragma GCC unroll 4
    for (size_t j = 0; j < Count; ++j) add_row(tables[j][columns[j][row * stride]], term);
  }
}

}  // namespace

size_t category_offset(const BuildContext& context, size_t feature) {
  size_t offset = 0;
  for (const u32 j : context.data.many_category_features)
    offset += j < feature ? context.ranks.highest(j) + 1 : 0;
  return offset;
}

void sum_categories(const BuildContext& context, const IndexView& view, RowSums gradients,
                    Histogram& histogram, Histogram* parent, size_t parent_rows, Worker& worker) {
  const std::vector<u32>& features = context.data.many_category_features;
  const size_t all = context.data.features(), size = category_offset(context, all);
  // Without these sums, each of the two children makes a pass for each feature that it draws.
  const size_t rows = view.rows.size,
               saved = (parent ? parent_rows - rows : rows) * features.size();
  histogram.has_categories = size > 0 && 4 * context.options.mtry > 3 * all && saved > size &&
                             (!parent || parent->has_categories);
  if (parent) parent->has_categories = histogram.has_categories;
  if (histogram.has_categories)
    add_categories(context, view.row_list(), gradients, histogram, parent, worker);
}

void add_categories(const BuildContext& context, Span<const u32> rows, RowSums gradients,
                    Histogram& histogram, Histogram* parent, Worker& worker) {
  const std::vector<u32>& features = context.data.many_category_features;
  if (features.empty()) return;
  CategorySum* table =
      histogram.categories.reserve(category_offset(context, context.data.features()));
  // One pass over the rows serves up to four features, or fewer if other threads can take the rest.
  const size_t step = std::min<size_t>(
      4, divide_up(features.size(), worker.pool.has_idle() ? worker.pool.size() : 1));
  worker.pool.for_each(worker, divide_up(features.size(), step), [&](Worker& helper, size_t group) {
    static constexpr decltype(&add_rows<1>) kAdders[] = {add_rows<1>, add_rows<2>, add_rows<3>,
                                                         add_rows<4>};
    const u32* own = &features[group * step];
    const size_t count = std::min(step, features.size() - group * step);
    const size_t first = category_offset(context, own[0]),
                 last = category_offset(context, own[count - 1] + 1);
    std::fill(table + first, table + last, CategorySum{GradientSum{}, 0});
    kAdders[count - 1](context.ranks, own, rows, gradients, table + first);
    for (size_t c = first; parent && c < last; ++c)
      parent->categories[c].sum -= table[c].sum, parent->categories[c].squares -= table[c].squares;
    helper.tick(rows.size * count);
  });
}

CategorySums::CategorySums(const NewtonScorer& scorer, const BuildContext& context, size_t feature,
                           Span<const u32> rows, const Histogram* histogram, const Worker& worker)
    : scorer_(scorer), is_scratch_(!histogram || !histogram->has_categories) {
  SearchScratch& scratch = context.scratch[worker.index];
  const size_t size = size_t{context.ranks.highest(feature)} + 1, words = divide_up(size, 64);
  const bool marks_each = is_scratch_ && rows.size < size;
  u64* occupied = scratch.bins.reserve(words);
  if (is_scratch_) {
    std::vector<CategorySum>& clean = scorer.scratch(worker).by_category;
    if (clean.size() < size) clean.resize(size);
    std::fill_n(occupied, words, u64{0});
    context.ranks.for_each(
        feature, rows,
        [=, table = table_ = clean.data(), gradients = scorer.table_rows()](size_t i, u32 rank) {
          add_row(table[rank], gradients[rows[i]]);
          if (marks_each) occupied[rank / 64] |= u64{1} << rank % 64;
        });
  } else {
    table_ = histogram->categories.data() + category_offset(context, feature);
  }
  u32* present = scratch.bin_rows.reserve((is_scratch_ ? std::min(size, rows.size) : size) + 1);
  size_t count = 0;
  if (marks_each) {
    for_each_bit(occupied, words, [&](size_t rank) { present[count++] = static_cast<u32>(rank); });
  } else {
    for (u32 rank = 0; rank < size; ++rank)
      present[count] = rank, count += !table_[rank].sum.is_empty();
  }
  present_ = {present, count};
}

CategorySums::~CategorySums() {
  for (const u32 rank : present_.first(is_scratch_ ? present_.size : 0))
    table_[rank] = CategorySum{GradientSum{}, 0};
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
