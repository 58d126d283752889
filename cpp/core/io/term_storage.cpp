#include "term_storage.hpp"

#include "../data/terms.hpp"
#include "storage.hpp"

namespace vectorforge {

void write_terms(const Schema& schema, Record& record) {
  for (const auto& [column, term] : schema.terms) {
    record.numbers("terms.column").push_back(static_cast<double>(column));
    record.texts("terms.source").push_back(term.source);
    record.numbers("terms.steps").push_back(static_cast<double>(term.steps.size()));
    Texts& steps = record.texts("terms.step");
    steps.insert(steps.end(), term.steps.begin(), term.steps.end());
  }
}

void read_terms(const Record& record, Schema& schema) {
  ArrayReader columns(record, "terms.column"), sources(record, "terms.source");
  ArrayReader counts(record, "terms.steps"), steps(record, "terms.step");
  schema.terms.clear();
  while (columns.remaining()) {
    const u32 column = columns.index(schema.features.size());
    Term term{sources.text(), Texts(counts.index(steps.remaining() + 1))};
    for (std::string& step : term.steps) step = steps.text();
    const Feature& feature = schema.features[column];
    if (!schema.named || term.source == feature.name || !is_valid_term(term, feature.kind))
      steps.reject("does not suit its column");
    if (!schema.terms.emplace(column, std::move(term)).second) columns.reject("has a repeat");
  }
  sources.expect_end(), counts.expect_end(), steps.expect_end();
}

std::string with_terms(std::string_view model_file, const Record& arrays) {
  Model model = from_record(unpack(model_file));
  read_terms(arrays, model.schema);
  return pack_model(model);
}

}  // namespace vectorforge
