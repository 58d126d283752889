// Predictions and explanations from a fitted tree model.
#pragma once

#include "../model/fallbacks.hpp"
#include "../model/model.hpp"
#include "../model/prediction.hpp"

namespace vectorforge {

struct Background;

// One prediction call, which gives a row of results for each row of a table. The host constructs
// it, allocates `rows()` by `width()` numbers, and runs it.
class Query {
 public:
  // `name` is "value", "probability", "raw", "leaf", "quantiles", "interval", "survival",
  // "oob_survival", "explanation", "interactions" or "reasons". query.cpp lists the arguments. The
  // table has the model's columns, in the model's order.
  Query(const Model& model, const std::string& name, const Record& arguments, Table table);
  // The same for a matrix of doubles, in which a category is its position among the levels. One
  // row may come with the `texts` of the columns whose words the model reads.
  Query(const Model& model, const std::string& name, const Record& arguments, Grid grid,
        size_t rows, const std::map<size_t, std::string>& texts = {});

  // Makes an "explanation" or "reasons" compare each row with these, and not with the training
  // rows.
  void set_background(Table background);

  size_t rows() const { return table_.rows; }
  size_t width() const { return weighs_costs_ ? 1 : width_; }
  void run(const Runtime& runtime, Matrix out) const;

 private:
  enum class Kind {
    prediction,
    quantiles,
    interval,
    survival,
    oob_survival,
    explanation,
    interactions,
    reasons
  };

  // An explanation or a prediction of some rows of another query, whose features are derived.
  Query(const Query& whole, Kind kind, Grid grid, size_t rows);

  void choose(const std::string& name, const Record& arguments);
  void choose_explanation(const std::string& name, Parameters& arguments);
  void read_offsets(const Parameters& arguments);
  void read_earlier_scores(const Parameters& arguments);
  // One ensemble's share of the work: the model's own on all rows, or a fallback's on some.
  struct Part {
    const Ensemble& ensemble;
    const GridReader& reader;
    std::optional<Grid> grid;  // if the rows are not those of `table_`
    size_t rows, rounds;
    const Numbers& offsets;
  };
  void run_all(const Runtime& runtime, Matrix out) const;
  void run_reasons(const GridReader& reader, const Runtime& runtime, Matrix out) const;
  void run_part(const Part& part, const Runtime& runtime, Matrix out) const;
  void run_prediction(const Part& part, const Runtime& runtime, Matrix out) const;
  void run_fallback(const FallbackRows& rows, const Runtime& runtime, Matrix out) const;

  const Model& model_;
  Table table_;
  std::optional<Grid> grid_;  // in place of the table's columns
  std::shared_ptr<const Background> background_;
  Kind kind_ = Kind::prediction;
  Output output_ = Output::value;
  bool weighs_costs_ = false;  // whether the probabilities are only a step to the cheapest class
  size_t rounds_, width_ = 0, top_ = 0;
  Numbers quantiles_, times_, offsets_, earlier_scores_;
  double coverage_ = 0;
};

}  // namespace vectorforge
