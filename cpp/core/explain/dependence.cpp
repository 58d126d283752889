#include "dependence.hpp"

#include "../model/abridging.hpp"
#include "../support/text.hpp"
#include "altered_rows.hpp"
#include "output_names.hpp"

#include <numeric>

namespace vectorforge {

namespace {

const ParameterTable& dependence_arguments() {
  static const ParameterTable table{
      {"columns", Parameter::numbers, kNone, {}, "One or two columns, by name or by position."},
      {"points", Parameter::integer, kNone, between(2, 1000), "The most values of each column."},
  };
  return table;
}

std::vector<u32> read_columns(const Schema& schema, const Record& given,
                              const Parameters& arguments) {
  const std::vector<Feature>& features = schema.features;
  std::vector<u32> columns;
  for (const double position : given.numbers_in("columns")) {
    if (!(position >= 0 && position < static_cast<double>(features.size())) ||
        position != std::floor(position))
      throw InputError("columns has a position that is not one of the model's " +
                       counted(features.size(), "column", "columns"));
    columns.push_back(static_cast<u32>(position));
  }
  const auto* names = std::get_if<Texts>(given.find("columns"));
  for (const std::string& name : names ? *names : kNone) {
    const auto is_named = [&](const Feature& feature) { return feature.name == name; };
    const auto found = std::find_if(features.begin(), features.end(), is_named);
    if (found == features.end()) throw InputError("the model has no column " + quoted(name));
    columns.push_back(static_cast<u32>(found - features.begin()));
  }
  if (columns.empty() || columns.size() > 2 || (columns.size() == 2 && columns[0] == columns[1]))
    arguments.reject("columns", "one column, or two different ones");
  return columns;
}

// The model's levels, or the commonest of them in the rows.
Numbers level_grid(const Feature& feature, const Numbers& codes, size_t points) {
  std::vector<size_t> counts(feature.levels.size());
  for (const double code : codes) {
    if (code >= 0) ++counts[static_cast<size_t>(code)];
  }
  Numbers grid(counts.size());
  std::iota(grid.begin(), grid.end(), 0.0);
  std::stable_sort(grid.begin(), grid.end(), [&](double a, double b) {
    return counts[static_cast<size_t>(a)] > counts[static_cast<size_t>(b)];
  });
  grid.resize(std::min(points, grid.size()));
  std::sort(grid.begin(), grid.end());
  return grid;
}

// The rows' distinct finite values, or evenly spaced quantiles of them. Each is a value that
// occurs.
Numbers number_grid(Numbers values, size_t points) {
  const auto is_unusable = [](double value) { return !std::isfinite(value); };
  values.erase(std::remove_if(values.begin(), values.end(), is_unusable), values.end());
  for (double& value : values) value += 0.0;  // -0 and 0 are one value.
  std::sort(values.begin(), values.end());
  Numbers grid;
  std::unique_copy(values.begin(), values.end(), std::back_inserter(grid));
  if (grid.size() <= points) return grid;
  grid.resize(points);
  for (size_t k = 0; k < points; ++k) grid[k] = values[k * (values.size() - 1) / (points - 1)];
  grid.erase(std::unique(grid.begin(), grid.end()), grid.end());
  return grid;
}

// A coarse grid of times would jump among weekdays and hours, whose effects would pass for a trend.
// If the model splits on those, the points move to the rows' nearest to noon on a Wednesday.
void keep_in_step(Numbers& grid, const Numbers& times, const FeatureMap& features, u32 column) {
  const double step = (grid.back() - grid.front()) / static_cast<double>(grid.size());
  double cycle = 0;
  for (const DerivedFeature& part : features.derived()) {
    const double own = part.kind == FeatureKind::hour      ? kSecondsInDay
                       : part.kind == FeatureKind::weekday ? 7 * kSecondsInDay
                                                           : 0;
    if (own > cycle && own < 4 * step && part.sources[0] == column) cycle = own;
  }
  if (cycle == 0 || grid.back() - grid.front() < 2 * cycle) return;
  const auto is_left_out = [&](double time) {
    return std::isfinite(time) && !std::binary_search(grid.begin(), grid.end(), time);
  };
  if (std::none_of(times.begin(), times.end(), is_left_out)) return;
  // 1970 began on a Thursday.
  const auto distance = [&](double time) {
    return std::make_pair(std::fabs(std::remainder(time + kSecondsInDay / 2, cycle)), time);
  };
  double anchor = grid[0];
  for (const double time : times) {
    if (std::isfinite(time) && distance(time) < distance(anchor)) anchor = time;
  }
  const double first = grid.front(), last = grid.back();
  for (double& time : grid) {
    time = anchor + std::round((time - anchor) / cycle) * cycle;
    time += time < first ? cycle : time > last ? -cycle : 0;
  }
  grid.erase(std::unique(grid.begin(), grid.end()), grid.end());
}

void name_outputs(const Model& model, const std::vector<NamedOutput>& outputs, Record& table) {
  Texts& names = table.texts("name");
  const Texts columns = names;
  for (const NamedOutput& output : outputs) {
    std::string name = column_name_of(model, output);
    while (std::count(columns.begin(), columns.end(), name)) name += "_";
    names.push_back(name), table.texts("output").push_back(output.name);
  }
}

// By output and then by point. The rows and the points go a batch at a time, to bound the memory.
Numbers mean_predictions(const Model& model, const AlteredRows& rows,
                         const std::vector<std::vector<AlteredRows::Change>>& series,
                         const std::vector<NamedOutput>& outputs, const Runtime& runtime) {
  constexpr size_t kPointsAtOnce = 64, kValuesForPoint = 65536;
  const size_t width = outputs.size() + model.ensemble.features.derived().size();
  const size_t step = divide_up(kValuesForPoint, width * 1024) * 1024;
  const Output kind = model.ensemble.classifies() ? Output::probability : Output::value;
  std::vector<Mean> means(outputs.size() * series.size());
  ThreadPool pool(runtime, series.size() * rows.work());
  for (size_t first = 0; first < rows.rows(); first += step) {
    const AlteredRows part = rows.part(first, std::min(step, rows.rows() - first));
    for (size_t start = 0; start < series.size(); start += kPointsAtOnce) {
      const auto* some = series.data() + start;
      const size_t points = std::min(kPointsAtOnce, series.size() - start);
      const std::vector<Numbers> predictions =
          part.predict_series({some, some + points}, kind, pool.caller());
      pool.for_each(pool.caller(), points, [&](Worker&, size_t point) {
        for (size_t k = 0; k < outputs.size(); ++k) {
          Mean mean = means[k * series.size() + start + point];
          const double* own = &predictions[point][outputs[k].position * part.rows()];
          for (size_t i = 0; i < part.rows(); ++i) mean.add(own[i], first + i == 0);
          means[k * series.size() + start + point] = mean;
        }
      });
    }
  }
  Numbers results;
  for (const Mean& mean : means) results.push_back(mean.result(static_cast<double>(rows.rows())));
  return results;
}

}  // namespace

Record partial_dependence(const Model& fitted, Table given, const Record& named,
                          const Runtime& runtime) {
  Parameters arguments(dependence_arguments(), named);
  const std::vector<u32> columns = read_columns(fitted.schema, named, arguments);
  // The commonest labels of the rows may be ones that the model left out.
  std::optional<Model> widened;
  const auto is_abridged = [&](u32 j) { return fitted.schema.omitted_labels.count(j) > 0; };
  if (std::any_of(columns.begin(), columns.end(), is_abridged))
    widened = with_labels_of(fitted, given, columns);
  const Model& model = widened ? *widened : fitted;
  const size_t points = arguments.has("points") ? arguments.integer("points")
                        : columns.size() == 1   ? 50
                                                : 20;
  const AlteredRows rows(model, std::move(given));

  std::vector<Numbers> grids;
  for (const u32 j : columns) {
    const Feature& feature = model.schema.features[j];
    if (feature.kind == Kind::text)
      throw InputError(
          "column " + quoted(feature.name) +
          " is free text, which has no values to vary over; see its importance or its SHAP values");
    grids.push_back(has_levels(feature.kind) ? level_grid(feature, rows.column(j), points)
                                             : number_grid(rows.column(j), points));
    if (grids.back().empty())
      throw InputError("column " + quoted(feature.name) + " has no finite values to vary over");
    if (is_temporal(feature.kind))
      keep_in_step(grids.back(), rows.column(j), model.ensemble.features, j);
  }
  const size_t inner = columns.size() == 2 ? grids[1].size() : 1, count = grids[0].size() * inner;
  const auto value_at = [&](size_t c, size_t point) -> const double& {
    return grids[c][c == 0 ? point / inner : point % inner];
  };

  Record table;
  for (size_t c = 0; c < columns.size(); ++c) {
    const Feature& feature = model.schema.features[columns[c]];
    table.numbers("feature").push_back(columns[c]), table.texts("name").push_back(feature.name);
    table.texts("kind").push_back(kind_names()[static_cast<size_t>(feature.kind)]);
    const std::string name = "grid" + std::to_string(c);
    for (size_t point = 0; point < count; ++point) {
      const double value = value_at(c, point);
      has_levels(feature.kind)
          ? table.texts(name).push_back(feature.levels[static_cast<size_t>(value)])
          : table.numbers(name).push_back(value);
    }
  }
  const std::vector<NamedOutput> outputs = named_outputs(model);
  name_outputs(model, outputs, table);

  std::vector<std::vector<AlteredRows::Change>> series(count);
  for (size_t point = 0; point < count; ++point) {
    for (size_t c = 0; c < columns.size(); ++c)
      series[point].push_back({columns[c], &value_at(c, point), 0});
  }
  table.numbers("mean") = mean_predictions(model, rows, series, outputs, runtime);
  return table;
}

}  // namespace vectorforge
