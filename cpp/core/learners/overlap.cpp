#include "overlap.hpp"

#include "../boosting/validation.hpp"
#include "each_target.hpp"

#include <unordered_map>

namespace vectorforge {

namespace {

// Rows are compared by their cells and their first target.
Labels read_first_target(Examples& validation, const Schema& schema, const Labels& training) {
  if (training.targets.size() > 1) validation = validation_for(validation, training, 0);
  return read_validation_labels(validation, schema, training);
}

// A copy that was merged into its first row still counts.
std::vector<u32> counted_rows(const Labels& labels) {
  std::vector<u32> rows;
  for (u32 row = 0; row < labels.rows; ++row) {
    const bool is_copy = !labels.copy_of.empty() && labels.copy_of[row] != row;
    if (is_copy || labels.weights.empty() || labels.weights[row] > 0) rows.push_back(row);
  }
  return rows;
}

struct Tally {
  size_t rows = 0, copies = 0;
  double weight = 0, weight_left = 0;

  void add(double row_weight, bool is_copy) {
    ++rows, copies += is_copy;
    weight += row_weight, weight_left += is_copy ? 0 : row_weight;
  }
  double share_left() const { return weight_left / weight; }
};

}  // namespace

bool relies_on_validation(Parameters parameters) {
  return parameters.is_word("ntrees", "auto") || parameters.has("early_stopping_rounds") ||
         parameters.flag("intervals");
}

Overlap::Overlap(Examples validation, const Schema& schema, const Labels& training,
                 ThreadPool& pool)
    : schema_(schema),
      labels_(read_first_target(validation, schema, training)),
      rows_(counted_rows(labels_)),
      keys_(row_keys(validation.table, labels_, rows_, pool)) {}

Overlap::Evidence Overlap::search(const Table& table, const Labels& labels,
                                  ThreadPool& pool) const {
  std::optional<Labels> first;
  if (labels.targets.size() > 1) first = labels.with_target(labels.target());
  // These hold what no training row has matched yet: whole rows, and cells beside another y.
  std::unordered_map<u64, bool> is_row_new(keys_.size());
  std::unordered_map<u64, bool> are_cells_new(keys_.size());
  for (const RowKey& key : keys_) is_row_new[key.x + key.y] = are_cells_new[key.x] = true;

  Evidence all, evidence;
  for (const RowKey& key : row_keys(table, first ? *first : labels, counted_rows(labels), pool)) {
    all.push_back({key, 1});
    const auto cells = are_cells_new.find(key.x);
    if (cells == are_cells_new.end()) continue;
    const auto row = is_row_new.find(key.x + key.y);
    // A count of 0 leaves the sample as it is.
    if (std::exchange(row == is_row_new.end() ? cells->second : row->second, false))
      evidence.push_back({key, 0});
  }
  const RepeatSample sample(std::move(all));
  evidence.insert(evidence.end(), sample.entries().begin(), sample.entries().end());
  return evidence;
}

// The rule is that of the training and the validation rows as one table.
std::vector<u8> Overlap::find_copied(Evidence evidence, size_t training_rows) const {
  const size_t known = evidence.size();
  for (const RowKey& key : keys_) evidence.push_back({key, 1});
  std::vector<RowKey> keys;
  for (const RepeatSample::Entry& entry : evidence) keys.push_back(entry.key);
  const CopyRule rule =
      RepeatSample(std::move(evidence)).rule(schema_, training_rows + keys_.size());
  std::vector<u32> firsts = first_identical(keys);
  keep_copies(keys, rule, firsts);
  std::vector<u8> is_copy(labels_.rows);
  for (size_t i = 0; i < rows_.size(); ++i) is_copy[rows_[i]] = firsts[known + i] < known;
  return is_copy;
}

Numbers Overlap::weights(Evidence evidence, size_t training_rows) const {
  const std::vector<u8> is_copy = find_copied(std::move(evidence), training_rows);
  const Target& target = labels_.target();
  Numbers weights = labels_.weights;
  weights.resize(labels_.rows, 1);
  Tally all;
  std::vector<Tally> classes(std::max<size_t>(1, target.classes.size()));
  const auto class_of = [&](u32 row) -> Tally& {
    return classes[target.is_classification() ? target.class_of[row] : 0];
  };
  for (const u32 row : rows_)
    all.add(weights[row], is_copy[row]), class_of(row).add(weights[row], is_copy[row]);
  if (!copies_matter(all.copies, all.rows, schema_)) return {};

  const auto refuse_if_spent = [&](const Tally& tally, const char* rows) {
    if (10 * tally.copies <= 9 * tally.rows) return;
    throw InputError("in the validation set, " + std::to_string(tally.copies) + " of the " +
                     std::to_string(tally.rows) + rows +
                     " are copies of training rows, which cannot show how the model does on new "
                     "ones; split the table before any rows are repeated, or leave validation out");
  };
  refuse_if_spent(all, " rows");
  for (const Tally& tally : classes) {
    if (tally.copies > std::max<size_t>(2, all.rows / 100))
      refuse_if_spent(tally, " rows of one class");
  }
  // Oversampling copies one class more than the others, so each keeps its share of the weight.
  for (const u32 row : rows_)
    weights[row] *= is_copy[row] ? 0 : all.share_left() / class_of(row).share_left();
  return weights;
}

void leave_out_overlap(Examples& validation, const Table& table, const Schema& schema,
                       const Labels& labels, const Runtime& runtime) {
  ThreadPool pool(runtime, table.stored_cells() / 4);
  const Overlap overlap(validation, schema, labels, pool);
  const auto weights = std::make_shared<const Numbers>(
      overlap.weights(overlap.search(table, labels, pool), counted_rows(labels).size()));
  if (weights->empty()) return;
  std::vector<LabelColumn>& columns = validation.labels;
  const auto is_weight = [](const LabelColumn& given) { return given.role == Role::weight; };
  columns.erase(std::remove_if(columns.begin(), columns.end(), is_weight), columns.end());
  columns.push_back({Role::weight, number_column(weights->data()), weights->size()});
  columns.back().column.owner = weights;
}

}  // namespace vectorforge
