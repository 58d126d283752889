#include "surrogate_storage.hpp"

#include "../data/training_set.hpp"
#include "storage.hpp"

namespace vectorforge {

namespace {

constexpr char kUnlisted[] = "surrogates.unlisted";

// The arrays, as Numbers& for writing or as ArrayReader for reading.
template <class Array>
struct SurrogateArrays {
  template <class Open>
  explicit SurrogateArrays(Open open)
      : nodes(open("surrogates.node")),
        features(open("surrogates.column")),
        thresholds(open("surrogates.threshold")),
        reversed(open("surrogates.reversed")),
        sizes(open("surrogates.size")),
        codes(open("surrogates.level")),
        agreements(open("surrogates.agreement")),
        adjusted(open("surrogates.adjusted")) {}

  Array nodes, features, thresholds, reversed, sizes, codes, agreements, adjusted;
};

Surrogate read_surrogate(SurrogateArrays<ArrayReader>& in, const Schema& schema) {
  Surrogate surrogate;
  surrogate.feature = in.features.index(schema.features.size());
  const Feature& feature = schema.features[surrogate.feature];
  if (feature.kind == Kind::text || schema.omitted_labels.count(surrogate.feature))
    in.features.reject("names a column that cannot be a surrogate");
  surrogate.is_by_level = has_levels(feature.kind);
  if (feature.kind == Kind::category) {
    for (std::vector<u32>* side : {&surrogate.left, &surrogate.right}) {
      for (u32 count = in.sizes.index(feature.levels.size() + 1); count > 0; --count) {
        const u32 code = in.codes.index(feature.levels.size());
        if (surrogate.goes_right(code) || (!side->empty() && code < side->back()))
          in.codes.reject("is not in order");
        side->push_back(code);
      }
    }
  } else {
    surrogate.threshold = in.thresholds.number(-kInfinity, kInfinity);
    surrogate.is_reversed = in.reversed.index(2);
  }
  surrogate.agreement = in.agreements.number(0, 1), surrogate.adjusted = in.adjusted.number(0, 1);
  return surrogate;
}

}  // namespace

void write_surrogates(const FlatTree& tree, const std::string& prefix, Record& record) {
  if (tree.surrogates.empty()) return;
  SurrogateArrays<Numbers&> out(
      [&](const char* name) -> Numbers& { return record.numbers(prefix + name); });
  for (size_t node = 0; node < tree.surrogates.size(); ++node) {
    for (const Surrogate& each : tree.surrogates[node]) {
      out.nodes.push_back(static_cast<double>(node)), out.features.push_back(each.feature);
      if (each.serves_unlisted) record.numbers(prefix + kUnlisted) = {1};
      out.agreements.push_back(each.agreement), out.adjusted.push_back(each.adjusted);
      if (!std::isnan(each.threshold)) {
        out.thresholds.push_back(each.threshold), out.reversed.push_back(each.is_reversed);
        continue;
      }
      for (const std::vector<u32>* side : {&each.left, &each.right}) {
        out.sizes.push_back(static_cast<double>(side->size()));
        out.codes.insert(out.codes.end(), side->begin(), side->end());
      }
    }
  }
}

void read_surrogates(const Record& record, const std::string& prefix, const Schema& schema,
                     FlatTree& tree) {
  SurrogateArrays<ArrayReader> in(
      [&](const char* name) { return ArrayReader(record, prefix + name); });
  while (in.nodes.remaining()) {
    const u32 node = in.nodes.index(tree.nodes.size());
    if (tree.nodes[node].is_leaf() || node + 1 < tree.surrogates.size())
      in.nodes.reject("does not list splits in order");
    tree.surrogates.resize(node + 1);
    if (tree.surrogates[node].size() == kMaxSurrogates) in.nodes.reject("has too many elements");
    tree.surrogates[node].push_back(read_surrogate(in, schema));
    tree.surrogates[node].back().serves_unlisted = record.find(prefix + kUnlisted);
    tree.nodes[node].code |= FlatNode::has_surrogates;
  }
  for (const ArrayReader* array : {&in.features, &in.thresholds, &in.reversed, &in.sizes, &in.codes,
                                   &in.agreements, &in.adjusted}) {
    array->expect_end();
  }
}

}  // namespace vectorforge
