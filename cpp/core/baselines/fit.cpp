#include "array_model.hpp"

#include "../data/labels.hpp"
#include "../data/mode.hpp"
#include "../data/text_rules.hpp"
#include "../fitting/class_count.hpp"
#include "../io/storage.hpp"
#include "../support/arithmetic.hpp"
#include "../support/text.hpp"
#include "array_parameters.hpp"
#include "encoding.hpp"
#include "kmeans.hpp"
#include "linear.hpp"
#include "moments.hpp"

namespace vectorforge {

namespace {

double parameter(Record& model, const std::string& name) {
  return model.numbers("parameters." + name).at(0);
}

size_t count_at_most(Record& model, const std::string& name, size_t most, const std::string& what) {
  const size_t count = static_cast<size_t>(parameter(model, name));
  if (count > most) {
    throw InputError(name + " is " + std::to_string(count) + ", but X has only " +
                     counted(most, what, what + "s"));
  }
  return count;
}

Mode mode_of(ArrayType type, const Record& given) {
  if (type != ArrayType::knn)
    return type >= ArrayType::logistic ? Mode::classification : Mode::regression;
  Parameters parameters(array_parameters(type), given);
  return read_mode(parameters);
}

void read_target(ArrayType type, LabelColumn y, size_t rows, Mode mode, Record& model) {
  const std::string& name = model.texts("type")[0];
  if (y.kind == LabelKind::text && (type == ArrayType::linear || type == ArrayType::ridge)) {
    if (y.column.kind != Kind::text ||
        parse_column(y.column, y.rows, Kind::number, format_of_numbers(y.column.levels, "y"))) {
      throw InputError(name + " needs a numeric y, but y holds text");
    }
    y.kind = LabelKind::number;
  }
  if (type == ArrayType::logistic && y.kind == LabelKind::number) y.kind = LabelKind::nominal;
  const Labels labels({std::move(y)}, rows, mode);
  const Target& target = labels.target();
  target.check_class_codes(rows);
  if (type == ArrayType::logistic && target.classes.size() != 2) {
    throw InputError(name + " needs two classes, but y has " +
                     counted(target.classes.size(), "class", "classes") +
                     "; SoftmaxRegression takes any number");
  }
  if (type != ArrayType::knn) refuse_ids(labels, rows, /*scores_each_class=*/true);
  write_classes(target.classes, model);
  model.numbers("fit.example_rows").assign(target.example_row.begin(), target.example_row.end());
  model.numbers(type == ArrayType::knn ? "targets" : "fit.targets") =
      target.is_classification() ? Numbers(target.class_of.begin(), target.class_of.end())
                                 : Numbers(target.values(), target.values() + rows);
}

bool is_preset(const Record& given) {
  const Parameters parameters(array_parameters(ArrayType::standard_scaler), given);
  return parameters.has("mean") || parameters.has("sd");
}

// A StandardScaler that was given its `mean` and `sd`.
void preset_scaler(const Record& given, size_t width, Record& model) {
  for (const std::string name : {"mean", "sd"}) {
    const auto* values = std::get_if<Numbers>(given.find(name));
    const auto suits = [&](double x) { return std::isfinite(x) && (name == "mean" || x > 0); };
    if (!values || values->size() != width || !std::all_of(values->begin(), values->end(), suits)) {
      Parameters(array_parameters(ArrayType::standard_scaler), given)
          .reject(name, std::string("one finite") + (name == "sd" ? ", positive" : "") +
                            " number for each column");
    }
    model.numbers(name) = *values;
  }
}

double magnitude(const Moments& m) { return std::max(-m.lowest, m.highest); }

// PCA reports the variance of each component, which can be as large as that of all the columns.
void check_total_variance(const std::vector<Moments>& moments, const Schema& schema) {
  double variance = 0;
  size_t widest = 0;
  for (size_t j = 0; j < moments.size(); ++j) {
    variance += moments[j].sd * moments[j].sd;
    if (moments[j].sd > moments[widest].sd) widest = j;
  }
  // The factor leaves room for rounding.
  if (std::isfinite(2 * variance)) return;
  throw InputError("column " + quoted(schema.features[widest].name) +
                   " has a variance that is too large for a float; rescale it");
}

void fit_clusters(const NumericTable& table, const Schema& schema,
                  const std::vector<Moments>& moments, const Runtime& runtime, Record& model) {
  double largest = 0, widest = 0, variance = 0;
  size_t largest_column = 0;
  for (size_t j = 0; j < moments.size(); ++j) {
    if (magnitude(moments[j]) > largest) largest = magnitude(moments[j]), largest_column = j;
    widest = std::max(widest, moments[j].sd);
  }
  // Distances are measured in units of the largest value, and the square of a far smaller one is 0.
  constexpr double kWidestRatio = 0x1p450;
  const std::string hides = "column " + quoted(schema.features[largest_column].name) +
                            " has values so large that they hide the differences between other "
                            "values; rescale or drop it";
  if (widest > 0 && largest / widest > kWidestRatio) throw InputError(hides);
  const int exponent = exponent_above(largest);
  const PowerOfTwo scale(-exponent);
  for (const Moments& m : moments) variance += scale(m.sd) * scale(m.sd);
  const ClusterOptions options{
      count_at_most(model, "k", table.rows(), "row"),
      static_cast<size_t>(parameter(model, "n_init")),
      static_cast<size_t>(parameter(model, "max_iter")),
      parameter(model, "tol") * variance / static_cast<double>(table.width()),
      static_cast<u64>(parameter(model, "seed"))};
  Clusters clusters;
  try {
    clusters = find_clusters(table, exponent, options, runtime);
  } catch (const InputError& too_few_rows) {
    if (largest < kWidestRatio) throw;
    throw InputError(std::string(too_few_rows.what()) + ", or else " + hides);
  }
  model.numbers("centers") = std::move(clusters.centres);
  model.numbers("inertia") = {clusters.inertia};
  model.numbers("iterations") = {static_cast<double>(clusters.iterations)};
  model.numbers("fit.labels") = std::move(clusters.labels);
}

void fit_numeric(ArrayType type, const Table& table, const Schema& schema, const Runtime& runtime,
                 Record& model) {
  const bool allows_missing = type <= ArrayType::knn;
  const NumericTable numeric(table, schema, model.texts("type")[0], allows_missing);
  if (type == ArrayType::knn) {
    count_at_most(model, "k", table.rows, "row");
    model.numbers("rows") = numeric.copy(runtime);
    return;
  }
  if (type == ArrayType::pca) {
    count_at_most(model, "n_components", numeric.width(), "column");
    count_at_most(model, "n_components", table.rows, "row");
  }
  const std::vector<Moments> moments = column_moments(table, runtime);
  for (size_t j = 0; j < moments.size(); ++j) {
    const Moments& m = moments[j];
    const bool spans = m.count == 0 || std::isfinite(m.highest - m.lowest);
    if (!spans || (!allows_missing && m.count < static_cast<double>(table.rows))) numeric.check(j);
    if (!spans) {
      throw InputError("column " + quoted(schema.features[j].name) +
                       " has values whose difference is too large for a float; rescale it");
    }
    if (type == ArrayType::min_max_scaler) {
      model.numbers("minv").push_back(m.count > 0 ? m.lowest : 0);
      model.numbers("maxv").push_back(m.count > 0 ? m.highest : 0);
    } else if (type != ArrayType::kmeans) {
      model.numbers("mean").push_back(m.mean);
      // The standard deviation of a column that varies can still round to 0.
      const double least = m.lowest < m.highest ? std::numeric_limits<double>::denorm_min() : 1;
      model.numbers(allows_missing ? "sd" : "fit.sd").push_back(m.sd > 0 ? m.sd : least);
    }
  }
  if (type == ArrayType::kmeans) fit_clusters(numeric, schema, moments, runtime, model);
  if (type == ArrayType::pca) check_total_variance(moments, schema);
  if (type >= ArrayType::linear) prepare_linear_fit(moments, model);
}

}  // namespace

Record fit_arrays(const std::string& name, const Record& parameters, Table table,
                  std::optional<LabelColumn> y, const Runtime& runtime) {
  Record model;
  model.texts("type") = {name};
  const ArrayType type = array_type(name);
  model.add_section("parameters.", checked_parameters(type, parameters));
  const bool encodes = type == ArrayType::label_encoder || type == ArrayType::one_hot_encoder;
  const Schema schema = Schema::learn(table, encodes ? TextIs::labels : TextIs::interpreted);
  write_schema(schema, model);
  y ? read_target(type, std::move(*y), table.rows, mode_of(type, parameters), model)
    : write_classes({}, model);

  const size_t width = table.columns.size();
  if (encodes) {
    learn_categories(table, schema, stored_numbers(parameters, "booleans", width),
                     type == ArrayType::one_hot_encoder, model);
  } else if (type == ArrayType::standard_scaler && is_preset(parameters)) {
    preset_scaler(parameters, width, model);
  } else {
    fit_numeric(type, table, schema, runtime, model);
  }
  // The hosts finish PCA and the linear models, and then have them checked.
  if (type < ArrayType::pca) check_fitted_arrays(model);
  return model;
}

std::vector<size_t> varying_columns(Table table, const Record& arguments, const Runtime& runtime) {
  static const ParameterTable names{
      {"eps", Parameter::number, kNone, at_least(0), "The most variance of a constant column."}};
  const double eps = Parameters(names, arguments).number("eps");
  Schema::learn(table, TextIs::labels);
  const std::vector<Moments> moments = column_moments(table, runtime);
  std::vector<size_t> kept;
  for (size_t j = 0; j < moments.size(); ++j) {
    const Moments& m = moments[j];
    const bool unmeasured = has_levels(table.columns[j].kind) || std::isinf(m.highest - m.lowest);
    if (m.lowest < m.highest && (unmeasured || m.sd > std::sqrt(eps))) kept.push_back(j);
  }
  return kept;
}

}  // namespace vectorforge
