#include "core/distributed/shard_table.hpp"

#include "core/distributed/survey.hpp"
#include "core/io/storage.hpp"
#include "fixtures.hpp"

#include <future>

namespace {

// Carries the messages of shards that run on threads.
class Hub {
 public:
  explicit Hub(size_t shards) : sent_(shards) {}

  Words exchange(size_t shard, const Words& own, bool adds) {
    std::unique_lock<std::mutex> lock(mutex_);
    sent_[shard] = own;
    const size_t round = arrivals_++ / sent_.size();
    if (arrivals_ % sent_.size() == 0) {
      reply_.assign(adds ? own.size() : 0, 0);
      for (const Words& words : sent_) {
        if (!adds) reply_.insert(reply_.end(), words.begin(), words.end());
        for (size_t i = 0; adds && i < words.size(); ++i) reply_.at(i) += words[i];
      }
      arrived_.notify_all();
    }
    arrived_.wait(lock, [&] { return arrivals_ / sent_.size() > round; });
    return reply_;
  }

 private:
  std::mutex mutex_;
  std::condition_variable arrived_;
  std::vector<Words> sent_;
  Words reply_;
  size_t arrivals_ = 0;
};

struct Problem {
  std::vector<Numbers> X;
  Numbers y, weights;

  Examples examples() const {
    return {table_of(X), {labels_of(y), labels_of(weights, Role::weight)}};
  }
};

// Finds the copies in three buckets, and updates the extent of the table's only partition.
MergedCopies merge_in_buckets(const BoostingPlan& plan, const Problem& problem, Extent& extent) {
  MergedCopies all;
  if (!plan.merges_copies()) return all;
  const PartitionKeys keys = plan.key_partition(problem.examples(), extent);
  const std::optional<CopyRule> rule = plan.copy_rule(keys.sample);
  if (!rule) return all;
  for (const auto& bucket : deal_keys({keys.rows.data(), keys.rows.size()}, *rule, 3)) {
    const Span<const KeyedRow> rows{bucket.data(), bucket.size()};
    const auto [new_weights, merged] = merge_bucket({rows}, *rule)[0];
    extent.new_weights.insert(extent.new_weights.end(), new_weights.begin(), new_weights.end());
    all.count += merged.count, all.heaviest = std::max(all.heaviest, merged.heaviest);
  }
  if (!plan.copies_matter(all.count)) {
    extent.new_weights.clear();
    return {};
  }
  extent.places -= all.count;
  return all;
}

// The whole table is one partition, and each shard gets one chunk of it.
std::vector<std::string> fit_shards(const Record& parameters, const Problem& problem) {
  const size_t rows = problem.y.size(), shards = divide_up(rows, kChunkRows);
  Examples surveyed = problem.examples();
  const Schema schema = survey_schema(surveyed.table);
  const Representatives found = find_representatives(surveyed, record_of({{"mode", "regression"}}));
  Problem few{{{}}, {}, {}};
  for (const u32 row : found.rows)
    few.y.push_back(problem.y[row]), few.weights.push_back(problem.weights[row]);
  Extent extent{rows, static_cast<size_t>(found.counts[0])};
  const BoostingPlan unmerged(parameters, schema, few.examples(), found.counts, rows, false);
  const BoostingPlan plan(parameters, schema, few.examples(), found.counts, rows, false,
                          merge_in_buckets(unmerged, problem, extent));

  BinFinder finder = plan.find_bins();
  for (Sketches asked; !(asked = finder.questions()).empty(); finder.answer(asked))
    plan.sketch(problem.examples(), extent, asked);
  const RowCoder coder(plan, finder.bins());
  std::vector<Code> codes(rows * coder.code_columns());
  Numbers numbers(rows * coder.number_columns());
  coder.code(problem.examples(), extent, {rows, codes.data(), numbers.data()});

  Hub hub(shards);
  std::vector<std::future<std::string>> fits;
  for (size_t i = 0; i < shards; ++i) {
    fits.push_back(std::async(std::launch::async, [&, i] {
      ShardTable table(coder, i, i * kChunkRows, std::min(rows, (i + 1) * kChunkRows));
      table.add({rows, codes.data(), numbers.data()}, 0);
      const auto exchange = [&](Words& words, bool adds) { words = hub.exchange(i, words, adds); };
      return pack_model(table.fit({}, exchange, {1 + i % 2, {}, {}}));
    }));
  }
  std::vector<std::string> models;
  for (auto& fit : fits) models.push_back(fit.get());
  return models;
}

}  // namespace

TEST_CASE("every shard ends with the bytes of a local fit") {
  for (size_t seed = 0; seed < 40; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const auto pick = [&](std::vector<Parameter::Default> values) {
      return values[random.below(values.size())];
    };
    const size_t rows = kChunkRows * (1 + seed % 3) + 1 + random.below(seed % 2 ? 3 : 4000);
    Problem problem{{random_values(rows, 5, random), random_values(rows, 100000, random),
                     random_values(rows, 400, random)},
                    random_values(rows, 1 + random.below(3), random),
                    random_values(rows, 1 + random.below(3), random)};
    const size_t weighting = random.below(3);
    for (size_t row = 0; row < rows; ++row) {
      if (random.below(9) == 0) problem.X[2][row] = kMissing;
      problem.y[row] += problem.X[0][row] + (problem.X[1][row] > 30000);
      double& weight = problem.weights[row];
      weight = weighting == 0 ? random.fraction() : weighting == 1 || row % 2 ? 1 : weight;
    }
    // In some tables, every third row is a copy of an earlier one, but has a weight of its own.
    for (size_t row = 3; seed % 4 < 2 && row < rows; row += 3) {
      for (Numbers& column : problem.X) column[row] = column[row / 3];
      problem.y[row] = problem.y[row / 3];
    }
    const Record parameters = record_of({{"ntrees", 3},
                                         {"loss", pick({"squared_error", "poisson", "tweedie"})},
                                         {"max_depth", pick({0, 1, 5, kNone})},
                                         {"max_leaf_nodes", pick({kNone, kNone, 12})},
                                         {"min_samples_leaf", pick({1, 20, 300})},
                                         {"l2_regularization", pick({0, 3})},
                                         {"max_samples", pick({kNone, 0.6, 50})},
                                         {"mtry", pick({kNone, 1})},
                                         {"max_bins", pick({3, 255})},
                                         {"early_stopping_rounds", pick({kNone, 1})}});
    const std::string local =
        pack_model(fit("GradientBoosting", parameters, problem.X, problem.examples().labels));
    for (const std::string& model : fit_shards(parameters, problem)) CHECK(bool{model == local});
  }
}
