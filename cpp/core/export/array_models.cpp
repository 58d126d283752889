#include "array_models.hpp"

#include "../io/storage.hpp"

namespace vectorforge {

namespace {

Value equals(Value a, Value b) { return a.program->add(Op::equals, {a, b}); }

// For each of a column's stored categories, 1 where the column has it, and else 0.
Values indicators(Value column, const Feature& feature, Span<const double> categories) {
  Program& program = *column.program;
  if (has_levels(feature.kind)) {
    std::vector<std::pair<std::string, double>> codes;
    for (const double code : categories) {
      if (!std::isnan(code)) codes.emplace_back(feature.levels[static_cast<size_t>(code)], code);
    }
    column = look_up(column, feature, std::move(codes), kUnseenLevel, kMissing);
  }
  Values result;
  for (const double category : categories)
    result.push_back(std::isnan(category) ? 1 - equals(column, column)
                                          : equals(column, program.constant(category)));
  return result;
}

Value label_code(Value column, const Feature& feature, const Numbers& categories) {
  Program& program = *column.program;
  std::vector<std::pair<std::string, double>> codes;
  Numbers from_one;
  for (size_t k = 0; k < categories.size(); ++k) {
    from_one.push_back(static_cast<double>(k + 1));
    if (has_levels(feature.kind))
      codes.emplace_back(feature.levels[static_cast<size_t>(categories[k])],
                         static_cast<double>(k));
  }
  const Value none = program.constant(kMissing);
  if (has_levels(feature.kind))
    return look_up(column, feature, std::move(codes), kMissing, kMissing);
  if (categories.empty()) return none;
  const Value found = program.add(
      Op::dot, indicators(column, feature, {categories.data(), categories.size()}), from_one);
  return if_above(found, program.constant(0), found - 1, none);
}

Values one_hot(const Record& model, const Schema& schema, const Values& columns) {
  const double* next = stored_numbers(model, "categories.value").data();
  Values result;
  for (size_t j = 0; j < columns.size(); ++j) {
    const size_t count = static_cast<size_t>(stored_numbers(model, "categories.count")[j]);
    for (const Value value : indicators(columns[j], schema.features[j], {next, count}))
      result.push_back(value);
    next += count;
  }
  return result;
}

// Centres and scales the columns, with the same rounding as ArrayQuery::run.
Values standardized(const Record& model, ArrayType type, Values columns) {
  const bool is_range = type == ArrayType::min_max_scaler;
  const Numbers& centres = stored_numbers(model, is_range ? "minv" : "mean");
  for (size_t j = 0; j < columns.size(); ++j) {
    columns[j] = columns[j] - centres[j];
    if (type == ArrayType::standard_scaler)
      columns[j] = columns[j] / stored_numbers(model, "sd")[j];
    if (!is_range) continue;
    const double highest = stored_numbers(model, "maxv")[j];
    columns[j] = highest > centres[j] ? columns[j] / (highest - centres[j]) : columns[j] * 0;
  }
  return columns;
}

// The product of a stored matrix with the columns.
Values times(const Numbers& matrix, const Values& columns) {
  Values products;
  for (const double* row = matrix.data(); row < matrix.data() + matrix.size();
       row += columns.size())
    products.push_back(columns[0].program->add(Op::dot, columns, {row, row + columns.size()}));
  return products;
}

void add_linear_outputs(const Record& model, ArrayType type, const Values& centred) {
  Values scores = times(stored_numbers(model, "coefficients"), centred);
  for (size_t k = 0; k < scores.size(); ++k)
    scores[k] = scores[k] + stored_numbers(model, "at_mean")[k];
  if (type < ArrayType::logistic)
    return scores[0].program->outputs.push_back(
        {ProgramOutput::prediction, "prediction", scores[0].id});
  // An infinite value, which predict refuses, must not give a probability of 1.
  Program& program = *scores[0].program;
  const Value zero = program.constant(0), none = program.constant(kMissing);
  const Value is_finite = equals(scores[0] - scores[0], zero);
  for (Value& score : scores) score = if_above(is_finite, zero, score, none);
  const Values shares = type == ArrayType::softmax ? softmax(scores)
                                                   : Values{1 / (1 + exponential(scores[0])),
                                                            1 / (1 + exponential(0 - scores[0]))};
  const Value position = likeliest(shares);
  add_class_outputs(read_classes(model), "", position + (shares[0] - shares[0]), shares,
                    /*may_be_missing=*/true);
}

}  // namespace

ExportedColumns translate_arrays(const Record& model, const ExportedColumns& columns,
                                 Program& program) {
  const ArrayType type = array_type(model);
  if (type == ArrayType::knn || type == ArrayType::kmeans) {
    throw InputError(
        ArrayReader(model, "type").text() +
        " has no export; the tree models, linear models, PCA, scalers and encoders do");
  }
  const Schema schema = read_schema(model);
  const bool encodes = type == ArrayType::label_encoder || type == ArrayType::one_hot_encoder;
  Values values;
  Texts names;
  for (size_t j = 0; j < columns.size(); ++j) {
    const Feature& feature = schema.features[j];
    if (!encodes && has_levels(feature.kind))
      reject_file("it has categories where it needs numbers");
    values.push_back(read_column(program, columns[j], feature)), names.push_back(feature.name);
  }
  if (type == ArrayType::label_encoder)
    return {{"", std::nullopt,
             label_code(values[0], schema.features[0], stored_numbers(model, "categories.value"))}};
  if (encodes) names = stored_texts(model, "categories.output");
  values = encodes ? one_hot(model, schema, values) : standardized(model, type, values);
  if (type >= ArrayType::linear) return add_linear_outputs(model, type, values), ExportedColumns{};
  if (type == ArrayType::pca) values = times(stored_numbers(model, "components"), values);

  ExportedColumns result;
  for (size_t j = 0; j < values.size(); ++j) {
    const std::string name = !schema.named            ? ""
                             : type == ArrayType::pca ? "PC" + std::to_string(j + 1)
                                                      : names[j];
    result.push_back({name, std::nullopt, values[j]});
  }
  return result;
}

}  // namespace vectorforge
