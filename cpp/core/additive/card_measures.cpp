#include "card_measures.hpp"

#include "../data/class_order.hpp"
#include "../tree/traversal.hpp"
#include "card_cut.hpp"

namespace vectorforge {

namespace {

// Which of two classes is the commoner, before `class_weight`. Weights may count rows or balance
// the classes, so it is NaN if they and the rows clearly disagree. A tie goes to the negative
// class.
double commoner_class(const BoostingProblem& problem) {
  const Labels& labels = problem.labels;
  double weights[2] = {0, 0}, rows[2] = {0, 0};
  for (const u32 row : problem.all.training) {
    const u32 k = labels.target().class_of[row];
    weights[k] += problem.data.weights[row], ++rows[k];
  }
  for (size_t k = 0; k < labels.class_factors.size(); ++k) {
    if (weights[k] > 0) weights[k] /= labels.class_factors[k];
  }
  const auto is_clear = [](const double* totals) {
    return std::fabs(totals[1] - totals[0]) > 0.05 * (totals[0] + totals[1]);
  };
  const bool by_rows = rows[1] > rows[0], by_weight = weights[1] > weights[0];
  if (is_clear(rows)) return is_clear(weights) && by_rows != by_weight ? kMissing : by_rows;
  return weights[0] == weights[1] ? first_class_is_positive(labels.target().classes) : by_weight;
}

}  // namespace

void measure_card(const TermFit& fit, const TermTreeSettings& settings, const Ensemble& ensemble,
                  const BoostingProblem& problem, Worker& worker, Record& results) {
  const Table& table = problem.data.set.table;
  std::vector<u32> rows;
  for (const Fold& fold : fit.holdout.parts)
    rows.insert(rows.end(), fold.held_out.begin(), fold.held_out.end());
  // Each fold makes a card of its own terms, which scores its held-out rows.
  std::vector<TermValues> cards;
  for (const TermValues& values : fit.by_fold) cards.push_back({values.starts, {}});
  std::vector<std::vector<size_t>> intervals;  // of the model's own card, by term and then by cell
  std::vector<size_t> counts;
  for (size_t t = 0; t < fit.terms.size() && !fit.terms[t].second; ++t) {
    std::vector<u32> examples(fit.terms[t].size());  // a row of each cell that has any
    for (const u32 row : problem.all.training) examples[fit.terms[t].cell_of()[row]] = row;
    const auto nodes_in = [&](const FlatTree& tree) {
      return find_leaves(tree, table, {examples.data(), examples.size()}, worker);
    };
    for (size_t k = 0; k < cards.size(); ++k) {
      const FlatTree tree =
          term_tree(fit.terms[t], fit.totals[t], fit.by_fold[k].tables[t], {}, settings).tree;
      const CardCut cut(tree);
      Numbers& values = cards[k].tables.emplace_back();
      for (const u32 node : nodes_in(tree))
        values.push_back(cut.statistics.value[cut.leaves[cut.interval_of(node)]]);
    }
    const CardCut cut(ensemble.trees[t]);
    counts.push_back(cut.leaves.size()), intervals.emplace_back();
    for (const u32 node : nodes_in(ensemble.trees[t]))
      intervals[t].push_back(cut.interval_of(node));
  }
  ScoredRows held = fit.held_out_scores(cards);
  results.numbers("card.interval_loss") = {fit.holdout.loss(*problem.objective, held, worker)};

  const Target& target = problem.labels.target();
  results.numbers("card.commoner") = {commoner_class(problem)};
  const Numbers& factors = problem.labels.class_factors;
  if (!factors.empty() && factors[0] > 0 && factors[1] > 0)
    results.numbers("card.class_shift") = {portable_log(factors[1]) - portable_log(factors[0])};

  std::vector<GradientPair> pairs(held.count);
  problem.objective->gradients(held, 0, {0, held.count}, pairs.data());
  const double total = total_weight(held, fit.holdout.weights);
  const double sign = first_class_is_positive(target.classes) ? -1 : 1;
  Numbers gradients, hessians;
  const auto add_sums = [&](size_t count, auto interval_of) {
    const size_t first = gradients.size();
    gradients.resize(first + count), hessians.resize(first + count);
    for (size_t i = 0; i < rows.size(); ++i) {
      const double share = fit.holdout.weights[i] / total;
      gradients[first + interval_of(rows[i])] += sign * share * pairs[i].gradient;
      hessians[first + interval_of(rows[i])] += share * pairs[i].hessian;
    }
  };
  add_sums(1, [](u32) { return size_t{0}; });
  for (size_t t = 0; t < counts.size(); ++t)
    add_sums(counts[t], [&](u32 row) { return intervals[t][fit.terms[t].cell_of()[row]]; });
  results.numbers("card.gradient") = gradients, results.numbers("card.hessian") = hessians;
}

}  // namespace vectorforge
