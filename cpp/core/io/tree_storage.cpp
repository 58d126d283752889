// The trees of a model file. They lie end to end, in preorder, in arrays that they share.
// Reading checks their lengths and indices, and value_rules.cpp checks their other numbers.
#include "../criteria/log_rank.hpp"
#include "../data/survival.hpp"
#include "../model/survival_curves.hpp"
#include "storage.hpp"
#include "surrogate_storage.hpp"

namespace vectorforge {

namespace {

// The values of "nodes.kind". A split is kSplit plus any of the other three.
constexpr u32 kLeaf = 0, kSplit = 1, kMissingRight = 2, kRightIsHeavier = 4, kSawMissing = 8;

// The arrays of Ensemble::unpruned have the same names, after this prefix.
constexpr char kUnpruned[] = "unpruned.";

// Survival trees without this array hold mean log-rank scores.
constexpr char kLogRisks[] = "survival.log_risks";

// The arrays, as Numbers& for writing or as ArrayReader for reading.
template <class Array>
struct TreeArrays {
  template <class Open>
  explicit TreeArrays(Open open)
      : exponents(open("trees.weight_exponent")),
        kinds(open("nodes.kind")),
        features(open("splits.column")),
        thresholds(open("splits.threshold")),
        gains(open("splits.gain")),
        split_values(open("splits.value")),
        subset_sizes(open("subsets.size")),
        codes(open("subsets.level")),
        values(open("leaves.value")),
        rows(open("leaves.rows")),
        weights(open("leaves.weight")),
        losses(open("leaves.loss")),
        vote_counts(open("leaves.votes")),
        vote_labels(open("votes.class")),
        vote_weights(open("votes.weight")) {}

  Array exponents, kinds, features, thresholds, gains, split_values, subset_sizes, codes, values,
      rows, weights, losses, vote_counts, vote_labels, vote_weights;
};

template <class Values>
void append(Numbers& to, const Values& values) {
  to.insert(to.end(), values.begin(), values.end());
}

// The length of the leaves' vectors, or 0 if they have none.
size_t vector_width(const Ensemble& ensemble) {
  if (ensemble.has_vector_leaves()) return ensemble.leaf_width();
  return ensemble.leaves_have_curves() ? time_code_count(ensemble.outcome.event_times.size()) : 0;
}

class TreeReader {
 public:
  TreeReader(const Record& record, const std::string& prefix, const Schema& schema,
             const Ensemble& ensemble)
      : in_([&](const char* name) { return ArrayReader(record, prefix + name); }),
        schema_(schema),
        criterion_(ensemble.criterion.get()),
        classes_(ensemble.trees_have_classes() ? ensemble.classes : 0),
        width_(vector_width(ensemble)),
        is_dense_(ensemble.has_joint_trees() && !ensemble.outcome.has_several_classifications()) {}

  bool has_more() const { return in_.exponents.remaining(); }

  FlatTree read_tree() {
    const int exponent = static_cast<int>(in_.exponents.number(-2200, 2200));
    TreeWriter writer =
        criterion_ ? TreeWriter(schema_, *criterion_, exponent) : TreeWriter(schema_, exponent);
    total_rows_ = 0;
    while (!writer.is_complete()) {
      const u32 kind = in_.kinds.index(16);
      kind == kLeaf ? writer.add_leaf(read_leaf()) : writer.add_split(read_split(kind));
    }
    return writer.finish();
  }

  void expect_end() const {
    for (const ArrayReader* array :
         {&in_.exponents, &in_.kinds, &in_.features, &in_.thresholds, &in_.gains, &in_.split_values,
          &in_.subset_sizes, &in_.codes, &in_.values, &in_.rows, &in_.weights, &in_.losses,
          &in_.vote_counts, &in_.vote_labels, &in_.vote_weights}) {
      array->expect_end();
    }
  }

 private:
  Span<const u32> read_codes(size_t levels, std::vector<u32>& codes) {
    codes.resize(in_.subset_sizes.index(in_.codes.remaining() + 1));
    for (size_t i = 0; i < codes.size(); ++i) {
      codes[i] = in_.codes.index(levels);
      if (i > 0 && codes[i] <= codes[i - 1]) in_.codes.reject("is not in order");
    }
    return {codes.data(), codes.size()};
  }

  Node read_split(u32 kind) {
    if (!(kind & kSplit)) in_.kinds.reject("has an unknown value");
    Node node;
    Rule& rule = node.rule;
    rule.feature = in_.features.index(schema_.features.size());
    rule.missing_left = !(kind & kMissingRight);
    rule.left_is_heavier = !(kind & kRightIsHeavier);
    rule.saw_missing = kind & kSawMissing;
    const Feature& feature = schema_.features[rule.feature];
    if (feature.kind == Kind::category) {
      subset_.left = read_codes(feature.levels.size(), left_);
      subset_.right = read_codes(feature.levels.size(), right_);
      rule.subset = &subset_;
    } else {
      rule.threshold = in_.thresholds.number();
    }
    node.loss = in_.gains.number();
    if (criterion_ && criterion_->stores_split_values()) node.value = in_.split_values.number();
    return node;
  }

