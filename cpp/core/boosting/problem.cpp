#include "problem.hpp"

namespace vectorforge {

BoostingProblem::BoostingProblem(const Table& table, const Schema& schema, const Labels& labels,
                                 MakeObjective make, size_t max_bins, Random random,
                                 ThreadPool& pool, const ShardBins* binned)
    : target(labels.target()),
      weights(Weights::from(labels.weights)),
      rows(weighted_rows(weights, table.rows)),
      seed(random),
      objective(make()),
      start(scored_rows(labels)),
      initial_scores(objective->initial_scores(start, weights, pool.caller())),
      data(table, schema, labels, weights, max_bins, binned, pool),
      make_(std::move(make)) {
  set_scores(*objective, start, initial_scores);
  refresh(*objective, start, weights, pool.caller());
}

std::unique_ptr<Objective> BoostingProblem::new_objective() {
  const std::lock_guard<std::mutex> lock(mutex_);
  return make_();
}

FoldBooster::FoldBooster(BoostingProblem& problem, const Fold& fold, Random random, Worker& worker)
    : fold_(fold),
      is_sparse_(problem.data.set.table.sparse),
      weights_(problem.weights),
      random_(random),
      objective_(problem.new_objective()),
      rows_(problem.start),
      booster_(problem.data, *objective_, rows_, weights_, /*is_alone=*/false, worker) {
  if (!objective_->couples_rows()) return;
  training_weights_ = Weights{Numbers(rows_.count), weights_.whole, weights_.exponent};
  for (const u32 row : fold.training) training_weights_->values[row] = weights_[row];
}

std::vector<FlatTree> FoldBooster::grow_round(const BoosterOptions& options, double row_share,
                                              Worker& worker) {
  const Random stream = random_.derive(Purpose::tree, rounds_++);
  draw_rows(row_share, stream.derive(Purpose::sampling));
  refresh(*objective_, rows_, training_weights_ ? *training_weights_ : weights_, worker);
  booster_.configure(options);
  return booster_.grow_round(drawn_, stream, worker);
}

// One random number serves four rows.
void FoldBooster::draw_rows(double share, Random random) {
  const std::vector<u32>& training = fold_.training;
  std::vector<u32>&drawn = drawn_.drawn, &others = drawn_.others;
  drawn.resize(training.size()), others.resize(training.size());
  const u64 limit = static_cast<u64>(std::ceil(share * 0x1p16));
  size_t count = 0;
  for (u64 i = 0, bits = 0; i < training.size(); ++i, bits >>= 16) {
    if (i % 4 == 0) bits = random.next();
    drawn[count] = others[i - count] = training[i];
    count += (bits & 0xffff) < limit;
  }
  drawn.resize(count), others.resize(training.size() - count);
  if (drawn.empty()) std::swap(drawn, others);
  const auto middle = others.insert(others.end(), fold_.held_out.begin(), fold_.held_out.end());
  if (is_sparse_) std::inplace_merge(others.begin(), middle, others.end());
}

}  // namespace vectorforge
