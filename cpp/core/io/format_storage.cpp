#include "format_storage.hpp"

#include "../data/formats.hpp"
#include "storage.hpp"

namespace vectorforge {

void write_formats(const Schema& schema, Record& record) {
  for (size_t j = 0; j < schema.features.size(); ++j) {
    if (schema.features[j].format.empty()) continue;
    record.numbers("formats.column").push_back(static_cast<double>(j));
    record.texts("formats.name").push_back(schema.features[j].format);
  }
}

void read_formats(const Record& record, Schema& schema) {
  ArrayReader columns(record, "formats.column"), names(record, "formats.name");
  while (columns.remaining()) {
    Feature& feature = schema.features[columns.index(schema.features.size())];
    if (!feature.format.empty()) columns.reject("has a repeat");
    feature.format = names.text();
    if (feature.format.empty() || !is_valid_format(feature.format, feature.kind))
      names.reject("does not suit its column");
  }
  names.expect_end();
}

}  // namespace vectorforge