  Node read_leaf() {
    Node node;
    node.value = classes_ ? in_.values.index(classes_) : in_.values.number();
    node.rows = in_.rows.index(kMaxRows + 1 - total_rows_);
    total_rows_ += node.rows;
    node.weight = in_.weights.number();
    node.loss = in_.losses.number();
    if (!width_) return node;
    entries_.resize(in_.vote_counts.index(std::min(width_, in_.vote_labels.remaining()) + 1));
    if (!classes_ && entries_.size() < (is_dense_ ? width_ : 1))
      in_.vote_counts.reject("has a leaf with too few entries");
    for (size_t i = 0; i < entries_.size(); ++i) {
      entries_[i].output = in_.vote_labels.index(width_);
      entries_[i].value = in_.vote_weights.number();
      if (i > 0 && entries_[i].output <= entries_[i - 1].output)
        in_.vote_labels.reject("is not in order");
    }
    node.entries = entries_.data(), node.entry_count = static_cast<u32>(entries_.size());
    return node;
  }

  TreeArrays<ArrayReader> in_;
  const Schema& schema_;
  const Criterion* const criterion_;  // null for trees of scores
  const size_t classes_, width_;
  const bool is_dense_;  // whether a leaf must have every element of its vector
  size_t total_rows_ = 0;
  std::vector<u32> left_, right_;
  Subset subset_;
  std::vector<LeafEntry> entries_;
};

void write_arrays(Span<const FlatTree> trees, bool has_vectors, const std::string& prefix,
                  Record& record, Packer* packer) {
  TreeArrays<Numbers&> out(
      [&](const char* name) -> Numbers& { return record.numbers(prefix + name); });
  size_t leaves = 0;
  for (const FlatTree& tree : trees) leaves += tree.leaf_count();
  if (packer) leaves = std::min(leaves, Packer::kPieceSize);
  out.kinds.reserve(2 * leaves);
  for (Numbers* array : {&out.features, &out.thresholds, &out.gains, &out.values, &out.rows,
                         &out.weights, &out.losses}) {
    array->reserve(leaves);
  }
  for (const FlatTree& tree : trees) {
    out.exponents.push_back(tree.weight_exponent);
    for (const FlatNode& node : tree.nodes) {
      if (node.is_leaf()) {
        out.kinds.push_back(kLeaf), out.values.push_back(node.value);
        if (has_vectors) out.vote_counts.push_back(static_cast<double>(tree.entries_of(node).size));
        continue;
      }
      out.kinds.push_back(kSplit + kMissingRight * node.has(FlatNode::missing_right) +
                          kRightIsHeavier * node.has(FlatNode::right_is_heavier) +
                          kSawMissing * node.has(FlatNode::saw_missing));
      out.features.push_back(node.feature());
      if (!node.has(FlatNode::by_subset)) out.thresholds.push_back(node.value);
    }
    for (const FlatSubset& subset : tree.subsets) {
      out.subset_sizes.push_back(subset.left_count), out.subset_sizes.push_back(subset.right_count);
    }
    for (const LeafEntry& entry : tree.entries) {
      out.vote_labels.push_back(entry.output), out.vote_weights.push_back(entry.value);
    }
    append(out.codes, tree.codes);
    append(out.gains, tree.gains), append(out.split_values, tree.split_values);
    tree.leaf_rows.append_to(out.rows), tree.leaf_weights.append_to(out.weights);
    tree.leaf_losses.append_to(out.losses);
    if (packer && out.kinds.size() >= Packer::kPieceSize) packer->drain(record);
  }
}

}  // namespace

void write_trees(const Ensemble& ensemble, const std::string& prefix, Record& record,
                 Packer* packer) {
  if (has_log_risks(ensemble)) record.numbers(kLogRisks) = {1};
  const bool has_vectors = vector_width(ensemble) > 0;
  write_arrays({ensemble.trees.data(), ensemble.trees.size()}, has_vectors, prefix, record, packer);
  if (ensemble.combination->is_single_tree()) write_surrogates(ensemble.trees[0], prefix, record);
  if (!ensemble.unpruned) return;
  write_arrays({&*ensemble.unpruned, 1}, has_vectors, kUnpruned, record, packer);
  write_surrogates(*ensemble.unpruned, kUnpruned, record);
}

void read_trees(const Record& record, const std::string& prefix, const Schema& schema,
                Ensemble& ensemble) {
  if (ensemble.leaves_have_curves() && !record.find(kLogRisks))
    ensemble.criterion = mean_score_criterion();
  TreeReader reader(record, prefix, schema, ensemble);
  do {
    ensemble.trees.push_back(reader.read_tree());
  } while (reader.has_more());
  reader.expect_end();

  TreeReader unpruned(record, prefix + kUnpruned, schema, ensemble);
  if (ensemble.combination->is_single_tree()) {
    read_surrogates(record, prefix, schema, ensemble.trees[0]);
    if (unpruned.has_more())
      read_surrogates(record, prefix + kUnpruned, schema,
                      ensemble.unpruned.emplace(unpruned.read_tree()));
  }
  unpruned.expect_end();
}

}  // namespace vectorforge
