#include "curve_legend.hpp"

#include "../../support/text.hpp"
#include "../rule_text.hpp"
#include "palette.hpp"

#include <numeric>
#include <set>

namespace vectorforge {

namespace {

constexpr size_t kMostEntries = 12;
constexpr int kThresholdDigits = 5;

struct Legend {
  void add_curve(size_t row, size_t entry) {
    rows.push_back(static_cast<double>(row)), entries.push_back(static_cast<double>(entry));
  }

  Numbers rows, entries;
  Texts names;
};

// The conditions on the way to a leaf, without those that a later one implies.
std::string leaf_name(const Model& model, size_t leaf, const Wording& wording) {
  const FlatTree& tree = model.ensemble.trees[0];
  std::vector<std::pair<std::string, std::string>> path;  // what each limits, and its text
  for (size_t i = 0; i != leaf && !tree.nodes[i].is_leaf();) {
    const FlatNode& node = tree.nodes[i];
    const bool right = leaf >= i + node.link;
    const Condition condition(model, tree, node, right, kThresholdDigits, wording);
    const std::string kind = condition.test.substr(0, condition.test.find(' '));
    const std::string limit = std::to_string(node.feature()) + kind;
    const auto is_implied = [&](const auto& earlier) { return earlier.first == limit; };
    if (kind == "<=" || kind == ">" || kind == "in")
      path.erase(std::remove_if(path.begin(), path.end(), is_implied), path.end());
    path.emplace_back(limit, condition.text());
    i += right ? node.link : 1;
  }
  Texts parts;
  for (const auto& [limit, text] : path) parts.push_back(text);
  return parts.empty() ? wording.word("all rows") : join(parts, "; ");
}

Legend by_label(const Texts& labels) {
  Legend legend;
  for (size_t row = 0; row < labels.size(); ++row) {
    Texts& names = legend.names;
    const auto entry =
        static_cast<size_t>(std::find(names.begin(), names.end(), labels[row]) - names.begin());
    if (entry == kPaletteSize) {
      throw InputError("labels has over " + std::to_string(kPaletteSize) +
                       " different texts, which is too many for a legend");
    }
    if (entry == names.size()) names.push_back(labels[row]);
    legend.add_curve(row, entry);
  }
  return legend;
}

Legend by_row(const Texts& names) {
  Legend legend{{}, {}, names};
  for (size_t row = 0; row < names.size(); ++row) legend.add_curve(row, row);
  return legend;
}

// It has no entries if there are too many leaves.
Legend by_leaf(const Model& model, const Numbers& leaves, const Wording& wording) {
  std::map<size_t, size_t> first_rows;
  const double last = static_cast<double>(model.ensemble.trees[0].nodes.size() - 1);
  for (size_t row = 0; row < leaves.size(); ++row) {
    if (!(leaves[row] >= 0 && leaves[row] <= last)) throw InputError("leaves must be nodes");
    first_rows.emplace(static_cast<size_t>(leaves[row]), row);
  }
  Legend legend;
  if (first_rows.size() > kMostEntries) return legend;
  for (const auto& [leaf, row] : first_rows) {
    legend.add_curve(row, legend.names.size());
    legend.names.push_back(leaf_name(model, leaf, wording));
  }
  return legend;
}

// Rows of equal risk stay together, so there may be fewer than four entries.
Legend by_risk(const Numbers& risks, const Wording& wording) {
  const auto is_missing = [](double risk) { return std::isnan(risk); };
  if (std::any_of(risks.begin(), risks.end(), is_missing)) throw InputError("a risk is missing");
  Numbers sorted = risks;
  std::sort(sorted.begin(), sorted.end());
  std::set<double> highest;
  for (size_t part = 1; part <= 4; ++part) highest.insert(sorted[part * sorted.size() / 4 - 1]);
  Legend legend;
  auto lowest = sorted.begin();
  for (const double high : highest) {
    const std::string from = risk_text(*lowest), to = risk_text(high);
    legend.names.push_back(wording.word("risk") + " " + from + (from == to ? "" : " to " + to));
    lowest = std::upper_bound(sorted.begin(), sorted.end(), high);
  }
  for (size_t row = 0; row < risks.size(); ++row) {
    const auto entry = std::distance(highest.begin(), highest.lower_bound(risks[row]));
    legend.add_curve(row, static_cast<size_t>(entry));
  }
  return legend;
}

}  // namespace

Record curve_legend(const Model& model, const Record& arguments) {
  const Texts rows = texts_of(arguments, "rows");
  const Numbers& risks = arguments.numbers_in("risks");
  if (rows.empty() || risks.size() != rows.size())
    throw InputError("a plot of survival needs at least one row");
  Record named = arguments;
  Texts labels;
  if (!arguments.find("labels.keys"))
    labels = texts_of(arguments, "labels"), named.texts("labels") = {};
  if (!labels.empty() && labels.size() != rows.size()) {
    throw InputError("labels must be new names by old name, or one text for each of the " +
                     counted(rows.size(), "row", "rows") + ", but has " +
                     std::to_string(labels.size()));
  }
  const bool is_by_row = labels.empty() && rows.size() <= kMostEntries;
  const Wording wording(model, named, is_by_row ? rows : Texts{});
  Legend legend = is_by_row         ? by_row(rows)
                  : !labels.empty() ? by_label(labels)
                                    : by_leaf(model, arguments.numbers_in("leaves"), wording);
  if (legend.names.empty()) legend = by_risk(risks, wording);

  Record answer;
  answer.numbers("row") = legend.rows, answer.numbers("entry") = legend.entries;
  answer.texts("colour") = series_colours(model, arguments, legend.names);
  for (const std::string& name : legend.names)
    answer.texts("label").push_back(is_by_row ? wording.name(name, false) : name);
  answer.texts("axes") = {wording.time_heading("time"), wording.word("probability of survival")};
  return answer;
}

}  // namespace vectorforge
