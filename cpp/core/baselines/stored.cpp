#include "stored.hpp"

#include "../io/storage.hpp"
#include "../support/text.hpp"
#include "array_parameters.hpp"

namespace vectorforge {

namespace {

void expect_finite(const Record& model, const std::string& name, size_t size,
                   double least = std::numeric_limits<double>::lowest()) {
  ArrayReader values(model, name);
  for (size_t i = 0; i < size; ++i) values.finite(least);
  values.expect_end();
}

void check_categories(const Record& model, const Schema& schema, bool allows_missing) {
  const size_t total = stored_numbers(model, "categories.value").size();
  const double* value = stored_numbers(model, "categories.value").data();
  ArrayReader counts(model, "categories.count"), booleans(model, "categories.boolean");
  size_t left = total;
  for (const Feature& feature : schema.features) {
    booleans.index(2);
    for (size_t count = counts.index(left + 1); count > 0; --count, --left, ++value) {
      const bool is_level = *value >= 0 && *value < static_cast<double>(feature.levels.size()) &&
                            *value == std::floor(*value);
      if (std::isnan(*value) ? !allows_missing : has_levels(feature.kind) && !is_level) {
        reject_file("it has a category out of range");
      }
    }
  }
  counts.expect_end(), booleans.expect_end();
  if (left || stored_texts(model, "categories.label").size() != total ||
      stored_texts(model, "categories.output").size() != total) {
    reject_file("its categories do not match their counts");
  }
}

void check_neighbours(const Record& model, size_t width, size_t classes, size_t k) {
  ArrayReader targets(model, "targets");
  stored_numbers(model, "rows", targets.remaining() * width);
  if (targets.remaining() < k) targets.reject("has too few numbers");
  while (targets.remaining()) classes ? targets.index(classes) : targets.finite();
}

void check(const Record& model) {
  const ArrayType type = array_type(model);
  if (type >= ArrayType::column_transformer) reject_file("it has a pipeline for a single model");
  read_metadata(model);

  Record parameters;
  try {
    parameters = checked_parameters(type, model.section("parameters."));
  } catch (const InputError& error) {
    reject_file(error.what());
  }
  for (const Record::Entry& entry : parameters.entries) {
    if (!model.find("parameters." + entry.name))
      reject_file("it lacks the parameter " + entry.name);
  }
  const auto count = [&](const char* name) { return size_t(parameters.numbers(name).at(0)); };
  const Schema schema = read_schema(model);
  const size_t width = schema.features.size(), classes = read_classes(model).size();
  const auto expect_rows = [&](const char* name, size_t rows) {
    if (rows > stored_numbers(model, name).size() / width) reject_file("a matrix lacks rows");
    expect_finite(model, name, rows * width);
  };
  const bool classifies = type == ArrayType::knn
                              ? ArrayReader(model, "parameters.mode").text() == "classification"
                              : type >= ArrayType::logistic;
  if (classifies != (classes > 0) || (type == ArrayType::logistic && classes != 2)) {
    reject_file("its classes do not suit the model");
  }
  switch (type) {
    case ArrayType::standard_scaler:
      expect_rows("mean", 1);
      return expect_finite(model, "sd", width, std::numeric_limits<double>::denorm_min());
    case ArrayType::min_max_scaler:
      return expect_rows("minv", 1), expect_rows("maxv", 1);
    case ArrayType::label_encoder:
      if (width != 1) reject_file("a LabelEncoder has one column");
      return check_categories(model, schema, false);
    case ArrayType::one_hot_encoder:
      return check_categories(model, schema, true);
    case ArrayType::knn:
      return check_neighbours(model, width, classes, count("k"));
    case ArrayType::kmeans:
      stored_numbers(model, "inertia", 1), expect_finite(model, "iterations", 1, 0);
      return expect_rows("centers", count("k"));
    case ArrayType::pca:
      expect_rows("mean", 1), expect_rows("components", count("n_components"));
      stored_numbers(model, "variance", count("n_components"));
      return expect_finite(model, "variance_ratio", count("n_components"), 0);
    default:
      const size_t scores = type == ArrayType::softmax ? classes : 1;
      expect_rows("mean", 1), expect_rows("coefficients", scores);
      return expect_finite(model, "at_mean", scores);
  }
}

}  // namespace

const Texts& array_type_names() {
  static const Texts names{"StandardScaler",
                           "MinMaxScaler",
                           "LabelEncoder",
                           "OneHotEncoder",
                           "KNN",
                           "KMeans",
                           "PCA",
                           "LinearRegression",
                           "RidgeRegression",
                           "LogisticRegression",
                           "SoftmaxRegression",
                           "ColumnTransformer",
                           "Pipeline"};
  return names;
}

ArrayType array_type(const Record& model) {
  return static_cast<ArrayType>(ArrayReader(model, "type").choice(array_type_names()));
}

ArrayType array_type(const std::string& name) {
  const Texts& names = array_type_names();
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) throw InputError("there is no model " + quoted(name));
  return static_cast<ArrayType>(found - names.begin());
}

const Numbers& stored_numbers(const Record& model, const char* name) {
  const auto* numbers = std::get_if<Numbers>(model.find(name));
  if (!numbers) reject_file(quoted(name) + " is not numbers");
  return *numbers;
}

const Numbers& stored_numbers(const Record& model, const char* name, size_t size) {
  const Numbers& numbers = stored_numbers(model, name);
  if (numbers.size() != size) reject_file(quoted(name) + " has the wrong length");
  return numbers;
}

const Texts& stored_texts(const Record& model, const char* name) {
  const auto* texts = std::get_if<Texts>(model.find(name));
  if (!texts) reject_file(quoted(name) + " is not text");
  return *texts;
}

void check_fitted_arrays(const Record& model) {
  require_loadable([&] { check_texts(model), check(model); });
}

std::string pack_arrays(const Record& model) {
  check(model);
  return pack(model);
}

Record unpack_arrays(std::string_view bytes) {
  Record model = unpack(bytes);
  check(model);
  return model;
}

}  // namespace vectorforge
