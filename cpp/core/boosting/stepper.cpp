#include "stepper.hpp"

#include "../resampling/draw.hpp"

namespace vectorforge {

Stepper::Stepper(BoostingData& data, const Fold& fold, Numbers initial_scores, Random random,
                 bool is_alone, Worker& worker)
    : data_(data),
      fold_(fold),
      population_(data.set.labels.shard->total(fold.training.size())),
      earlier_rows_(data.set.labels.shard->prefix_sum({fold.training.size()})[0]),
      random_(random),
      objective_(data.new_objective()),
      weights_(population_ == data.weighted_rows
                   ? data.weights
                   : weights_of(fold.training, data.weights, data.set.table.rows)),
      initial_scores_(std::move(initial_scores)),
      rows_(scored_rows(data.set.labels)) {
  if (initial_scores_.empty())
    initial_scores_ = objective_->initial_scores(rows_, weights_, worker);
  set_scores(*objective_, rows_, initial_scores_);
  refresh(*objective_, rows_, weights_, worker);
  booster_.emplace(data, *objective_, rows_, weights_, is_alone, worker);
}

std::vector<FlatTree> Stepper::grow(const BoosterOptions& options, double row_share,
                                    Worker& worker) {
  booster_->configure(options);
  std::vector<FlatTree> trees = booster_->grow_round(
      next_draw(row_share, worker), random_.derive(Purpose::tree, rounds_), worker);
  finish_round(worker);
  return trees;
}

void Stepper::replay(const std::vector<FlatTree>& trees, Worker& worker) {
  add_round(trees, data_.set.table, *objective_, rows_, worker);
  finish_round(worker);
}

void Stepper::resume(const Numbers& scores, size_t rounds, Worker& worker) {
  rows_.scores = scores, rounds_ = rounds;
  refresh(*objective_, rows_, weights_, worker);
}

void Stepper::finish_round(Worker& worker) {
  refresh(*objective_, rows_, weights_, worker);
  ++rounds_;
}

RoundRows Stepper::next_draw(double row_share, Worker& worker) {
  constexpr size_t kRowsAtOnce = 32768;
  const size_t count = share_of(population_, row_share);

  const std::vector<u32>& training = fold_.training;
  if (count == population_) return {{training.data(), training.size()}, count - training.size()};
  const Random random = random_.derive(Purpose::sampling, rounds_);
  std::vector<size_t> kept(divide_up(training.size(), kRowsAtOnce));
  // Each part writes its rows where it starts, and they are then moved together.
  u32* spread = drawn_.reserve(training.size());
  worker.pool.for_each(worker, kept.size(), [&](Worker&, size_t part) {
    const size_t first = part * kRowsAtOnce;
    u32* next = spread + first;
    draw_indices(population_, count, random, earlier_rows_ + first,
                 std::min(kRowsAtOnce, training.size() - first),
                 [&next, from = &training[first]](size_t i, bool is_drawn) {
                   *next = from[i], next += is_drawn;
                 });
    kept[part] = static_cast<size_t>(next - spread) - first;
  });
  size_t total = 0;
  for (size_t part = 0; part < kept.size(); total += kept[part++])
    std::memmove(spread + total, spread + part * kRowsAtOnce, kept[part] * sizeof(u32));
  return {{spread, total}, count - total};
}

}  // namespace vectorforge
