#include "registry.hpp"

#include "../model/concordance.hpp"
#include "../support/text.hpp"

namespace vectorforge {

namespace {

double square(double value) { return value * value; }

// The sum of term(row) over the rows from `first` up to `last`. Summing in halves keeps the
// rounding error near one ulp on millions of rows.
template <class Term>
double pairwise_sum(size_t first, size_t last, const Term& term) {
  if (last - first > 128) {
    const size_t middle = first + (last - first) / 2;
    return pairwise_sum(first, middle, term) + pairwise_sum(middle, last, term);
  }
  double even = 0, odd = 0;
  for (; first + 1 < last; first += 2) even += term(first), odd += term(first + 1);
  return even + odd + (first < last ? term(first) : 0);
}

template <class Term>
double weighted_sum(const Predictions& y, const Term& term) {
  const auto weighted = [&](size_t row) {
    return y.weights[row] > 0 ? y.weights[row] * term(row) : 0;
  };
  if (y.summation == Summation::pairwise) return pairwise_sum(0, y.rows, weighted);
  if (y.summation == Summation::by_chunk) {
    ScoredRows rows;
    rows.count = y.rows, rows.shard = y.shard;
    return sum_over_rows(rows, y.weights, weighted);
  }
  double sum = 0;
  for (size_t row = 0; row < y.rows; ++row) sum += weighted(row);
  return sum;
}

template <class Term>
double mean_over_rows(const Predictions& y, const Term& term) {
  const double sum = weighted_sum(y, term);
  if (y.weights.values.empty() && y.shard->is_whole()) return sum / static_cast<double>(y.rows);
  return sum / weighted_sum(y, [](size_t) { return 1.0; });
}

// A function that gives a row's squared or absolute error, in the unit of y / 2^exponent.
template <bool is_squared>
auto errors(const Predictions& y) {
  const PowerOfTwo scale(-y.exponent), scale_prediction(y.is_scaled ? 0 : -y.exponent);
  return [=, &y](size_t row) {
    const double error = scale(y.actual[row]) - scale_prediction(y.predicted[row]);
    return is_squared ? square(error) : std::fabs(error);
  };
}

double mse(const Predictions& y) {
  return std::ldexp(mean_over_rows(y, errors<true>(y)), 2 * y.exponent);
}

double rmse(const Predictions& y) {
  return std::ldexp(std::sqrt(mean_over_rows(y, errors<true>(y))), y.exponent);
}

double mae(const Predictions& y) {
  return std::ldexp(mean_over_rows(y, errors<false>(y)), y.exponent);
}

// The share of the variance explained. For a constant y it is 1 if every prediction is exact, and
// otherwise 0.
double r_squared(const Predictions& y) {
  double total = 0, mean = 0;
  bool is_exact = true;
  for (size_t row = 0; row < y.rows; ++row) {
    if (y.weights[row] == 0) continue;
    total += y.weights[row];
    mean += ((y.actual[row] - y.origin) / 2 - mean / 2) * (y.weights[row] / total) * 2;
    is_exact &= y.actual[row] == y.predicted[row];
  }
  if (total == 0) return kMissing;
  const PowerOfTwo scale(-y.exponent);
  const double variation = weighted_sum(
      y, [&](size_t row) { return square(scale(y.actual[row] - y.origin) - scale(mean)); });
  return variation == 0 ? is_exact : 1 - weighted_sum(y, errors<true>(y)) / variation;
}

double accuracy(const Predictions& y) {
  return mean_over_rows(y,
                        [&](size_t row) { return y.actual_class[row] == y.predicted_class[row]; });
}

// The weight of some rows that are of one class, and of those that are not.
struct Tally {
  double positive = 0, negative = 0;
};

// Calls visit(tied, earlier) for each score in ascending order, with the rows that have it and
// those that came before. A `sign` of -1 reverses the order. Returns the tally of all rows.
template <class Visit>
Tally for_each_score(const Predictions& y, const double* scores, double sign, u32 label,
                     Visit visit) {
  std::vector<std::pair<double, u32>> order;
  for (const u32 row : weighted_rows(y.weights, y.rows))
    order.emplace_back(sign * scores[row], row);
  std::sort(order.begin(), order.end());
  Tally all;
  for (size_t i = 0; i < order.size();) {
    Tally tied;
    for (const double score = order[i].first; i < order.size() && !(order[i].first > score); ++i)
      (y.actual_class[order[i].second] == label ? tied.positive : tied.negative) +=
          y.weights[order[i].second];
    visit(tied, all);
    all.positive += tied.positive, all.negative += tied.negative;
  }
  return all;
}

// The chance that a row of the class outscores one of the others, with a half for a tie.
double area_under_curve(const Predictions& y, const double* scores, u32 label) {
  double area = 0;
  const Tally all = for_each_score(y, scores, 1, label, [&](Tally tied, Tally lower) {
    area += tied.positive * (lower.negative + tied.negative / 2);
  });
  return all.positive > 0 && all.negative > 0 ? area / all.positive / all.negative : kMissing;
}

// The mean, over the rows of the class, of the precision among the rows that score at least as
// high.
double mean_precision(const Predictions& y, const double* scores, u32 label) {
  double sum = 0;
  const double sign = y.classes == 2 && label == 0 ? 1 : -1;
  const Tally all = for_each_score(y, scores, sign, label, [&](Tally tied, Tally higher) {
    const double found = higher.positive + tied.positive;
    sum += tied.positive * found / (found + higher.negative + tied.negative);
  });
  return all.positive > 0 && all.negative > 0 ? sum / all.positive : kMissing;
}

// The mean score of each class that occurs against the rest. It is NaN unless two occur.
double mean_over_classes(const Predictions& y, decltype(area_under_curve) score) {
  double sum = 0, count = 0;
  for (u32 k = 0; k < y.classes; ++k) {
    const double own = score(y, y.predicted + k * y.rows, k);
    if (!std::isnan(own)) sum += own, ++count;
  }
  return sum / count;
}

double auc(const Predictions& y) {
  return y.classes == 2 ? area_under_curve(y, y.predicted, 1)
                        : mean_over_classes(y, area_under_curve);
}

double average_precision(const Predictions& y) {
  return y.classes == 2 ? mean_precision(y, y.predicted, static_cast<u32>(*y.positive))
                        : mean_over_classes(y, mean_precision);
}

double ndcg(const Predictions& y) { return y.queries->ndcg(y.predicted, y.weights); }

double harrell_concordance(const Predictions& y) {
  return concordance(*y.survival, Numbers(y.predicted, y.predicted + y.rows));
}

std::vector<ClassTotals> count_classes(const Predictions& y) {
  std::vector<ClassTotals> totals(y.classes);
  for (size_t row = 0; row < y.rows; ++row) {
    const u32 actual = y.actual_class[row], predicted = y.predicted_class[row];
    totals[actual].actual += y.weights[row];
    totals[predicted].predicted += y.weights[row];
    totals[actual].correct += y.weights[row] * (actual == predicted);
  }
  return totals;
}

// The score of the positive class, which is 0 if no row has it.
template <double (ClassTotals::*score)() const>
double of_positive(const Predictions& y) {
  return y.positive ? (count_classes(y)[*y.positive].*score)() : 0;
}

// The mean score of the classes.
template <double (ClassTotals::*score)() const>
double macro(const Predictions& y) {
  const std::vector<ClassTotals> totals = count_classes(y);
  return pairwise_sum(0, y.classes, [&](size_t k) { return (totals[k].*score)(); }) /
         static_cast<double>(y.classes);
}

}  // namespace

const std::vector<Metric>& metrics() {
  static const std::vector<Metric> all{
      {"auc", Metric::shares, auc, true},
      {"accuracy", Metric::labels, accuracy, true},
      {"rmse", Metric::numbers, rmse, true},
      {"mae", Metric::numbers, mae, true},
      {"average_precision", Metric::shares, average_precision, true},
      {"ndcg", Metric::rankings, ndcg, true},
      {"mse", Metric::numbers, mse},
      {"r2", Metric::numbers, r_squared},
      {"concordance", Metric::risks, harrell_concordance},
      {"precision", Metric::one_label, of_positive<&ClassTotals::precision>},
      {"recall", Metric::one_label, of_positive<&ClassTotals::recall>},
      {"f1", Metric::one_label, of_positive<&ClassTotals::f1>},
      {"macro_precision", Metric::labels, macro<&ClassTotals::precision>},
      {"macro_recall", Metric::labels, macro<&ClassTotals::recall>},
      {"macro_f1", Metric::labels, macro<&ClassTotals::f1>},
  };
  return all;
}

const Metric& find_metric(const std::string& name) {
  for (const Metric& metric : metrics()) {
    if (name == metric.name) return metric;
  }
  throw InputError("there is no metric named " + quoted(name));
}

double Metric::of_columns(std::vector<Predictions> columns) const {
  if (takes != labels) {
    double sum = 0;
    for (const Predictions& column : columns) sum += of(column);
    return sum / static_cast<double>(columns.size());
  }
  // A mistake in a later column becomes a wrong class in the first.
  Predictions& first = columns.front();
  for (size_t j = 1; j < columns.size(); ++j) {
    for (size_t row = 0; row < first.rows; ++row) {
      if (columns[j].actual_class[row] != columns[j].predicted_class[row])
        first.predicted_class[row] = first.actual_class[row] == 0;
    }
  }
  first.classes = std::max<size_t>(first.classes, columns.size() > 1 ? 2 : 0);
  return of(first);
}

}  // namespace vectorforge
