#include "boosting_plan.hpp"

#include "../automatic/automatic.hpp"
#include "../deriving/limits.hpp"
#include "../io/storage.hpp"
#include "../learners/fit_on_features.hpp"
#include "../model/abridging.hpp"
#include "../objectives/registry.hpp"
#include "../support/text.hpp"
#include "shard_splitter.hpp"

namespace vectorforge {

namespace {

const Learner& boosting_learner() { return *find_learner("GradientBoosting"); }

[[noreturn]] void refuse(const std::string& what, const std::string& remedy) {
  throw InputError(what + " needs all rows in one place, so it cannot be fitted on a cluster; " +
                   remedy);
}

}  // namespace

void check_cluster_boosting(const Record& given) {
  Parameters parameters(boosting_learner().parameters, given);
  if (parameters.has("quantile")) refuse("quantile", "fit it locally");
  if (parameters.has("loss")) {
    const std::string loss = parameters.word("loss");
    const auto objective = make_objective(loss, parameters, Target(Numbers{1, 2}));
    if (objective->refits_leaves() || objective->couples_rows() || loss == kFunction)
      refuse("loss=" + quoted(loss), "fit it locally");
  }
  if (parameters.flag("intervals")) refuse("intervals", "turn it off");
  if (parameters.integer("max_bins") == kUnlimited) refuse("max_bins=None", "give a number");
  for (const char* metric : {"auc", "average_precision", "ndcg", kFunction}) {
    if (parameters.is_word("metric", metric))
      refuse("metric=" + quoted(metric), "stop on the loss, or on \"accuracy\"");
  }
}

// Calls use(fit, request) on the representatives, which checks the parameters as a local fit does.
template <class Use>
void BoostingPlan::with_fit(Use use) const {
  Parameters parameters = parameters_;
  const Table table{labels_.rows, {}, {}};
  const Outcome outcome = Outcome::of(labels_);
  const Runtime runtime;
  FitContext fit{table, schema_, labels_, labels_, outcome, parameters, runtime, {}, {}};
  use(fit, read_boosting_request(fit, population()));
}

BoostingPlan::BoostingPlan(const Record& parameters, Schema schema, Examples representatives,
                           const Numbers& counts, size_t rows, bool has_validation,
                           MergedCopies merged)
    : TablePlan(boosting_learner(), parameters, std::move(schema), std::move(representatives),
                counts, has_validation, merged),
      rows_(rows) {
  check_training_shape(rows, schema_.features.size());
  read_request();
}

BoostingPlan::BoostingPlan(const BoostingPlan& plan, const Record& features)
    : TablePlan(plan, features), rows_(plan.rows_) {
  read_request();
}

void BoostingPlan::read_request() {
  with_fit([&](FitContext&, const BoostingRequest& request) {
    max_bins_ = request.max_bins, outputs_ = request.objective->outputs();
    has_log_offsets_ = request.objective->link() != Link::identity;
    relies_on_validation_ = has_validation_ && vectorforge::relies_on_validation(parameters_);
    cross_validates_ = cross_validates(request);
    const bool stops_early = request.open.rounds || request.stopping.patience != kUnlimited;
    holds_rows_out_ = stops_early && !has_validation_;

    const TreeOptions& tree = request.recipe.options.tree;
    const size_t depth = std::min<size_t>(
        request.open.depth && tree.max_leaf_nodes == kUnlimited ? 8 : tree.max_depth, 40);
    const size_t leaves = std::min(
        {size_t{1} << depth, tree.max_leaf_nodes, population() / tree.min_samples_leaf + 1});
    const size_t batches = depth * nodes_in_message(histogram_bytes(schema_));
    histograms_ =
        tree.max_leaf_nodes != kUnlimited ? leaves : std::min(leaves / 2 + 1, batches + 1);
  });
}

void BoostingPlan::check_validation(Examples validation) const {
  with_fit([&](FitContext& fit, const BoostingRequest& request) {
    ValidationSet(validation, fit, *request.objective);
  });
}

Overlap BoostingPlan::overlap_with(Examples validation) const {
  const Runtime one_thread;
  ThreadPool pool(one_thread, 0);
  return {std::move(validation), columns_, labels_, pool};
}

Overlap::Evidence BoostingPlan::search(const Overlap& overlap, Examples partition,
                                       const Extent& extent) const {
  const Runtime one_thread;
  ThreadPool pool(one_thread, 0);
  const Labels labels = read(partition, extent);
  return overlap.search(partition.table, labels, pool);
}

Model BoostingPlan::make_model(FitContext& fit, Ensemble ensemble, const Host& host) const {
  return loadable(abridged(Model(boosting_learner().name, fit.parameters.stored(), columns_,
                                 fit.target().classes, std::move(ensemble), std::move(fit.results)),
                           host));
}

Model BoostingPlan::fit_gathered(std::vector<RowBundle> bundles, std::optional<Examples> validation,
                                 const Runtime& runtime, const Host& host) const {
  GatheredRows rows(std::move(bundles), columns_, labels_);
  Labels labels = make_labels(rows);
  // A row of no weight matters only by moving later rows, since sums are made in chunks of rows. So
  // a weightless copy of the first row stands in for each one that was not gathered.
  if (rows.table.rows < rows_) {
    std::vector<u32> sources(rows_);
    Numbers weights(rows_);
    for (u32 i = 0; i < rows.table.rows; ++i) {
      const auto position = static_cast<size_t>(rows.positions[i]);
      sources.at(position) = i, weights[position] = labels.weights.at(i);
    }
    rows.table = pick_rows(rows.table, sources), labels = labels.of_rows(sources);
    labels.weights = std::move(weights), labels.merged_copies = labels_.merged_copies;
  }
  Parameters parameters = parameters_;
  const Outcome outcome = Outcome::of(labels);
  FitContext fit{rows.table, columns_, labels, labels, outcome, parameters, runtime, {}, {}};
  fit.extras.validation = std::move(validation);
  return make_model(fit, fit_on_features(boosting_learner(), fit), host);
}

size_t BoostingPlan::gathered_bytes(size_t text_bytes, size_t threads) const {
  // Each fold has its own table of the searched features, and a larger table has fewer folds.
  const size_t folds = derives() ? std::clamp<size_t>(200'000 / population(), 1, 8) : 0;
  const size_t width = columns_.features.size(), derived = most_derived();
  size_t binned = 2 * derived;
  for (const Feature& column : columns_.features) binned += has_many_levels(column) ? 6 : 2;
  const size_t values = 8 * (width + 2 * derived + folds * kMostSearched);
  // Several boosters run at once.
  const size_t per_row = values + (2 + folds) * binned + 8 * threads * booster_bytes_per_row();
  const size_t histogram = histogram_bytes(schema_) * (width + derived) / width;
  return study_bytes(text_bytes, threads) + rows_ * per_row + fallback_bytes(rows_) +
         threads * histograms_ * histogram;
}

// Fallbacks are fitted one at a time after the model, so they reuse most of its memory. This is
// what they need besides.
size_t BoostingPlan::fallback_bytes(size_t rows) const {
  size_t levels = 0;
  for (const Feature& feature : schema_.features) {
    if (has_many_levels(feature)) levels = std::max(levels, feature.levels.size());
  }
  if (levels == 0 || !labels_.groups.empty()) return 0;
  // A fallback copies the labels, and adds those of its column as groups.
  size_t per_row = 8 + 8;
  for (const Numbers* copied : {&labels_.weights, &labels_.offsets, &labels_.times})
    per_row += copied->empty() ? 0 : 8;
  if (!holds_rows_out_) return rows * per_row;
  // To hold groups out, a shard numbers its own, and then those that all shards have sent it.
  const size_t shards = divide_up(rows_, std::max(rows, kChunkRows));
  return rows * (per_row + 32) + 64 * std::min(rows_, levels * shards);
}

size_t BoostingPlan::booster_bytes_per_row() const {
  // A row has its y, its gradients in both forms, its leaf and its place in five lists of rows.
  size_t per_row = 8 + 24 + 6 * 4;
  per_row += 16 * outputs_;  // scores and predictions
  if (!labels_.weights.empty()) per_row += 24;
  if (holds_rows_out_) per_row += 16;
  if (!labels_.offsets.empty()) per_row += 32;
  if (!labels_.groups.empty()) per_row += 32;
  if (!labels_.times.empty()) per_row += 32;
  return per_row;
}

size_t BoostingPlan::shard_bytes(size_t rows, size_t threads) const {
  size_t per_row = booster_bytes_per_row();
  // The new weights stay on the workers, in case the shards must be loaded again.
  if (labels_.merged_copies) per_row += sizeof(NewWeight);
  size_t fixed = fallback_bytes(rows);
  for (size_t j = 0; j < schema_.features.size(); ++j) {
    // Bins are kept by column and by row. Many categories are kept as floats and as ranks.
    per_row += has_many_levels(schema_.features[j]) ? 12 : 2;
  }
  // A message is copied a few times on its way.
  const size_t histogram = histogram_bytes(schema_);
  fixed +=
      (histograms_ + threads + 6 * std::min(histograms_, nodes_in_message(histogram))) * histogram;
  return fixed + rows * per_row;
}

BinFinder BoostingPlan::find_bins() const {
  std::vector<u32> numeric;
  for (u32 j = 0; j < schema_.features.size(); ++j) {
    if (is_numeric(j)) numeric.push_back(j);
  }
  return {numeric, max_bins_};
}

Labels BoostingPlan::read(Examples& partition, const Extent& extent) const {
  Labels labels = read_with_features(partition, extent);
  check_offsets(labels.offsets, has_log_offsets_);
  return labels;
}

void BoostingPlan::sketch(Examples partition, const Extent& extent, Sketches& questions) const {
  const Labels labels = read(partition, extent);
  const std::vector<u32> training = weighted_rows({labels.weights}, labels.rows);
  const Runtime one_thread;
  ThreadPool pool(one_thread, 0);
  Sketcher sketcher;
  Numbers values(labels.rows);
  for (size_t first = 0, last = 0; first < questions.size(); first = last) {
    const size_t feature = questions[first].feature;
    while (last < questions.size() && questions[last].feature == feature) ++last;
    partition.table.columns[feature].read(0, labels.rows, values.data());
    for (size_t i = 0; i < training.size(); ++i) values[i] = values[training[i]];
    sketcher.fill({&questions[first], last - first}, {values.data(), training.size()},
                  pool.caller());
  }
}

}  // namespace vectorforge
