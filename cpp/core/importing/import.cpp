#include "import.hpp"

#include "../criteria/registry.hpp"
#include "../criteria/several_targets.hpp"
#include "../data/class_order.hpp"
#include "../io/storage.hpp"
#include "../support/text.hpp"
#include "../tree/statistics.hpp"
#include "foreign_splits.hpp"

#include <numeric>

namespace vectorforge {
namespace {

// A leaf that no row reached still needs a weight, since SHAP values divide by it.
constexpr double kLeastWeight = 1e-9;

// The classes in our order, and our position of each of the other library's.
struct ForeignClasses {
  explicit ForeignClasses(const Record& arrays) {
    const Texts& kind = arrays.texts_in("classes.kind");
    if (kind.empty()) return;  // a regression
    classes.kind = label_kind_named(kind[0]);
    const auto place = [&](const auto& given, auto& sorted) {
      sorted = given;
      std::sort(sorted.begin(), sorted.end());
      for (const auto& label : given)
        positions.push_back(static_cast<u32>(std::lower_bound(sorted.begin(), sorted.end(), label) -
                                             sorted.begin()));
    };
    place(arrays.texts_in("classes.label"), classes.texts);
    place(arrays.numbers_in("classes.label"), classes.numbers);
    declare_order(classes, {arrays.texts_in("classes.level")});
  }

  Classes classes;
  std::vector<u32> positions;
};

class TreeImporter {
 public:
  TreeImporter(const Record& arrays, const ForeignColumns& columns)
      : schema_(columns.schema),
        splits_(arrays, "nodes.", columns),
        sizes_(arrays, "trees.size"),
        left_(arrays, "nodes.left"),
        right_(arrays, "nodes.right"),
        gains_(arrays, "nodes.gain"),
        rows_(arrays, "nodes.rows"),
        weights_(arrays, "nodes.weight"),
        losses_(arrays, "nodes.loss"),
        values_(arrays, "leaves.value"),
        predicted_(arrays, "leaves.class") {
    for (size_t t = 0; t < sizes_.size(); ++t)
      starts_.push_back(starts_.back() + sizes_.index(t, left_.size() + 1));
    u32 leaves = 0;
    for (size_t i = 0; i < starts_.back(); ++i) leaf_of_.push_back(leaves), leaves += left_[i] < 0;
    if (leaves == 0) refuse_import("it has no trees");
    width_ = values_.size() / leaves;
    read_surrogates(arrays, columns);
  }

  size_t size() const { return sizes_.size(); }
  // How many numbers a leaf has.
  size_t width() const { return width_; }

  // The tree of one of those numbers, times `scale`.
  FlatTree scores(size_t t, size_t output, double scale) {
    return write(t, TreeWriter(schema_, 0),
                 [&](size_t leaf, Node& node) { node.value = scale * value(leaf, output); });
  }

  // A tree that predicts y. `classes` has our position of each class, or is empty for numbers.
  FlatTree means(size_t t, const Criterion& criterion, const std::vector<u32>& classes) {
    std::vector<LeafEntry> entries;
    FlatTree tree = write(t, TreeWriter(schema_, criterion, 0), [&](size_t leaf, Node& node) {
      node.value = value(leaf, 0), entries.clear();
      for (u32 k = 0; width_ > 1 && classes.empty() && k < width_; ++k)
        entries.push_back({k, value(leaf, k)});
      if (!classes.empty()) fill_classes(leaf, classes, entries, node);
      node.entries = entries.data(), node.entry_count = static_cast<u32>(entries.size());
    });
    find_gains(tree, classes.size());
    return tree;
  }

 private:
  double value(size_t leaf, size_t k) const { return values_[leaf * width_ + k]; }

  void read_surrogates(const Record& arrays, const ForeignColumns& columns) {
    ForeignSplits tests(arrays, "surrogates.", columns);
    const ForeignArray nodes(arrays, "surrogates.node"), reversed(arrays, "surrogates.reversed"),
        agreements(arrays, "surrogates.agreement"), adjusted(arrays, "surrogates.adjusted");
    for (size_t k = 0; k < nodes.size(); ++k) {
      Surrogate& each =
          surrogates_[nodes.index(k, starts_.back())].emplace_back(tests.surrogate(k));
      each.is_reversed = reversed[k] == 1, each.serves_unlisted = true;
      each.agreement = std::clamp(agreements[k], 0.0, 1.0),
      each.adjusted = std::clamp(adjusted[k], 0.0, 1.0);
    }
  }

