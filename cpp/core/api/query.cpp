#include "query.hpp"

#include "../explain/reasons.hpp"
#include "../explain/shap.hpp"
#include "../explain/shap_background.hpp"
#include "../explain/shap_interactions.hpp"
#include "../learners/forest/unseen_curves.hpp"
#include "../model/fallbacks.hpp"
#include "../model/intervals.hpp"
#include "../model/phrase_index.hpp"
#include "../model/quantiles.hpp"
#include "../model/survival_curves.hpp"
#include "../support/text.hpp"

#include <numeric>

namespace vectorforge {

namespace {

// `reasons` holds about this many SHAP values at a time.
constexpr size_t kValuesInBatch = size_t{1} << 23;

const ParameterTable& query_arguments() {
  static const ParameterTable table{
      {"ntrees", Parameter::integer, kNone, at_least(1), "How many of the first rounds to use."},
      {"quantiles", Parameter::numbers, kNone, between(0, 1), "The quantiles to predict."},
      {"coverage", Parameter::number, 0.9, strictly_between(0, 1),
       "The share of rows that intervals should hold."},
      {"times", Parameter::numbers, kNone, at_least(0), "The times to predict survival at."},
      {"top", Parameter::integer, 4, at_least(1), "The most reasons to give for a row."},
      {"offset", Parameter::numbers, kNone, {}, "One offset for each row, or one for all."},
      {"earlier_scores",
       Parameter::numbers,
       kNone,
       {},
       "Row by row, a booster's raw scores before round `ntrees`, which is then all that is "
       "added."},
  };
  return table;
}

Numbers read_quantiles(const Model& model, Parameters& arguments) {
  if (model.ensemble.targets.values.empty()) {
    throw InputError(
        "predict_quantiles needs a regression forest that was fitted with keep_targets on");
  }
  return arguments.numbers("quantiles");
}

Table as_table(Grid grid, size_t rows, size_t width) {
  Table table{rows, {}, {}};
  for (size_t j = 0; j < width; ++j) {
    const char* first = grid.data + static_cast<std::ptrdiff_t>(j) * grid.column_stride;
    table.columns.push_back(number_column(first, grid.row_stride));
  }
  return table;
}

}  // namespace

Query::Query(const Model& model, const std::string& name, const Record& arguments, Table table)
    : model_(model), table_(std::move(table)), rounds_(model.ensemble.rounds()) {
  model.bind(table_);
  choose(name, arguments);
  model.schema.warn_of_unseen_labels(table_,
                                     [&](size_t j) { return needs_known_labels(model, j); });
  model.ensemble.features.derive(table_);
}

Query::Query(const Model& model, const std::string& name, const Record& arguments, Grid grid,
             size_t rows, const std::map<size_t, std::string>& texts)
    : model_(model), table_{rows, {}, {}}, grid_(grid), rounds_(model.ensemble.rounds()) {
  choose(name, arguments);
  if (model.ensemble.features.is_identity()) return;
  table_ = as_table(grid, rows, model.schema.features.size()), grid_.reset();
  for (const auto& [j, text] : texts)
    table_.columns[j] = constant_text_column(text, table_.columns[j].at(0));
  model.ensemble.features.derive(table_);
}

Query::Query(const Query& whole, Kind kind, Grid grid, size_t rows)
    : model_(whole.model_), table_{rows, {}, {}}, grid_(grid), kind_(kind), rounds_(whole.rounds_) {
  if (kind == Kind::explanation) {
    background_ = whole.background_;
    width_ =
        (model_.schema.features.size() + 1) * output_width(model_.ensemble, Output::raw, rounds_);
    return;
  }
  if (model_.costs.is_given()) weighs_costs_ = true, output_ = Output::probability;
  width_ = output_width(model_.ensemble, output_, rounds_);
}

void Query::set_background(Table background) {
  if (kind_ != Kind::explanation && kind_ != Kind::reasons)
    throw InputError("only explain and reasons take a background");
  if (background.rows == 0) throw InputError("background must have at least one row");
  try {
    model_.bind(background);
  } catch (const InputError& error) {
    throw InputError(std::string("in background: ") + error.what());
  }
  model_.schema.warn_of_unseen_labels(background,
                                      [&](size_t j) { return needs_known_labels(model_, j); });
  model_.ensemble.features.derive(background);
  background_ =
      std::make_shared<const Background>(Background{std::move(background), model_.used_features});
}

void Query::choose(const std::string& name, const Record& arguments) {
  const Model& model = model_;
  model.keep_compiled_trees();
  Parameters parameters(query_arguments(), arguments);
  if (parameters.has("ntrees")) {
    const size_t rounds = parameters.integer("ntrees");
    if (rounds > rounds_) {
      parameters.reject("ntrees", "at most the " + std::to_string(rounds_) + " that the model has");
    }
    rounds_ = rounds;
  }
  if (name == "oob_survival") {
    kind_ = Kind::oob_survival, times_ = parameters.numbers("times"), width_ = times_.size();
    return;
  }
  if (name == "explanation" || name == "interactions" || name == "reasons")
    return choose_explanation(name, parameters);
  if (name != "leaf") read_offsets(parameters);
  if (parameters.has("earlier_scores")) read_earlier_scores(parameters);
  if (name == "survival") {
    if (!model.ensemble.outcome.is_survival())
      throw InputError("predict_survival needs a model that was fitted on a survival y");
    kind_ = Kind::survival, times_ = parameters.numbers("times"), width_ = times_.size();
    return;
  }
  if (name == "quantiles") {
    kind_ = Kind::quantiles, quantiles_ = read_quantiles(model, parameters);
    width_ = quantiles_.size();
    return;
  }
  if (name == "interval") {
    if (!model.ensemble.intervals) {
      throw InputError(
          "predict_interval needs a regression model that was fitted with `intervals` set to true");
    }
    kind_ = Kind::interval, coverage_ = parameters.number("coverage"), width_ = 2;
    return;
  }
  if (name == "probability") {
    if (model.ensemble.outcome.is_survival())
      throw InputError("predict_proba needs a classifier; a survival model has predict_survival");
    if (model.is_scorecard())
      throw InputError(
          "a scorecard predicts points; for probabilities, use the model that it was made from");
    if (!model.ensemble.classifies() && model.parameters.has_word("loss", kFunction)) {
      throw InputError(
          "with a loss function, a model has no probabilities; apply that loss's link, such as 1 / "
          "(1 + exp(-x)), to the scores of predict");
    }
    if (!model.ensemble.classifies()) {
      throw InputError(
          "predict_proba needs a classifier, but this model was fitted for regression; "
          "fit it with mode=\"classification\"");
    }
    output_ = Output::probability;
  } else if (name == "raw" || name == "leaf") {
    output_ = name == "raw" ? Output::raw : Output::leaf;
  } else if (name != "value") {
    throw InputError("there is no output " + quoted(name));
  } else if (model.costs.is_given()) {
    weighs_costs_ = true, output_ = Output::probability;
  }
  width_ = output_width(model.ensemble, output_, rounds_);
}

void Query::choose_explanation(const std::string& name, Parameters& arguments) {
  const Ensemble& ensemble = model_.ensemble;
  if (!ensemble.combination->additive_form(ensemble.trees.size())) {
    const std::string method = name == "explanation" ? "explain"
                               : name == "reasons"   ? name
                                                     : "explain_interactions";
    throw InputError(method + " needs a model that adds up its trees, and " + model_.type +
                     "'s trees vote");
  }
  const size_t columns = model_.schema.features.size(),
               outputs = output_width(ensemble, Output::raw, rounds_);
  if (name == "explanation") {
    kind_ = Kind::explanation, width_ = (columns + 1) * outputs;
  } else if (name == "interactions") {
    check_interactions_size(rows(), columns, outputs);
    kind_ = Kind::interactions, width_ = (columns * columns + 1) * outputs;
  } else {
    top_ = std::min<size_t>(arguments.integer("top"), columns);
    kind_ = Kind::reasons, width_ = Reasons(model_, top_).width();
  }
}

void Query::read_offsets(const Parameters& arguments) {
  const Ensemble& ensemble = model_.ensemble;
  if (arguments.has("offset") != ensemble.outcome.has_offset) {
    throw InputError(ensemble.outcome.has_offset
                         ? "the model was fitted with an offset, so predicting needs one too; "
                           "offset=0 gives the prediction for one unit of exposure"
                         : "the model was fitted without an offset, so predicting takes none");
  }
  if (!ensemble.outcome.has_offset) return;
  offsets_ = arguments.raw_numbers("offset");
  if (offsets_.size() == 1) offsets_.resize(rows(), offsets_.front());
  if (offsets_.size() != rows())
    arguments.reject("offset",
                     "one number, or one for each of the " + counted(rows(), "row", "rows"));
  check_offsets(offsets_, ensemble.combination->has_logarithmic_offsets());
}

void Query::read_earlier_scores(const Parameters& arguments) {
  const Ensemble& ensemble = model_.ensemble;
  earlier_scores_ = arguments.raw_numbers("earlier_scores");
  if (!ensemble.combined_by<ScoreSum>() || !ensemble.combination->quantiles().empty() ||
      earlier_scores_.size() != rows() * ensemble.trees_per_round())
    arguments.reject("earlier_scores", "a booster's raw scores of the same rows");
}

void Query::run_prediction(const Part& part, const Runtime& runtime, Matrix out) const {
  const Ensemble& ensemble = part.ensemble;
  const size_t features = model_.feature_count(), scores = ensemble.trees_per_round();
  if (!earlier_scores_.empty()) {
    // Only the last round is predicted, with the earlier scores as its offsets.
    ScoreSum sum = *ensemble.combined_by<ScoreSum>();
    sum.initial_scores.assign(scores, -0.0);  // Adding -0 changes no number.
    Ensemble last = start_like(std::move(sum), ensemble);
    const FlatTree* first = &ensemble.trees[(rounds_ - 1) * scores];
    last.trees.assign(first, first + scores);
    return predict(last, part.reader, part.rows, features, output_, 1, runtime, out,
                   {earlier_scores_.data(), scores, 1});
  }
  predict(ensemble, part.reader, part.rows, features, output_, part.rounds, runtime, out,
          {part.offsets.empty() ? nullptr : part.offsets.data()});
}

void Query::run_part(const Part& part, const Runtime& runtime, Matrix out) const {
  const auto& [ensemble, reader, grid, rows, rounds, offsets] = part;
  if (kind_ == Kind::prediction) return run_prediction(part, runtime, out);
  if (kind_ == Kind::interval)
    return predict_interval(ensemble, grid ? as_table(*grid, rows, model_.feature_count()) : table_,
                            coverage_, runtime, out);
  if (kind_ == Kind::quantiles)
    return predict_quantiles(ensemble, reader, rows, quantiles_, runtime, out);
  if (kind_ == Kind::explanation)
    return explain(ensemble, reader, rows, model_.feature_count(), rounds, runtime, out);
  if (kind_ == Kind::interactions)
    return explain_interactions(ensemble, reader, rows, model_.feature_count(), rounds, runtime,
                                out);
  if (ensemble.leaves_have_curves())
    return predict_pooled_curves(ensemble, reader, rows, times_, runtime, out);
  Numbers risks(rows);
  run_prediction(part, runtime, {risks.data(), 1, 1});
  predict_cox_curves(ensemble.outcome, risks, times_, out);
}

void Query::run_fallback(const FallbackRows& rows, const Runtime& runtime, Matrix out) const {
  const Ensemble& ensemble = *rows.fallback.ensemble;
  const size_t count = rows.rows.size(), columns = model_.schema.features.size();
  const bool has_pairs = kind_ == Kind::interactions;
  const size_t values = has_pairs ? columns * columns : columns;
  const size_t outputs = has_pairs || kind_ == Kind::explanation ? width_ / (values + 1) : 0;
  Numbers bases;
  for (size_t i = 0; i < count * outputs; ++i)
    bases.push_back(out(i / outputs, values * outputs + i % outputs));

  // Asking for the model's first rounds takes the same share of the fallback's.
  const size_t rounds = divide_up(rounds_ * ensemble.rounds(), model_.ensemble.rounds());
  run_part({ensemble, GridReader(rows.grid), rows.grid, count, rounds, pick(offsets_, rows.rows)},
           runtime, out);

  // SHAP values keep the model's base value. The unseen label accounts for the fallback's other
  // one, which among interactions is its main effect.
  const size_t label = rows.fallback.column * (has_pairs ? columns + 1 : 1);
  for (size_t i = 0; i < count * outputs; ++i) {
    double& base = out(i / outputs, values * outputs + i % outputs);
    out(i / outputs, label * outputs + i % outputs) += base - bases[i];
    base = bases[i];
  }
}

void Query::run(const Runtime& runtime, Matrix out) const {
  if (!weighs_costs_) return run_all(runtime, out);
  Numbers probabilities(rows() * width_);
  run_all(runtime, {probabilities.data(), width_, 1});
  for (size_t row = 0; row < rows(); ++row)
    out(row, 0) = model_.costs.cheapest(&probabilities[row * width_], width_);
}

void Query::run_reasons(const GridReader& reader, const Runtime& runtime, Matrix out) const {
  const Reasons reasons(model_, top_);
  const size_t widest =
      model_.feature_count() * output_width(model_.ensemble, Output::raw, rounds_);
  const size_t step = std::max(kShapRows, kValuesInBatch / widest);
  GridCopy cells;
  Buffer<double> values, classes;
  ThreadPool pool(runtime, 0);
  for (size_t first = 0; first < rows(); first += step) {
    const size_t count = std::min(step, rows() - first);
    const Grid grid = reader.read(first, count, cells);
    const auto answer = [&](Kind kind, Buffer<double>& room) {
      const Query batch(*this, kind, grid, count);
      const Matrix results{room.reserve(count * batch.width()), batch.width(), 1};
      return batch.run(runtime, results), results;
    };
    const Matrix explained = answer(Kind::explanation, values);
    const Matrix predicted = reasons.needs_classes() ? answer(Kind::prediction, classes) : Matrix{};
    reasons.write(explained, predicted, count, out.from_row(first));
    pool.caller().tick(count * widest);
  }
}

void Query::run_all(const Runtime& runtime, Matrix out) const {
  const GridReader reader = grid_ ? GridReader(*grid_) : GridReader(table_, model_.used_features);
  if (kind_ == Kind::oob_survival) {
    return predict_unseen_curves(model_,
                                 grid_ ? as_table(*grid_, rows(), model_.feature_count()) : table_,
                                 reader, times_, runtime, out);
  }
  if (kind_ == Kind::reasons) return run_reasons(reader, runtime, out);
  if (background_) {
    return explain_against(*background_, model_.ensemble, reader, rows(), model_.feature_count(),
                           rounds_, runtime, out);
  }
  run_part({model_.ensemble, reader, grid_, rows(), rounds_, offsets_}, runtime, out);
  if (model_.ensemble.fallbacks.empty() || output_ == Output::leaf || !earlier_scores_.empty())
    return;
  // The model of the intervals' spread may read any column.
  std::vector<u32> all(kind_ == Kind::interval ? model_.feature_count() : 0);
  std::iota(all.begin(), all.end(), 0u);
  apply_fallbacks(
      model_.ensemble, reader, rows(), model_.feature_count(),
      all.empty() ? model_.used_features : all, width_, out,
      [&](const FallbackRows& taken, Matrix results) { run_fallback(taken, runtime, results); });
}

}  // namespace vectorforge
