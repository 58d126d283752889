#include "feature_steps.hpp"

#include "../model/fallbacks.hpp"
#include "phrases.hpp"
#include "term_steps.hpp"

namespace vectorforge {

namespace {

Value finite_or_missing(Value x) {
  Program& program = *x.program;
  const Value none = program.constant(kMissing);
  return if_above(program.constant(kInfinity), x,
                  if_above(x, program.constant(-kInfinity), x, none), none);
}

// Arithmetic on the user's numbers, which may be of any size.
Value unbounded(Op op, Value a, Value b) {
  Step step{op};
  step.may_leave_range = true;
  return a.program->add(std::move(step), {a, b});
}

// A number for each run of whole codes. A run lasts until the next one starts.
struct Run {
  double start, number;
};

// Appends a balanced tree that finds a code's run.
void add_search(Span<const Run> runs, ExportedTree& tree) {
  const size_t own = tree.nodes.size(), half = runs.size / 2;
  ExportedNode& node = tree.nodes.emplace_back();
  if (runs.size == 1) {
    node.first = static_cast<u32>(tree.entries.size()), node.count = 1;
    return tree.entries.push_back({0, runs[0].number});
  }
  node.threshold = runs[half].start - 0.5;
  add_search(runs.first(half), tree);
  tree.nodes[own].right = static_cast<u32>(tree.nodes.size() - own);
  add_search(runs.after(half), tree);
}

// The number of a code, or `other` if it has none. Every target can follow a tree, and so takes
// a time that grows only with the logarithm of the number of codes.
Value number_of_code(Value code, const std::map<double, double>& numbers, double other) {
  std::vector<Run> runs{{0, other}};
  for (const auto& [start, number] : numbers) {
    if (runs.back().start == start) runs.pop_back();
    runs.push_back({start, number}), runs.push_back({start + 1, other});
  }
  Step step{Op::trees};
  step.sum.features = 1;
  add_search({runs.data(), runs.size()}, step.sum.trees.emplace_back());
  return code.program->add(std::move(step), {code, code.program->constant(0)});
}

}  // namespace

FeatureSteps::FeatureSteps(Program& program, const Model& model, const ExportedColumns& columns)
    : program_(program), model_(model), values_(model.feature_count()) {
  for (size_t j = 0; j < columns.size(); ++j) {
    values_[j] = read_column(program, columns[j], model.feature(j));
    if (const auto term = model.schema.terms.find(j);
        term != model.schema.terms.end() && columns[j].name == term->second.source) {
      terms_[j] = &term->second;
      values_[j] = term_argument(term->second, values_[j]);
    }
  }
  std::vector<u32> computed;
  std::map<u32, std::vector<u32>> of_words;  // by column
  for (const u32 j : features_read(model.ensemble, model.feature_count())) {
    if (j < columns.size()) continue;
    const DerivedFeature& feature = derived(j);
    (reads_words(feature.kind) ? of_words[feature.sources[0]] : computed).push_back(j);
    for (size_t k = 0; k < feature.labels(); ++k) {
      LabelCodes& codes = codes_[feature.sources[k]];
      for (const auto& [first, second] : feature.keys)
        codes.by_key_part.emplace(k == 0 ? first : second, codes.other());
    }
  }
  for (const u32 j : computed) values_[j] = finite_or_missing(derive(derived(j)));
  for (const auto& [column, features] : of_words) add_words(column, features);
}

double FeatureSteps::threshold(size_t feature, double own) const {
  const auto term = terms_.find(feature);
  return term == terms_.end() ? own : argument_threshold(*term->second, own);
}

const DerivedFeature& FeatureSteps::derived(u32 feature) const {
  const FeatureMap& map = model_.ensemble.features;
  return map.derived()[feature - map.first_derived()];
}

Value FeatureSteps::number(u32 column) {
  const auto term = terms_.find(column);
  if (term == terms_.end()) return values_[column];
  if (!term_values_.count(column))
    term_values_[column] = term_value(*term->second, values_[column]);
  return term_values_[column];
}

Value FeatureSteps::label_code(u32 column) {
  LabelCodes& codes = codes_.at(column);
  if (!codes.value) {
    const Feature& feature = model_.feature(column);
    std::vector<std::pair<std::string, double>> labels;
    for (const auto& [part, code] : codes.by_key_part) {
      if (part > 0) labels.emplace_back(feature.levels[part - 1], code);
    }
    codes.value = look_up(values_[column], feature, std::move(labels), codes.other(), 0);
  }
  return *codes.value;
}

Value FeatureSteps::derive(const DerivedFeature& feature) {
  const FeatureKind kind = feature.kind;
  if (is_calendar(kind)) {
    const Value seconds = number(feature.sources[0]);
    return calendar_part(feature.part(),
                         feature.numbers.empty() ? seconds : seconds + feature.numbers[0]);
  }
  if (kind == FeatureKind::direction) return direction(feature);
  if (kind == FeatureKind::centred) {
    const Value mean = number_of_key(feature);
    return unbounded(Op::subtract, number(feature.sources[1]), mean);
  }
  if (is_lookup(kind)) return number_of_key(feature);
  if (kind != FeatureKind::sum && kind != FeatureKind::product)
    throw InputError("an export cannot compute the feature " + feature.name);
  // A partial result that is not finite never becomes finite again, so a target may lose it.
  Value result = number(feature.sources[0]);
  for (size_t k = 1; k < feature.sources.size(); ++k) {
    const bool is_inverse = feature.numbers[k] < 0;
    const Op op = kind == FeatureKind::sum ? (is_inverse ? Op::subtract : Op::add)
                                           : (is_inverse ? Op::divide : Op::multiply);
    result = unbounded(op, result, number(feature.sources[k]));
  }
  return result;
}

Value FeatureSteps::direction(const DerivedFeature& feature) {
  Value sum = program_.constant(0);
  for (size_t k = 0; k < feature.sources.size(); ++k) {
    const Value x = number(feature.sources[k]);
    const auto own = [&](size_t i) { return program_.constant(feature.numbers[4 * k + i]); };
    const Value low = own(0), high = own(1), centre = own(2), slope = own(3);
    // A missing x is below nothing. It is taken for the centre, and so adds 0.
    const Value if_low = if_above(program_.constant(kInfinity), x, low, centre);
    const Value kept = if_above(x, low, if_above(x, high, high, x), if_low);
    sum = sum + unbounded(Op::multiply, kept - centre, slope);
  }
  return sum;
}

// The codes of two labels are the digits of one code.
Value FeatureSteps::number_of_key(const DerivedFeature& feature) {
  const LabelCodes& first = codes_.at(feature.sources[0]);
  const LabelCodes* second = feature.labels() == 2 ? &codes_.at(feature.sources[1]) : nullptr;
  const double base = second ? second->other() + 1 : 1;
  std::map<double, double> numbers;
  for (size_t k = 0; k < feature.keys.size(); ++k) {
    const auto [a, b] = feature.keys[k];
    numbers[first.by_key_part.at(a) * base + (second ? second->by_key_part.at(b) : 0)] =
        feature.numbers[k];
  }
  Value code = label_code(feature.sources[0]);
  if (second) code = code * base, code = code + label_code(feature.sources[1]);
  return number_of_code(code, numbers, feature.numbers.back());
}

void FeatureSteps::add_words(u32 column, const std::vector<u32>& features) {
  Step step{Op::phrases};
  Texts& phrases = step.labels;
  for (const u32 j : features)
    phrases.insert(phrases.end(), derived(j).phrases.begin(), derived(j).phrases.end());
  std::sort(phrases.begin(), phrases.end());
  phrases.erase(std::unique(phrases.begin(), phrases.end()), phrases.end());
  if (!std::all_of(phrases.begin(), phrases.end(), is_phrase))
    throw InputError("the model has a phrase that no text can have, so its file is damaged");

  step.results = static_cast<u32>(features.size());
  step.numbers.resize(features.size() * phrases.size());
  for (size_t k = 0; k < features.size(); ++k) {
    const DerivedFeature& feature = derived(features[k]);
    for (size_t i = 0; i < feature.phrases.size(); ++i) {
      const auto found = std::lower_bound(phrases.begin(), phrases.end(), feature.phrases[i]);
      step.numbers[k * phrases.size() + static_cast<size_t>(found - phrases.begin())] +=
          feature.numbers[i];
    }
  }
  const Value head = program_.add(std::move(step), {values_[column]});
  for (u32 k = 0; k < features.size(); ++k) values_[features[k]] = {&program_, head.id + k};
}

}  // namespace vectorforge
