#include "folds.hpp"

#include "../data/column_encoder.hpp"
#include "../support/radix_sort.hpp"
#include "draw.hpp"
#include "groups.hpp"

#include <numeric>

namespace vectorforge {

namespace {

// Folds that go forward in time hold out this latest share of the rows between them.
constexpr double kLaterShare = 0.5;

// The rows in order of y, with censored times first. Rows that tie keep their order.
std::vector<u32> in_order_of_y(const std::vector<u32>& rows, const Labels& labels, Worker& worker) {
  const Target& target = labels.target();
  std::vector<u32> ranks = target.class_of;
  u32 highest = static_cast<u32>(target.classes.size());
  if (!target.is_classification()) {
    EncoderScratch scratch;
    ranks.resize(labels.rows);
    highest =
        rank_column(number_column(target.values()), labels.rows, ranks.data(), scratch, worker);
  }
  std::vector<u64> items(rows.size()), spare(rows.size());
  for (size_t i = 0; i < rows.size(); ++i) {
    const bool is_event = !labels.events.empty() && labels.events[rows[i]] != 0;
    items[i] = keyed(ranks[rows[i]] + is_event * highest, i);
  }
  const u64* sorted = radix_sort(items.data(), spare.data(), rows.size(), bit_width(highest) + 1);
  std::vector<u32> order(rows.size());
  for (u32& row : order) row = rows[index_of(*sorted++)];
  return order;
}

size_t stratum_of(const Labels& labels, size_t row) {
  const Target& target = labels.target();
  if (target.is_survival) return static_cast<size_t>(labels.events[row]);
  return target.is_classification() ? target.class_of[row] : 0;
}

// For each of the rows, whether it is among that share of its class or its kind of ending.
std::vector<u8> draw_strata(const Labels& labels, const std::vector<u32>& rows, double share,
                            Random random) {
  std::vector<std::vector<u32>> strata(std::max<size_t>(2, labels.target().classes.size()));
  for (u32 i = 0; i < rows.size(); ++i) strata[stratum_of(labels, rows[i])].push_back(i);
  Words own;
  for (const std::vector<u32>& stratum : strata) own.push_back(stratum.size());
  const Words totals = labels.shard->all_sum(own), earlier = labels.shard->prefix_sum(own);

  std::vector<u8> is_drawn(rows.size());
  for (size_t k = 0; k < strata.size(); ++k) {
    if (totals[k] == 0) continue;
    const auto wanted = static_cast<u64>(std::round(static_cast<double>(totals[k]) * share));
    draw_indices(totals[k], std::min(wanted, totals[k] - 1), random.derive(Purpose::folds, k),
                 earlier[k], own[k], [&](size_t i, bool drawn) { is_drawn[strata[k][i]] = drawn; });
  }
  return is_drawn;
}

std::vector<u32> shuffled_indices(size_t count, Random random) {
  std::vector<u32> indices(count);
  std::iota(indices.begin(), indices.end(), 0u);
  random.shuffle(Span<u32>{indices.data(), count});
  return indices;
}

// The same for whole groups. A group is passed over if it would overshoot the share by more than it
// now falls short, and if all would, the smallest is drawn.
std::vector<u8> draw_groups(const Labels& labels, const std::vector<u32>& rows, double share,
                            Random random) {
  const Groups groups(labels.groups, rows, *labels.shard);
  const Words& sizes = groups.sizes;
  const std::vector<u32> order = shuffled_indices(sizes.size(), random.derive(Purpose::folds));
  double wanted = share * std::accumulate(sizes.begin(), sizes.end(), 0.0);
  std::vector<u8> is_chosen(sizes.size()), is_drawn;
  size_t chosen = 0;
  for (const u32 group : order) {
    const double size = static_cast<double>(sizes[group]);
    if (size < 2 * wanted && chosen + 1 < sizes.size())
      is_chosen[group] = 1, wanted -= size, ++chosen;
  }
  const auto is_smaller = [&](u32 a, u32 b) { return sizes[a] < sizes[b]; };
  if (chosen == 0) is_chosen[*std::min_element(order.begin(), order.end(), is_smaller)] = 1;
  for (const u32 group : groups.of) is_drawn.push_back(is_chosen[group]);
  return is_drawn;
}

void drop_new_classes(const Target& target, Fold& fold) {
  std::vector<u8> is_known(target.classes.size());
  for (const u32 row : fold.training) is_known[target.class_of[row]] = 1;
  std::vector<u32>& rows = fold.held_out;
  const auto is_new = [&](u32 row) { return !is_known[target.class_of[row]]; };
  rows.erase(std::remove_if(rows.begin(), rows.end(), is_new), rows.end());
}

[[noreturn]] void reject_groups_and_times() {
  throw TooFewRows(
      "with both groups and time, a fit holds out the later rows of some groups and learns from "
      "the earlier rows of others, but there are too few groups or times for that");
}

}  // namespace

Weights weights_of(const std::vector<u32>& kept, const Weights& weights, size_t rows) {
  Weights result{Numbers(rows), weights.whole, weights.exponent};
  for (const u32 row : kept) result.values[row] = weights[row];
  return result;
}

Folds::Folds(const Labels& labels, const Weights& weights, size_t count, size_t used,
             Dealing dealing, Random random, Worker& worker)
    : labels_(labels), rows_(weighted_rows(weights, labels.rows)), hand_of_(labels.rows) {
  random = random.derive(Purpose::folds);
  if (labels.groups.empty() && !labels.times.empty()) {
    go_forward(used < count ? static_cast<double>(used) / static_cast<double>(count) : kLaterShare,
               used, worker);
    skip_new_classes();
    return;
  }
  const size_t hands = labels.groups.empty() ? deal_rows(count, dealing, random, worker)
                                             : deal_groups(count, random);
  for (u32 hand = 0; hands > 1 && hand < hands; ++hand) turns_.push_back({hand});
  if (!labels.times.empty()) {
    const double limit = time_limit(labels, rows_, 1 - kLaterShare, worker);
    std::vector<Turn> usable;
    for (size_t k = 0; k < turns_.size(); ++k) {
      turns_[k].after = limit;
      const Fold fold = (*this)[k];
      if (!fold.training.empty() && !fold.held_out.empty()) usable.push_back(turns_[k]);
    }
    if (usable.empty()) reject_groups_and_times();
    turns_ = std::move(usable);
    skip_new_classes();
  }
  turns_.resize(std::min(used, turns_.size()));
}

// Only the first of a row's copies is dealt, and the others follow it. So they get the folds that
// the distinct rows with weights would.
size_t Folds::deal_rows(size_t count, Dealing dealing, Random random, Worker& worker) {
  const std::vector<u32>& copy_of = labels_.copy_of;
  std::vector<u32> order;
  std::copy_if(rows_.begin(), rows_.end(), std::back_inserter(order),
               [&](u32 row) { return copy_of.empty() || copy_of[row] == row; });
  count = std::min(count, order.size());
  random.shuffle(Span<u32>{order.data(), order.size()});
  if (dealing == Dealing::stratified) order = in_order_of_y(order, labels_, worker);
  for (size_t i = 0, first = 0; i < order.size(); ++i) {
    // Each run of stratified rows starts at a random fold, so that none always gets the lowest y.
    if (i % count == 0) first = random.below(count);
    hand_of_[order[i]] =
        static_cast<u32>(dealing == Dealing::stratified ? (first + i) % count
                                                        : ((i + 1) * count - 1) / order.size());
  }
  for (size_t row = 0; row < copy_of.size(); ++row) hand_of_[row] = hand_of_[copy_of[row]];
  if (dealing == Dealing::random && order.size() == rows_.size()) rows_ = std::move(order);
  return count;
}

// Each group goes to the fold with the fewest rows so far. Large groups go first, so that the folds
// end up alike in size, and groups of about one size go in order of their mean y.
size_t Folds::deal_groups(size_t count, Random random) {
  const Groups groups(labels_.groups, rows_);
  const Words& sizes = groups.sizes;
  Numbers means(sizes.size());
  for (size_t i = 0; i < rows_.size(); ++i)
    means[groups.of[i]] += labels_.target().at(rows_[i]) / static_cast<double>(sizes[groups.of[i]]);
  std::vector<u32> order = shuffled_indices(sizes.size(), random), hands(sizes.size());
  const auto key = [&](u32 group) { return std::pair(-bit_width(sizes[group]), means[group]); };
  std::stable_sort(order.begin(), order.end(), [&](u32 a, u32 b) { return key(a) < key(b); });

  Words filled(std::min(count, sizes.size()));
  for (const u32 group : order) {
    size_t hand = random.below(filled.size());
    for (size_t other = 0; other < filled.size(); ++other)
      hand = filled[other] < filled[hand] ? other : hand;
    filled[hand] += sizes[group], hands[group] = static_cast<u32>(hand);
  }
  for (size_t i = 0; i < rows_.size(); ++i) hand_of_[rows_[i]] = hands[groups.of[i]];
  return filled.size();
}

// Divides the latest `share` of the rows into up to `used` spans of time.
void Folds::go_forward(double share, size_t used, Worker& worker) {
  for (size_t k = 0; k < used; ++k) {
    const double later = share * static_cast<double>(used - k) / static_cast<double>(used);
    const double limit = time_limit(labels_, rows_, 1 - later, worker);
    if (k > 0 && limit == turns_.back().after) continue;
    if (k > 0) turns_.back().until = limit;
    turns_.push_back({kAnyHand, limit});
  }
}

// No model can predict a class that first appears among the later rows, and its enormous loss would
// drown that of the others. So such rows are not held out, unless there are no others.
void Folds::skip_new_classes() {
  skips_new_classes_ = labels_.target().is_classification();
  if (!skips_new_classes_) return;
  std::vector<Turn> usable;
  for (size_t k = 0; k < size(); ++k) {
    if (!(*this)[k].held_out.empty()) usable.push_back(turns_[k]);
  }
  skips_new_classes_ = !usable.empty();
  if (skips_new_classes_) turns_ = std::move(usable);
}

Fold Folds::operator[](size_t k) const {
  const auto [hand, after, until] = turns_[k];
  const Numbers& times = labels_.times;
  Fold fold;
  for (const u32 row : rows_) {
    if (hand_of_[row] != hand && (times.empty() || times[row] <= after))
      fold.training.push_back(row);
    if ((hand == kAnyHand || hand_of_[row] == hand) &&
        (times.empty() || (times[row] > after && times[row] <= until)))
      fold.held_out.push_back(row);
  }
  if (skips_new_classes_) drop_new_classes(labels_.target(), fold);
  if (!std::is_sorted(fold.training.begin(), fold.training.end()))
    std::sort(fold.training.begin(), fold.training.end());
  return fold;
}

std::vector<Fold> Folds::all() const {
  std::vector<Fold> folds;
  while (folds.size() < size()) folds.push_back((*this)[folds.size()]);
  return folds;
}

Fold hold_out(const Labels& labels, const Weights& weights, double share, Random random,
              Worker& worker) {
  const std::vector<u32> rows = weighted_rows(weights, labels.rows);
  const bool has_groups = !labels.groups.empty(), has_times = !labels.times.empty();
  // A row must then be both in a drawn group and late.
  if (has_groups && has_times) share = std::sqrt(share);
  std::vector<u8> is_drawn;
  if (has_groups || !has_times)
    is_drawn = (has_groups ? draw_groups : draw_strata)(labels, rows, share, random);
  const double limit = has_times ? time_limit(labels, rows, 1 - share, worker) : 0;

  Fold fold;
  for (size_t i = 0; i < rows.size(); ++i) {
    const bool is_late = has_times && labels.times[rows[i]] > limit;
    const bool is_chosen = is_drawn.empty() ? is_late : is_drawn[i];
    if (!is_chosen && !is_late) fold.training.push_back(rows[i]);
    if (is_chosen && is_late == has_times) fold.held_out.push_back(rows[i]);
  }
  const Words sizes = labels.shard->all_sum(Words{fold.training.size(), fold.held_out.size()});
  if (sizes[0] && sizes[1]) return fold;
  if (has_groups) reject_groups_and_times();
  throw TooFewRows("there are too few rows to hold out validation_fraction of them");
}

}  // namespace vectorforge