  template <class Fill>
  FlatTree write(size_t t, TreeWriter writer, Fill fill) {
    const size_t first = starts_[t], count = starts_[t + 1] - first;
    std::vector<size_t> pending{first};
    for (size_t written = 0; !pending.empty(); ++written) {
      if (written == count) refuse_import("a tree of it leads in a circle");
      const size_t i = pending.back();
      pending.pop_back();
      Node node;
      if (left_[i] < 0) {
        node.rows = rows_.size() ? rows_.index(i, kMaxRows) : 0;
        node.weight = std::max(kLeastWeight, weights_[i]),
        node.loss = std::max(0.0, losses_.or_zero(i));
        fill(leaf_of_[i], node), writer.add_leaf(node);
        continue;
      }
      if (const auto found = surrogates_.find(i); found != surrogates_.end())
        node.surrogates = &found->second;
      node.rule = splits_.rule(i, node.surrogates), node.loss = std::max(0.0, gains_.or_zero(i));
      writer.add_split(node);
      pending.push_back(first + right_.index(i, count)),
          pending.push_back(first + left_.index(i, count));
    }
    return writer.finish();
  }

  // The leaf's loss is its Gini impurity.
  void fill_classes(size_t leaf, const std::vector<u32>& classes, std::vector<LeafEntry>& entries,
                    Node& node) const {
    node.loss = node.weight;
    for (size_t k = 0; k < classes.size(); ++k) {
      const double share = value(leaf, k);
      if (share > 0) entries.push_back({classes[k], share * node.weight});
      node.loss = std::max(0.0, node.loss - share * share * node.weight);
    }
    if (entries.empty()) refuse_import("a leaf of it predicts no class");
    std::sort(entries.begin(), entries.end(),
              [](const LeafEntry& a, const LeafEntry& b) { return a.output < b.output; });
    node.value = predicted_.size() ? classes[predicted_.index(leaf, classes.size())]
                                   : majority({entries.data(), entries.size()});
    if (entries.size() == 1 && entries[0].output == node.value) entries.clear();
  }

  // A split gains the fall in squared error, or in Gini impurity, that its children's means show.
  void find_gains(FlatTree& tree, size_t classes) const {
    const NodeStatistics nodes(tree, false);
    Numbers means = width_ > 1 ? Numbers(tree.nodes.size() * width_) : nodes.value;
    const auto keep = [&](size_t i, Span<const LeafEntry> entries) {
      for (const LeafEntry& entry : entries)
        means[i * width_ + entry.output] = entry.value / (classes ? nodes.weight[i] : 1);
    };
    if (width_ > 1) classes ? for_each_distribution(tree, keep) : for_each_mean_vector(tree, keep);
    for (size_t i = 0, split = 0; i < tree.nodes.size(); ++i) {
      if (tree.nodes[i].is_leaf()) continue;
      const size_t left = i + 1, right = i + tree.nodes[i].link;
      double squares = 0;
      for (size_t k = 0; k < width_; ++k) {
        const double gap = means[left * width_ + k] - means[right * width_ + k];
        squares += gap * gap / static_cast<double>(classes ? 1 : width_);
      }
      tree.gains[split++] = squares * nodes.weight[left] * nodes.weight[right] / nodes.weight[i];
    }
  }

