#include "holdout_report.hpp"

#include "../support/text.hpp"

namespace vectorforge {

namespace {

// The name of the mean loss that a criterion or a boosting loss of that name reports.
std::string measure_of(std::string loss) {
  if (loss == "gini" || loss == "entropy") return "misclassified";
  if (loss == "log_rank") return "1 - concordance";
  if (loss == "lambdarank") return "1 - NDCG at 10";
  if (loss == kFunction) return "by the loss function, up to a constant";
  if (loss == "quantile") return "pinball loss";
  if (loss == "huber") return "Huber loss";
  if (loss == "cox") return "Cox's partial likelihood";
  if (loss == "poisson" || loss == "gamma" || loss == "tweedie")
    return std::string("half the ") + static_cast<char>(loss[0] - 'a' + 'A') + loss.substr(1) +
           " deviance";
  std::replace(loss.begin(), loss.end(), '_', ' ');
  return loss;
}

void add_error(const Model& model, Texts& lines) {
  const Record& results = model.results;
  const Numbers &errors = results.numbers_in("cv.error"), &chosen = results.numbers_in("cv.chosen");
  const Numbers& spreads = results.numbers_in("cv.standard_error");
  const auto k = static_cast<size_t>(std::find(chosen.begin(), chosen.end(), 1) - chosen.begin());
  if (model.ensemble.criterion && k < std::min(errors.size(), spreads.size())) {
    const Texts named = results.texts_in("holdout.measure");
    lines.push_back(
        "Cross-validated error (" +
        (named.empty() ? measure_of(model.ensemble.criterion->settings().name) : named[0]) + ") " +
        format_number(errors[k], 4) + " (standard error " + format_number(spreads[k], 2) +
        "), against " + format_number(errors.back(), 4) + " with no split");
  }
  const Numbers& losses = results.numbers_in("history.validation");
  const Texts loss = model.parameters.texts_in("loss");
  if (const Numbers& stages = results.numbers_in("additive.loss");
      stages.size() == 3 && !loss.empty()) {
    lines.push_back(
        "Held-out loss (" + measure_of(loss[0]) + ") " + format_number(stages[2], 4) +
        ", against " +
        (stages[1] != stages[2] ? format_number(stages[1], 4) + " without pairs and " : "") +
        format_number(stages[0], 4) + " with no terms");
  }
  if (losses.empty() || loss.empty()) return;
  lines.push_back("Held-out loss (" + measure_of(loss[0]) + ") " +
                  format_number(losses[std::min(model.ensemble.rounds(), losses.size() - 1)], 4) +
                  ", against " + format_number(losses[0], 4) + " with no trees");
}

}  // namespace

Texts holdout_report(const Model& model) {
  Texts lines;
  add_error(model, lines);
  const Record& results = model.results;
  Texts by = results.texts_in("holdout.by");
  const bool has_bags = results.find("oob.score") || results.find("oob.importance");
  const bool holds_out = !lines.empty() || model.ensemble.intervals;
  if (by.empty() && (has_bags || (holds_out && model.ensemble.criterion))) by = {"chance"};
  // Out-of-bag rows come from all times.
  if (!holds_out) by.erase(std::remove(by.begin(), by.end(), "time"), by.end());
  if (!by.empty() && (holds_out || has_bags)) {
    lines.push_back(by.size() > 1           ? "Held out: the later rows of whole groups"
                    : by[0] == "groups"     ? "Held out: whole groups"
                    : by[0] == "time"       ? "Held out: rows later than those learned from"
                    : by[0] == "validation" ? "Held out: the validation set"
                                            : "Held out: rows at random");
  }
  for (const double copies : results.numbers_in("holdout.copies")) {
    lines.push_back(format_number(copies) +
                    (copies == 1 ? " row is a copy of another, and counts"
                                 : " rows are copies of others, and count") +
                    " as weight");
  }
  for (const Fallback& fallback : model.ensemble.fallbacks) {
    lines.push_back("A row with an unseen label in " +
                    quoted(model.schema.features[fallback.column].name) +
                    " is predicted by trees that were fitted without that column");
  }
  return lines;
}

}  // namespace vectorforge
