#include "bagging.hpp"

#include "draw.hpp"

#include "../data/schema.hpp"

#include <unordered_set>

namespace vectorforge {

namespace {

size_t read_draws(Parameters& parameters, size_t population, bool bootstrap, size_t all_rows) {
  if (!parameters.has("max_samples")) return population;
  const double given = parameters.number("max_samples");
  if (given == 0 || (given > 1 && given != std::floor(given))) {
    parameters.reject("max_samples", "a fraction above 0 and up to 1, or a whole number of rows");
  }
  const double rows = static_cast<double>(all_rows);
  if (!bootstrap && given > rows) {
    parameters.reject("max_samples", "at most the " + std::to_string(all_rows) +
                                         " rows that there are, without the bootstrap");
  }
  if (given > 1 && all_rows == population) return static_cast<size_t>(given);
  return share_of(population, given > 1 ? given / rows : given);
}

}  // namespace

Parameter max_samples_parameter() {
  return {"max_samples", Parameter::number, kNone, between(0, kMaxRows),
          "The rows that each tree draws: a fraction above 0 and up to 1, and else a count."};
}

ParameterTable BaggingVariants::parameter_rows() {
  return {
      {"balanced_subsample",
       Parameter::flag,
       kNone,
       {},
       "Drop-in classes only: whether the classes weigh the same in each tree's draw."},
      {"weighted_draws",
       Parameter::flag,
       kNone,
       {},
       "Drop-in classes only: whether a row's weight is its chance of being drawn."},
  };
}

BaggingVariants BaggingVariants::read(Parameters& parameters) {
  const auto is_on = [&](const char* name) {
    return parameters.has(name) && parameters.flag(name);
  };
  return {is_on("balanced_subsample"), is_on("weighted_draws")};
}

RowSampler::RowSampler(Parameters& parameters, size_t population, bool bootstrap, size_t rows)
    : population_(population),
      bootstrap_(bootstrap),
      count_(read_draws(parameters, population, bootstrap, std::max(rows, population))),
      seed_(parameters.integer("seed")) {}

std::vector<u64> RowSampler::indices(size_t tree) const {
  std::vector<u64> indices;
  indices.reserve(count_);
  std::unordered_set<u64> taken(bootstrap_ ? 0 : count_);
  const auto take = [&](size_t index) {
    indices.push_back(index);
    if (!bootstrap_) taken.insert(index);
  };
  draw(tree, take, [&](size_t index) { return taken.count(index) > 0; });
  return indices;
}

Bagging::Bagging(Parameters& parameters, Weights weights, size_t rows, bool bootstrap,
                 BaggingVariants variants, const Numbers& groups, size_t merged_copies)
    : weights_(std::move(weights)),
      rows_(rows),
      population_(weighted_rows(weights_, rows)),
      groups_(groups.empty() ? std::nullopt : std::optional(Groups(groups, population_))),
      sampler_(parameters, groups_ ? groups_->sizes.size() : population_.size(), bootstrap,
               population_.size() + merged_copies),
      balanced_(variants.balanced_subsample) {
  if (!variants.weighted_draws || !bootstrap || weights_.values.empty()) return;
  double total = 0;
  for (const u32 row : population_) cumulative_.push_back(total += weights_[row]);
}

Numbers Bagging::counts(size_t tree) const {
  Numbers counts(rows_);
  const size_t size = population_.size();
  if (groups_) {
    Numbers by_group(sampler_.population());
    for (const u64 group : sampler_.indices(tree)) by_group[group] += 1;
    for (size_t i = 0; i < size; ++i) counts[population_[i]] = by_group[groups_->of[i]];
    return counts;
  }
  if (cumulative_.empty()) {
    const auto count_at = [&](size_t index) -> double& {
      return counts[size == rows_ ? index : population_[index]];
    };
    sampler_.draw(
        tree, [&](size_t index) { count_at(index) += 1; },
        [&](size_t index) { return count_at(index) > 0; });
    return counts;
  }
  Random random = stream(tree).derive(Purpose::sampling);
  for (size_t draw = 0; draw < draws(); ++draw) {
    const double point = random.fraction() * cumulative_.back();
    const double* first = cumulative_.data();
    counts[population_.data()[std::upper_bound(first, first + size - 1, point) - first]] += 1;
  }
  return counts;
}

Weights Bagging::weights(size_t tree, const Target& target) const {
  if (!leaves_rows_out() && !balanced_) return weights_;
  Numbers drawn = counts(tree);
  const bool by_weight = !cumulative_.empty();
  const int exponent = by_weight ? 0 : weights_.exponent;
  if (!balanced_ && (by_weight || weights_.values.empty()))
    return {std::move(drawn), true, exponent};
  if (balanced_ && target.is_classification()) {
    const Numbers factors = balanced_weights(target, drawn);
    for (size_t row = 0; row < rows_; ++row) drawn[row] *= factors[target.class_of[row]];
  }
  for (size_t row = 0; !by_weight && row < rows_; ++row) drawn[row] *= weights_[row];
  Weights result = Weights::from(std::move(drawn));
  result.exponent += exponent;
  return result;
}

std::vector<u32> Bagging::out_of_bag(size_t tree) const {
  const Numbers drawn = counts(tree);
  std::vector<u32> rows;
  std::copy_if(population_.begin(), population_.end(), std::back_inserter(rows),
               [&](u32 row) { return drawn[row] == 0; });
  return rows;
}

}  // namespace vectorforge
