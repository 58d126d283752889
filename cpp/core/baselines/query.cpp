#include "array_model.hpp"

#include "../data/labels.hpp"
#include "../io/storage.hpp"
#include "../support/arithmetic.hpp"
#include "../support/text.hpp"
#include "encoding.hpp"
#include "kmeans.hpp"
#include "neighbours.hpp"

namespace vectorforge {

namespace {

double mean_target(const std::vector<Neighbour>& neighbours, const Numbers& targets) {
  double largest = 0;
  for (const Neighbour& one : neighbours) largest = std::max(largest, std::abs(targets[one.row]));
  WideMean mean(largest);
  for (const Neighbour& one : neighbours) mean.add(targets[one.row], 1);
  return mean.result();
}

}  // namespace

ArrayQuery::ArrayQuery(Record model, Table table, bool probabilities)
    : model_(std::move(model)),
      type_(array_type(model_)),
      schema_(read_schema(model_)),
      table_(std::move(table)),
      probabilities_(probabilities) {
  schema_.bind(table_);
  schema_.warn_of_unseen_labels(table_, [](size_t) { return true; });
  if (probabilities && width() == 0) {
    throw InputError("predict_proba needs a classifier, but this model was fitted for regression");
  }
}

size_t ArrayQuery::width() const {
  switch (type_) {
    case ArrayType::one_hot_encoder:
      return stored_numbers(model_, "categories.value").size();
    case ArrayType::knn:
      return probabilities_ ? ArrayReader(model_, "classes.label").remaining() : 1;
    case ArrayType::kmeans:
      return 1;
    default:
      return table_.columns.size();
  }
}

void ArrayQuery::run(const Runtime& runtime, Matrix out) const {
  if (type_ == ArrayType::label_encoder || type_ == ArrayType::one_hot_encoder) {
    return encode(table_, model_, type_ == ArrayType::one_hot_encoder, out);
  }
  const NumericTable table(table_, schema_, ArrayReader(model_, "type").text(),
                           type_ <= ArrayType::knn);
  const auto row_of = [&](const char* name) { return stored_numbers(model_, name, table.width()); };
  if (type_ == ArrayType::knn) {
    ask_neighbours(table.copy(runtime), runtime, out);
  } else if (type_ == ArrayType::kmeans) {
    const Numbers labels = assign_clusters(table, stored_numbers(model_, "centers"), runtime);
    std::copy(labels.begin(), labels.end(), out.data);
  } else if (type_ == ArrayType::min_max_scaler) {
    Numbers lowest = row_of("minv"), ranges = row_of("maxv");
    for (size_t j = 0; j < ranges.size(); ++j) {
      ranges[j] = ranges[j] > lowest[j] ? ranges[j] - lowest[j] : kInfinity;
    }
    table.standardize(lowest, ranges, runtime, out);
  } else {
    const Numbers scales = model_.find("sd") ? row_of("sd") : Numbers(table.width(), 1);
    table.standardize(row_of("mean"), scales, runtime, out);
  }
}

void ArrayQuery::ask_neighbours(const Numbers& queries, const Runtime& runtime, Matrix out) const {
  const size_t columns = table_.columns.size();
  const Numbers& targets = stored_numbers(model_, "targets");
  const size_t k = ArrayReader(model_, "parameters.k").index(targets.size() + 1);
  const bool classifies = ArrayReader(model_, "classes.label").remaining() > 0;
  if (probabilities_) std::fill_n(out.data, rows() * width(), 0.0);
  const auto answer = [&](size_t row, const std::vector<Neighbour>& found) {
    if (std::isinf(found.front().distance)) {
      throw InputError("row " + std::to_string(row + 1) +
                       " of X (counting from 1) has no neighbours: its values are all missing, "
                       "or too far from those that the model was fitted on");
    }
    if (!probabilities_) {
      out(row, 0) = classifies ? vote(found, k, targets) : mean_target(found, targets);
      return;
    }
    const auto share = [&](const Neighbour& one) -> double& {
      return out(row, static_cast<size_t>(targets[one.row]));
    };
    // Counts are negative until they are turned into shares, so that each is divided once.
    for (const Neighbour& one : found) --share(one);
    for (const Neighbour& one : found) {
      if (share(one) < 0) share(one) /= -static_cast<double>(k);
    }
  };
  find_neighbours(stored_numbers(model_, "rows", targets.size() * columns), queries, columns, k,
                  runtime, answer);
}

double find_best_k(Table table, LabelColumn y, const Record& arguments, const Runtime& runtime) {
  const Schema schema = Schema::learn(table);
  Record fixed;

  fixed.numbers("test_size") = {0.2}, fixed.numbers("seed") = {42};

  if (y.kind == LabelKind::number) y.kind = LabelKind::nominal;
  const Labels labels({std::move(y)}, table.rows, Mode::classification);
  const Target& target = labels.target();
  const RowSplit split = split_rows(table.rows, fixed);

  static const ParameterTable names{
      {"k_values", Parameter::numbers, kNone, at_least(1), "The numbers of neighbours to try."}};
  const Parameters parameters(names, arguments);
  std::vector<size_t> ks;
  for (const double k : arguments.numbers_in("k_values")) {
    if (!(k >= 1) || k != std::floor(k)) {
      parameters.reject("k_values", "whole numbers of at least 1");
    }
    if (k <= static_cast<double>(split.training)) ks.push_back(static_cast<size_t>(k));
  }
  if (ks.empty()) {
    parameters.reject("k_values", "numbers, with one that is at most the " +
                                      counted(split.training, "row", "rows") +
                                      " of the training part");
  }

  const size_t width = table.columns.size();
  const Numbers values = NumericTable(table, schema, "KNN", true).copy(runtime);
  Numbers halves[2], classes[2];
  for (size_t i = 0; i < table.rows; ++i) {
    const size_t half = i >= split.training;
    const double* row = &values[split.order[i] * width];
    halves[half].insert(halves[half].end(), row, row + width);
    classes[half].push_back(target.class_of[split.order[i]]);
  }
  std::vector<std::atomic<size_t>> right(ks.size());
  find_neighbours(halves[0], halves[1], width, *std::max_element(ks.begin(), ks.end()), runtime,
                  [&](size_t row, const std::vector<Neighbour>& found) {
                    for (size_t i = 0; i < ks.size(); ++i) {
                      if (vote(found, ks[i], classes[0]) == classes[1][row]) ++right[i];
                    }
                  });
  const auto best = std::max_element(right.begin(), right.end()) - right.begin();
  return static_cast<double>(ks[static_cast<size_t>(best)]);
}

}  // namespace vectorforge
