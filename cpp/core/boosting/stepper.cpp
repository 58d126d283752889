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
  std::vector<FlatTree> trees =
      booster_->grow_round(next_draw(row_share), random_.derive(Purpose::tree, rounds_), worker);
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

const RoundRows& Stepper::next_draw(double row_share) {
  const size_t count = share_of(population_, row_share);
  auto& [drawn, others, drawn_elsewhere] = draw_;
  const bool has_all = drawn.size() + drawn_elsewhere == population_;
  if (count == population_ && has_all) return draw_;

  const std::vector<u32>& training = fold_.training;
  drawn.resize(training.size()), others.resize(count == population_ ? 1 : training.size());
  size_t kept = 0;
  draw_indices(population_, count, random_.derive(Purpose::sampling, rounds_), earlier_rows_,
               training.size(),
               [&kept, from = training.data(), in = drawn.data(), out = others.data()](
                   size_t i, bool is_drawn) {
                 in[kept] = out[i - kept] = from[i];
                 kept += is_drawn;
               });
  drawn.resize(kept), others.resize(training.size() - kept);
  drawn_elsewhere = count - kept;
  // A sparse table is read in order of row.
  const auto middle = others.insert(others.end(), fold_.held_out.begin(), fold_.held_out.end());
  if (data_.set.table.sparse) std::inplace_merge(others.begin(), middle, others.end());
  return draw_;
}

}  // namespace vectorforge
