#include "term_table.hpp"

#include "../support/text.hpp"
#include "output_names.hpp"
#include "rule_text.hpp"

#include <array>
#include <numeric>

namespace vectorforge {

namespace {

// The values of one feature that reach a node.
struct Reach {
  double lower = -kInfinity, upper = kInfinity;  // a number is above the one, and at most the other
  std::vector<u32> levels{};
  bool has_numbers = false, missing = false, unseen = false;

  static Reach all_of(const Feature& feature) {
    Reach all;
    all.levels.resize(feature.levels.size());
    std::iota(all.levels.begin(), all.levels.end(), 0u);
    all.missing = true, all.unseen = has_levels(feature.kind), all.has_numbers = !all.unseen;
    return all;
  }

  Reach beyond(const FlatTree& tree, const FlatNode& split, bool right) const {
    Reach side{lower,
               upper,
               {},
               has_numbers && !(right && split.value == kInfinity),
               missing && split.has(FlatNode::missing_right) == right,
               unseen && split.has(FlatNode::right_is_heavier) == right};
    (right ? side.lower : side.upper) = split.value;
    for (const u32 level : levels) {
      if (tree.goes_right(split, level) == right) side.levels.push_back(level);
    }
    return side;
  }

  // Intervals and labels come in their order, and then what stands for none of them.
  std::pair<int, double> order() const {
    if (has_numbers) return {0, lower};
    return levels.empty() ? std::pair(1 + !missing, 0.0)
                          : std::pair(0, static_cast<double>(levels[0]));
  }
};

struct Cell {
  std::array<Reach, 2> reach;
  u32 node;
  size_t leaf;
};

std::vector<Cell> cells_of(const Model& model, const FlatTree& tree, const TermFeatures& term) {
  std::vector<Cell> cells;
  std::vector<Cell> pending{{{Reach::all_of(model.feature(term.first)),
                              term.second ? Reach::all_of(model.feature(*term.second)) : Reach{}},
                             0,
                             0}};
  while (!pending.empty()) {
    Cell cell = std::move(pending.back());
    pending.pop_back();
    const FlatNode& node = tree.nodes[cell.node];
    if (node.is_leaf()) {
      cell.leaf = cells.size(), cells.push_back(std::move(cell));
      continue;
    }
    const size_t axis = node.feature() != term.first;
    for (const bool right : {true, false}) {
      Cell& child = pending.emplace_back(Cell{{}, cell.node + (right ? node.link : 1), 0});
      child.reach[axis] = cell.reach[axis].beyond(tree, node, right);
      child.reach[1 - axis] = cell.reach[1 - axis];
    }
  }
  std::stable_sort(cells.begin(), cells.end(), [](const Cell& a, const Cell& b) {
    return std::pair(a.reach[0].order(), a.reach[1].order()) <
           std::pair(b.reach[0].order(), b.reach[1].order());
  });
  return cells;
}

std::string values_text(const Model& model, const FlatTree& tree, u32 index, const Reach& reach,
                        const Wording& wording) {
  const Feature& feature = model.feature(index);
  const auto bound = [&](double threshold, bool is_lower) {
    const FlatNode test{threshold, 0, index << 8 | FlatNode::split};
    return Condition(model, tree, test, is_lower, 15, wording).test;
  };
  Texts parts;
  if (reach.has_numbers) {
    Texts bounds;
    if (reach.lower > -kInfinity) bounds.push_back(bound(reach.lower, true));
    if (reach.upper < kInfinity) bounds.push_back(bound(reach.upper, false));
    parts.push_back(bounds.empty() ? "any value" : join(bounds, " and "));
  }
  for (const u32 level : reach.levels)
    parts.push_back(wording.category(feature.name, feature.levels[level]));
  if (reach.missing) parts.push_back("(missing)");
  if (reach.unseen) parts.push_back("(other)");
  return join(parts, ", ");
}

}  // namespace

std::vector<TermFeatures> term_features(const Model& model) {
  const Ensemble& ensemble = model.ensemble;
  if (!is_additive(model)) throw InputError("only AdditiveBoosting has terms");
  const Numbers &firsts = model.results.numbers_in("additive.first"),
                &seconds = model.results.numbers_in("additive.second");
  const auto require = [](bool holds) {
    if (!holds) throw InputError("the model's stored terms do not match its trees");
  };
  require(ensemble.combined_by<ScoreSum>() && firsts.size() == seconds.size() &&
          ensemble.rounds() == std::max<size_t>(1, firsts.size()));
  const auto feature = [&](double stored) {
    require(stored >= 0 && stored < static_cast<double>(model.feature_count()));
    return static_cast<u32>(stored);
  };
  std::vector<TermFeatures> terms;
  for (size_t t = 0; t < firsts.size(); ++t) {
    TermFeatures& term = terms.emplace_back(TermFeatures{feature(firsts[t]), {}});
    if (!std::isnan(seconds[t])) term.second = feature(seconds[t]);
  }
  return terms;
}

Record term_table(const Model& model, const Wording& wording) {
  const std::vector<TermFeatures> terms = term_features(model);
  const Numbers& starts = model.ensemble.combined_by<ScoreSum>()->initial_scores;
  Record table;
  const auto add_axis = [&](const std::string& end, const FlatTree& tree, std::optional<u32> index,
                            const Reach& reach) {
    table.numbers("feature" + end).push_back(index ? *index : kMissing);
    table.texts("values" + end)
        .push_back(index ? values_text(model, tree, *index, reach, wording) : "");
    table.numbers("lower" + end).push_back(reach.has_numbers ? reach.lower : kMissing);
    table.numbers("upper" + end).push_back(reach.has_numbers ? reach.upper : kMissing);
    Texts& labels = table.texts("categories" + end);
    for (const u32 level : reach.levels) labels.push_back(model.feature(*index).levels[level]);
    table.numbers("count" + end).push_back(static_cast<double>(reach.levels.size()));
    table.numbers("missing" + end).push_back(reach.missing);
    table.numbers("unseen" + end).push_back(reach.unseen);
  };
  const auto add_row = [&](const std::string& name, size_t t, std::optional<u32> first,
                           std::optional<u32> second, const Cell& cell,
                           const std::array<double, 3>& numbers) {
    table.texts("term").push_back(name);
    if (starts.size() > 1)
      table.numbers("output").push_back(static_cast<double>(t % starts.size()));
    add_axis("", model.ensemble.trees[t], first, cell.reach[0]);
    table.numbers("contribution").push_back(numbers[0]),
        table.numbers("spread").push_back(numbers[1]);
    table.numbers("rows").push_back(numbers[2]);
    add_axis("2", model.ensemble.trees[t], second, cell.reach[1]);
  };

  const double rows = NodeStatistics(model.ensemble.trees[0], false).rows[0];
  for (size_t k = 0; k < starts.size(); ++k)
    add_row("(intercept)", k, {}, {}, {}, {starts[k], kMissing, rows});
  const Numbers& spreads = model.results.numbers_in("additive.spread");
  for (size_t t = 0, leaves = 0; t < terms.size() * starts.size(); ++t) {
    const TermFeatures& term = terms[t / starts.size()];
    const FlatTree& tree = model.ensemble.trees[t];
    const auto name_of = [&](u32 feature) {
      return wording.name(model.feature(feature).name, false);
    };
    const std::string name =
        name_of(term.first) + (term.second ? " & " + name_of(*term.second) : "");
    for (const Cell& cell : cells_of(model, tree, term)) {
      const double spread =
          leaves + cell.leaf < spreads.size() ? spreads[leaves + cell.leaf] : kMissing;
      add_row(name, t, term.first, term.second, cell,
              {tree.nodes[cell.node].value, spread, tree.leaf_rows[cell.leaf]});
    }
    leaves += tree.leaf_count();
  }
  return table;
}

Texts scorecard_lines(const Model& model) {
  const Numbers &scale = model.results.numbers_in("card.scale"),
                &losses = model.results.numbers_in("card.loss");
  const auto* classes = std::get_if<Texts>(model.results.find("card.classes"));
  if (scale.size() != 3 || !classes || classes->size() != 2) return {};
  Texts lines{format_number(scale[0]) + " points are odds of " + format_number(scale[1]) + " " +
              quoted((*classes)[0]) + " to 1 " + quoted((*classes)[1]) + ", and " +
              format_number(scale[2]) + " more double them"};
  if (losses.size() == 4) {
    lines.push_back("Held-out log loss " + format_number(losses[3], 4) + ": the full model has " +
                    format_number(losses[1], 4) + ", and these intervals before rounding " +
                    format_number(losses[2], 4));
  }
  Record table = term_table(model);
  const Texts &terms = table.texts("term"), &values = table.texts("values");
  for (size_t k = 0; k < terms.size(); ++k) {
    const std::string points = format_number(table.numbers("contribution")[k]);
    if (k > 0 && terms[k] != terms[k - 1]) lines.push_back(quoted_if_needed(terms[k]));
    lines.push_back(std::string(8 - std::min<size_t>(6, points.size()), ' ') + points + "  " +
                    (k == 0 ? "base points" : values[k]));
  }
  return lines;
}

}  // namespace vectorforge
