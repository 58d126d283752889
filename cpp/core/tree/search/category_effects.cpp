#include "category_effects.hpp"

#include "../../support/arithmetic.hpp"
#include "../../support/radix_sort.hpp"

namespace vectorforge {

namespace {

// Categories are put in tiers by their number of rows: 1, 2 to 3, 4 to 7 and so on.
constexpr size_t kTiers = 32;

size_t tier_of(const CategoryTotals& category) {
  return static_cast<size_t>(exponent_above(category.rows)) - 1;
}

// By Chebyshev's inequality, no distribution of y gets this far in over 1% of nodes.
constexpr double kOverwhelmingZ = 10;

// Sums over some categories of more than one row.
struct Evidence {
  double products =
      0;             // of the residuals of pairs of rows in one category, over its number of rows
  double pairs = 0;  // what `products` is on average if the effects have a variance of 1
  // Under the null hypothesis, `products` is a weighted sum of centred chi-squares. These are the
  // sums of the second and third powers of their weights.
  double second = 0, third = 0;
  double freedom = 0;  // `second`, if every category had a mean square of 1

  void add(const CategoryTotals& category) {
    const double per_row = 1 / category.rows;
    const double paired = 1 - (category.count == category.rows ? per_row : 1 / category.count);
    const double scale = category.squares * per_row, variance = scale * scale * paired;
    products += (category.residual * category.residual - category.squares) * per_row;
    pairs += category.weight * category.weight * paired * per_row;
    second += variance, third += variance * scale * paired, freedom += 1 - per_row;
  }

  void add(const Evidence& other) {
    products += other.products, pairs += other.pairs;
    second += other.second, third += other.third, freedom += other.freedom;
  }

  // The first test takes each category's own squares for its noise, so an outlier cannot pass it.
  // Its last term is the Cornish-Fisher correction for the skew of a few chi-squares. But nor can a
  // small category, however far off it is. The second test, on the node's mean square, finds those.
  bool is_significant(double z, double mean_square) const {
    return second > 0 &&
           (products > z * std::sqrt(2 * second) + (z * z - 1) * 2 / 3 * third / second ||
            products > kOverwhelmingZ * std::sqrt(2 * freedom) * mean_square);
  }
};

// Whether y is a lookup of the category: each has several rows, and they all agree.
bool is_lookup(Span<CategoryTotals> categories) {
  return std::all_of(categories.begin(), categories.end(), [](const CategoryTotals& category) {
    const double explained = category.residual * category.residual / category.count;
    return category.rows > 1 && category.count > 1.1 && explained >= category.squares * (1 - 1e-9);
  });
}

}  // namespace

bool estimate_effects(Span<CategoryTotals> categories, double z) {
  // Rare and common categories come in no order, so none of these loops has a branch.
  Evidence tiers[kTiers + 1];  // the last takes the categories that have no pairs
  size_t top = 0;
  double squares = 0, rows = 0;
  for (const CategoryTotals& category : categories) {
    squares += category.squares, rows += category.rows;
    const size_t has_pairs = (category.rows > 1) & (category.count > 1),
                 tier = has_pairs * tier_of(category);
    tiers[tier + (1 - has_pairs) * kTiers].add(category), top = std::max(top, tier);
  }

  // Thousands of rare categories can drown out a few common ones. So the test is repeated as each
  // tier joins those above it, and the largest set that passes is kept.
  Evidence running, kept;
  size_t lowest = kTiers;
  for (size_t tier = top + 1; tier-- > 0;) {
    running.add(tiers[tier]);
    if (running.is_significant(z, squares / rows)) kept = running, lowest = tier;
  }
  if (lowest == kTiers && running.products > 0 && is_lookup(categories)) kept = running, lowest = 0;
  if (lowest == kTiers) return false;

  const double effect_variance = kept.products / kept.pairs;
  const auto if_kept = [&](const CategoryTotals& category, double value) {
    return bit_cast<double>(bit_cast<u64>(value) & (0 - u64{tier_of(category) >= lowest}));
  };
  double unexplained = 0, noise = 0;
  for (const CategoryTotals& category : categories) {
    unexplained += if_kept(category, category.squares - effect_variance * category.weight *
                                                            category.weight / category.count);
    noise += if_kept(category, category.noise);
  }
  const double ratio = std::max(0.0, unexplained) / noise / effect_variance;
  for (CategoryTotals& category : categories) {
    const double shrunk_weight = category.weight + ratio * category.noise / category.weight;
    category.effect = if_kept(category, category.residual / shrunk_weight);
  }
  return true;
}

// A radix sort on the top bits of the effects leaves only short runs to be compared.
void sort_by_effect(std::vector<CategoryTotals>& categories, EffectScratch& scratch) {
  constexpr int kKeyBits = 22;
  const size_t count = categories.size();
  u64* items = scratch.items.reserve(count);
  for (size_t i = 0; i < count; ++i) {
    const u64 bits = bit_cast<u64>(categories[i].effect + 0.0),
              rising = bits ^ ((0 - (bits >> 63)) | u64{1} << 63);
    items[i] = keyed(static_cast<u32>(rising >> (64 - kKeyBits)), i);
  }
  items = radix_sort(items, scratch.spare.reserve(count), count, kKeyBits);
  std::vector<CategoryTotals>& sorted = scratch.sorted;
  sorted.resize(count);
  for (size_t i = 0; i < count; ++i) sorted[i] = categories[index_of(items[i])];
  const auto comes_first = [](const CategoryTotals& a, const CategoryTotals& b) {
    return a.effect != b.effect ? a.effect < b.effect : a.group < b.group;
  };
  for (size_t i = 1; i < count; ++i) {
    if (!(sorted[i].effect < sorted[i - 1].effect)) continue;
    size_t first = i - 1;
    while (first > 0 && key_of(items[first - 1]) == key_of(items[i])) --first;
    while (i + 1 < count && key_of(items[i + 1]) == key_of(items[i])) ++i;
    std::sort(&sorted[first], &sorted[i] + 1, comes_first);
  }
  categories.swap(sorted);
}

}  // namespace vectorforge
