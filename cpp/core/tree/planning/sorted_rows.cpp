#include "sorted_rows.hpp"

#include "../../support/radix_sort.hpp"

namespace vectorforge {

// Weights and terms become whole numbers that total under 2^52, so doubles add them exactly.
void SortedRows::load_terms(const BuildContext& context, Span<const u32> rows) {
  const Sample& sample = context.sample;
  const Criterion& criterion = *context.options.criterion;
  const PlainLoss loss = *criterion.plain_loss();
  const ClassCosts& costs = context.data.labels.costs;
  const NodeWeights weights(sample.weights, rows);
  const bool whole = sample.weights.whole;
  for (const u32 row : rows)
    weights_.push_back(
        static_cast<double>(whole ? weights[row] : std::max<i64>(1, weights[row] >> 10)));
  loss_scale_ = whole ? 1 : 0x1p-10 / weights.unit();

  // Whole weights multiply a rounded value, and so count exactly as repeated rows do.
  const int bits = whole ? 51 - bit_width(static_cast<u64>(weights.total(rows))) : 0;
  const double one = std::ldexp(1, bits);
  const auto weigh = [&](size_t i, double value) {
    return whole ? weights_[i] * std::round(value * one) : std::round(weights_[i] * value);
  };

  std::vector<u32> present;
  for (const u32 row : rows) {
    if (!sample.values) present.push_back(sample.class_of[row]);
  }
  std::sort(present.begin(), present.end());
  present.erase(std::unique(present.begin(), present.end()), present.end());
  const auto slot_of = [&](size_t i) {
    return static_cast<u32>(
        std::lower_bound(present.begin(), present.end(), sample.class_of[rows[i]]) -
        present.begin());
  };

  if (loss == PlainLoss::squared_error) {
    const auto [low, high] = value_range(sample.values, rows);
    const int exponent = span_exponent(high - low);
    const PowerOfTwo scale(-exponent);
    const double mean = scale(weighted_mean(sample.values, rows, weights, {low, high}));
    for (size_t i = 0; i < size_; ++i) {
      const double y = low == high ? 0 : scale(sample.values[rows[i]]) - mean;
      terms_.insert(terms_.end(), {weigh(i, y * y), weigh(i, 1), weigh(i, y)});
    }
    sums_ = 2;
    loss_scale_ =
        std::ldexp(loss_scale_, bits + 2 * (criterion.settings().target_exponent - exponent));
  } else if (loss == PlainLoss::gini && present.size() <= 2) {
    // Gini is twice the variance of 0 and 1.
    for (size_t i = 0; i < size_; ++i)
      terms_.insert(terms_.end(),
                    {weights_[i] * slot_of(i), weights_[i], weights_[i] * slot_of(i)});
    sums_ = 2, loss_scale_ /= 2;
  } else if (loss == PlainLoss::misclassification && costs.is_given()) {
    // A row's term for a class is what predicting that class saves, against the highest cost.
    double highest = 0;
    for (const u32 actual : present) {
      for (size_t k = 0; k < sample.classes; ++k) highest = std::max(highest, costs(actual, k));
    }
    const int exponent = span_exponent(highest);
    const PowerOfTwo scale(-exponent);
    for (size_t i = 0; i < size_; ++i) {
      terms_.push_back(weigh(i, 1));
      for (size_t k = 0; k < sample.classes; ++k)
        terms_.push_back(weigh(i, 1) - weigh(i, scale(costs(sample.class_of[rows[i]], k))));
    }
    merit_ = Merit::largest, sums_ = sample.classes;
    loss_scale_ = std::ldexp(loss_scale_, bits - exponent);
  } else if (loss == PlainLoss::misclassification && present.size() <= 2) {
    // The weight less the margin between the classes is twice the errors.
    for (size_t i = 0; i < size_; ++i)
      terms_.insert(terms_.end(), {weights_[i], slot_of(i) ? weights_[i] : -weights_[i]});
    merit_ = Merit::margin, sums_ = 1, is_narrow_ = whole, loss_scale_ *= 2;
  } else {
    for (size_t i = 0; i < size_; ++i) {
      terms_.insert(terms_.end(), {weights_[i] * (loss != PlainLoss::entropy), weights_[i]});
      labels_.push_back(slot_of(i));
    }
    merit_ = loss == PlainLoss::gini      ? Merit::squares
             : loss == PlainLoss::entropy ? Merit::information
                                          : Merit::largest;
    sums_ = present.size(), is_narrow_ = whole;
    if (loss == PlainLoss::entropy) loss_scale_ *= portable_log(2);
  }

  stride_ = terms_.size() / size_;
  double largest = 0;  // of the numbers that a loss is the difference of
  for (size_t i = 0; i < size_; ++i)
    largest += loss == PlainLoss::entropy ? 40 * weights_[i] : terms_[i * stride_];
  tolerance_ = 1e-13 * largest;
}

SortedRows::SortedRows(const BuildContext& context, Span<const u32> rows, Worker& worker)
    : size_(rows.size) {
  load_terms(context, rows);
  const TrainingSet& data = context.data;
  items_.reserve(data.features() * (size_ + 1));
  std::vector<u32> ranks(size_);
  std::vector<u64> unsorted(size_), spare(size_);
  for (u32 j = 0; j < data.features(); ++j) {
    read_ranks(context, j, rows, ranks.data());
    for (size_t i = 0; i < size_; ++i) unsorted[i] = keyed(ranks[i], i);
    const int bits = bit_width(*std::max_element(ranks.begin(), ranks.end()));
    std::copy_n(radix_sort(unsorted.data(), spare.data(), size_, bits), size_,
                items_.data() + columns_.size() * (size_ + 1));
    keep_if_varied({j, data.is_categorical(j), 0});
    worker.tick(4 * size_);
  }
}

SortedRows::SortedRows(const SortedRows& all, const u32* members, size_t bit)
    : merit_(all.merit_),
      sums_(all.sums_),
      stride_(all.stride_),
      is_narrow_(all.is_narrow_),
      loss_scale_(all.loss_scale_),
      tolerance_(all.tolerance_) {
  constexpr u32 kLeftOut = ~u32{0};
  std::vector<u32> places(all.size_, kLeftOut);
  for (size_t row = 0; row < all.size_; ++row) {
    if (!(members[row] >> bit & 1)) continue;
    places[row] = static_cast<u32>(size_++);
    const double* own = &all.terms_[row * stride_];
    terms_.insert(terms_.end(), own, own + stride_), weights_.push_back(all.weights_[row]);
    if (!all.labels_.empty()) labels_.push_back(all.labels_[row]);
  }
  items_.reserve(all.columns_.size() * (size_ + 1));
  for (size_t j = 0; j < all.columns_.size(); ++j) {
    u64* out = items_.data() + columns_.size() * (size_ + 1);
    for (const u64 item : Span<const u64>{all.items(j), all.size_}) {
      const u32 place = places[index_of(item)];
      *out = keyed(key_of(item), place), out += place != kLeftOut;
    }
    keep_if_varied(all.columns_[j]);
  }
}

void SortedRows::keep_if_varied(Column column) {
  u64* own = items_.data() + columns_.size() * (size_ + 1);
  own[size_] = ~u64{0};
  column.values = 0;
  for (size_t i = 0; i < size_; ++i) column.values += key_of(own[i]) != key_of(own[i + 1]);
  if (column.values > 1) columns_.push_back(column);
}

StumpRows SortedRows::for_kernel(const u32* members, size_t subsets, size_t min_rows) const {
  const u32* labels = labels_.empty() ? nullptr : labels_.data();
  return {merit_, size_, sums_, terms_.data(), labels, members, subsets, min_rows, is_narrow_};
}

std::vector<StumpColumn> SortedRows::kernel_columns() const {
  std::vector<StumpColumn> result;
  for (size_t j = 0; j < columns_.size(); ++j)
    result.push_back({items(j), columns_[j].is_categorical ? columns_[j].values : 0});
  return result;
}

}  // namespace vectorforge
