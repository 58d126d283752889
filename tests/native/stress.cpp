// Fits, failed fits and interrupted fits of every tree model on three threads, for the sanitizers.
//
//   stress FITS [FOLDER]   also saves small models in FOLDER, as seeds for the fuzzer
#include "core/api/fit.hpp"
#include "core/io/files.hpp"
#include "core/io/storage.hpp"
#include "exercise.hpp"

#include <cstdio>

using namespace vectorforge;

namespace {

struct Interrupt {};

// Ten columns, of which the last two are categories, with gaps in all.
struct Data {
  Data(size_t rows, Random& random) : cells(rows * 8), codes(rows * 2), y(rows), weights(rows) {
    for (double& cell : cells) cell = random.below(20) ? random.fraction() : kMissing;
    for (i32& code : codes) code = static_cast<i32>(random.below(rows < 100 ? 5 : 90)) - 1;
    for (size_t i = 0; i < rows; ++i) {
      y[i] = static_cast<double>(random.below(2) + (cells[i * 8] > 0.5));
      weights[i] = random.fraction(), flags.push_back(i % 3 > 0), groups.push_back(i % 13);
      for (u32 j = 0; j < 8; ++j) {
        if (!(cells[i * 8 + j] < 0.7)) indices.push_back(j), stored.push_back(cells[i * 8 + j]);
      }
      starts.push_back(stored.size());
    }
  }

  // The sparse form has the numbers, with the lower ones as zeros.
  Examples examples(bool weighted, bool is_sparse) const {
    Examples result;
    result.table.rows = y.size();
    for (size_t j = 0; j < 8; ++j) {
      result.table.columns.push_back(
          {&cells[j], 64, Storage::float64, j ? Kind::number : Kind::time, {}, {}});
    }
    Texts levels;
    for (size_t k = 0; k < (y.size() < 100 ? 4 : 89); ++k) levels.push_back(std::to_string(k));
    result.table.columns.push_back({&codes[0], 8, Storage::int32, Kind::category, levels, {}});
    result.table.columns.push_back({&codes[1], 8, Storage::int32, Kind::ordered, levels, {}});
    if (is_sparse) {
      const SparseLines lines{starts, indices.data(), stored.data()};
      result.table = {y.size(), {}, {}, std::make_shared<SparseMatrix>(y.size(), 8, lines, true)};
    }
    const auto add = [&](Role role, const Numbers& values) {
      result.labels.push_back(
          {role, {values.data(), 8, Storage::float64, Kind::number, {}, {}}, values.size()});
    };
    add(Role::target, y);
    if (weighted) add(Role::weight, weights);
    return result;
  }

  Numbers cells;
  std::vector<i32> codes;
  Numbers y, weights, flags, groups, stored;
  std::vector<u32> indices;
  std::vector<size_t> starts{0};
};

FitRequest random_request(const Data& data, Random& random) {
  const Learner& learner = learners()[random.below(learners().size())];
  const bool weighted = random.below(3) == 0, is_sparse = random.below(4) == 0;
  FitRequest request{learner.name, {}, data.examples(weighted, is_sparse)};
  const bool classes = random.below(2);
  // A third of the fits have a second target, an offset or events. Some of those are refused.
  const size_t extra = random.below(9);
  if (extra < 3) {
    const Role role = extra == 0 ? Role::target : extra == 1 ? Role::offset : Role::event;
    auto& labels = request.training.labels;
    labels.insert(labels.begin() + 1, {role, number_column(data.flags.data()), data.flags.size()});
  }
  // A third have groups, which for a ranking are its queries.
  if (random.below(3) == 0) {
    request.training.labels.push_back(
        {Role::group, number_column(data.groups.data()), data.groups.size()});
  }
  Record wanted;
  const std::pair<const char*, double> numbers[] = {
      {"ntrees", 3},
      {"max_depth", data.y.size() < 100 ? 3 : 5 + random.below(5)},
      {"min_samples_leaf", 1 + random.below(2)},
      {"seed", random.below(100)},
      {"oob_score", random.below(2)},
      {"oob_importance", random.below(2)},
      {"keep_targets", !classes && extra >= 3},
      {"learning_rate", 0.5},
      {"l2_regularization", random.below(2)},
      {"validation_fraction", 0.2}};
  for (const auto& [name, value] : numbers) wanted.numbers(name) = {value};
  if (random.below(2)) wanted.texts("max_bins") = kNone;
  if (random.below(4) == 0) wanted.numbers("max_leaf_nodes") = {12};
  if (random.below(4) == 0) wanted.numbers("early_stopping_rounds") = {2};
  if (!classes && random.below(4) == 0) wanted.numbers("intervals") = {1};
  if (learner.boosts_gradients && random.below(4) == 0) {
    wanted.texts("ntrees") = {"auto"}, wanted.numbers("early_stopping_rounds") = {1};
  }
  if (learner.name == "DecisionTree" && random.below(4) == 0) wanted.texts("ccp_alpha") = {"cv"};
  if (learner.name == "DecisionTree" && !is_sparse) wanted.numbers("surrogates") = {2};
  if (learner.name == "DecisionTree" && !wanted.find("max_leaf_nodes") && random.below(3) == 0) {
    wanted.texts("splitter") = {random.below(2) ? "optimal" : "lookahead"};
    wanted.numbers("max_depth") = {data.y.size() < 100 ? 3.0 : 2.0};
  }
  if (learner.name == "AdditiveBoosting") wanted.numbers("max_bins") = {32};
  wanted.texts("mode") = {classes ? "classification" : "regression"};

  for (const Parameter& row : learner.parameters) {
    if (const auto* value = wanted.find(row.name))
      request.parameters.entries.push_back({row.name, *value});
    // Any loss of the table, or the default. One that does not suit the mode is refused.
    if ((row.name == "criterion" || row.name == "loss") && random.below(2)) {
      request.parameters.texts(row.name) = {row.range.words[random.below(row.range.words.size())]};
      if (request.parameters.texts(row.name)[0] == "quantile") wanted.numbers("quantile") = {0.3};
    }
  }
  return request;
}

}  // namespace

int main(int count, char** arguments) {
  const size_t fits = count > 1 ? std::stoul(arguments[1]) : 100;
  Random random(1);
  const Data small(40, random), large(24'000, random);
  size_t finished = 0, refused = 0, interrupted = 0;
  for (size_t i = 0; i < fits; ++i) {
    const bool is_large = i % 10 == 0;
    FitRequest request = random_request(is_large ? large : small, random);
    Runtime runtime{3, {}, {}};
    if (i % 20 == 0) runtime.poll = [] { throw Interrupt{}; };
    if (i % 7 == 3) request.parameters.numbers("seed") = {-1};
    try {
      const Model model = fit_model(std::move(request), runtime).model;
      testing::exercise(model, runtime, is_large ? 300 : 9);
      if (count > 2 && !is_large && i < 100) {
        write_atomically(std::string(arguments[2]) + "/" + std::to_string(i),
                         pack(to_record(model)));
      }
      ++finished;
    } catch (const InputError&) {
      ++refused;
    } catch (const Interrupt&) {
      ++interrupted;
    }
  }
  std::printf("%zu finished, %zu refused, %zu interrupted\n", finished, refused, interrupted);
  return finished > fits / 3 && refused > 0 && interrupted > 0 ? 0 : 1;
}