  const Schema& schema_;
  ForeignSplits splits_;
  const ForeignArray sizes_, left_, right_, gains_, rows_, weights_, losses_, values_, predicted_;
  std::vector<size_t> starts_{0};  // of each tree's nodes
  std::vector<u32> leaf_of_;       // for each node, the leaves before it
  std::map<size_t, Surrogates> surrogates_;
  size_t width_;
};

Outcome several_targets(size_t count) {
  Outcome outcome;
  if (count > 1) outcome.targets.resize(count);
  return outcome;
}

Ensemble import_booster(const Record& arrays, TreeImporter& importer,
                        const std::vector<u32>& classes) {
  const Numbers& initial = arrays.numbers_in("initial");
  const ForeignArray outputs(arrays, "trees.output");
  const bool is_binary = classes.size() == 2;
  if (classes.size() == 1) refuse_import("it has a single class");
  // We keep one score for two classes: the log-odds of the later. A softmax has one for each.
  std::vector<size_t> places;
  Numbers scales(initial.size(), ForeignArray(arrays, "scale")[0]);
  for (size_t k = 0; k < initial.size(); ++k) {
    places.push_back(classes.empty() ? k : is_binary ? 0 : classes.at(k));
    if (is_binary && classes[initial.size() == 1 ? 1 : k] == 0) scales[k] = -scales[k];
  }
  ScoreSum sum(is_binary                        ? Link::logit
               : !classes.empty()               ? Link::softmax
               : arrays.has_word("link", "log") ? Link::log
                                                : Link::identity,
               Numbers(is_binary ? 1 : initial.size()));
  for (size_t k = 0; k < initial.size(); ++k)
    sum.initial_scores.at(places[k]) += scales[k] * initial[k];

  // A tree whose leaves have several numbers becomes a tree for each.
  std::vector<std::vector<FlatTree>> by_score(sum.initial_scores.size());
  for (size_t t = 0; t < importer.size(); ++t) {
    for (size_t k = 0; k < importer.width(); ++k) {
      const size_t output = importer.width() > 1 ? k : outputs.index(t, initial.size());
      by_score[places.at(output)].push_back(importer.scores(t, k, scales[output]));
    }
  }
  Ensemble ensemble = start_ensemble(std::move(sum), nullptr, classes.size(),
                                     several_targets(classes.empty() ? initial.size() : 1));
  for (size_t round = 0; round < by_score[0].size(); ++round) {
    for (std::vector<FlatTree>& trees : by_score) {
      if (trees.size() != by_score[0].size())
        refuse_import("its outputs have unequal numbers of trees");
      ensemble.trees.push_back(std::move(trees[round]));
    }
  }
  return ensemble;
}

Ensemble import_means(bool is_single, TreeImporter& importer, const std::vector<u32>& classes) {
  auto criterion = make_criterion({classes.empty() ? "squared_error" : "gini"});
  const Outcome outcome = several_targets(classes.empty() ? importer.width() : 1);
  if (!outcome.targets.empty()) criterion = for_several_targets(std::move(criterion));
  Ensemble ensemble = start_ensemble(TreeMean(), criterion, classes.size(), outcome);
  if (is_single) ensemble.combine_by(SingleTree());
  for (size_t t = 0; t < importer.size(); ++t)
    ensemble.trees.push_back(importer.means(t, *criterion, classes));
  return ensemble;
}

}  // namespace

Model import_model(const Record& arrays) {
  ForeignColumns columns(arrays);
  ForeignClasses labels(arrays);
  TreeImporter importer(arrays, columns);
  const std::string& type = arrays.texts_in("type").at(0);
  const bool boosts = type == "GradientBoosting";
  Ensemble ensemble = boosts ? import_booster(arrays, importer, labels.positions)
                             : import_means(type == "DecisionTree", importer, labels.positions);

  ensemble.outcome.has_offset = arrays.numbers_in("offset") == Numbers{1};
  if (ensemble.outcome.has_offset && (!boosts || ensemble.trees_per_round() > 1))
    throw InputError("offset is for a booster of one number or of two classes");

  Record parameters, results;
  parameters.texts("mode") = {labels.positions.empty() ? "regression" : "classification"};
  if (type != "DecisionTree")
    parameters.numbers("ntrees") = {static_cast<double>(ensemble.rounds())};
  if (boosts) {
    parameters.texts("loss") =
        arrays.texts_in("loss").empty() ? Texts{kFunction} : arrays.texts_in("loss");
    const Numbers& signs = arrays.numbers_in("monotonic_cst");
    if (std::any_of(signs.begin(), signs.end(), [](double sign) { return sign != 0; }))
      parameters.numbers("monotonic_cst") = signs;
    // A limit that a file lacks would be read as none, which for this one is the exact search.
    parameters.numbers("max_bins") = {255};
  } else {
    parameters.texts("criterion") = {ensemble.criterion->settings().name};
  }
  results.texts("imported.from") = arrays.texts_in("from");
  return loadable({type, std::move(parameters), columns.schema, std::move(labels.classes),
                   std::move(ensemble), std::move(results)});
}

}  // namespace vectorforge
