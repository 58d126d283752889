#include "record.hpp"

#include "core/data/cells.hpp"
#include "core/data/midnights.hpp"

namespace vectorforge::python {

namespace {

std::optional<std::string> plain_text(PyObject* cell) {
  Py_ssize_t size = 0;
  const char* text = PyUnicode_CheckExact(cell) ? PyUnicode_AsUTF8AndSize(cell, &size) : nullptr;
  if (text) return std::string(text, static_cast<size_t>(size));
  PyErr_Clear();
  return std::nullopt;
}

// An int or a float that is a whole number, small enough for a double to hold exactly.
std::optional<long long> plain_integer(PyObject* cell) {
  int overflow = 0;
  const double value = PyFloat_Check(cell) ? PyFloat_AS_DOUBLE(cell)
                       : PyLong_Check(cell)
                           ? static_cast<double>(PyLong_AsLongLongAndOverflow(cell, &overflow))
                           : kMissing;
  if (overflow || value != std::floor(value) || std::fabs(value) >= 0x1p53) return std::nullopt;
  return static_cast<long long>(value);
}

// A date, or a time in whole seconds, as ISO 8601 text.
std::optional<std::string> plain_time(py::handle cell) {
  if (!py::isinstance(cell, py::module_::import("datetime").attr("date"))) return std::nullopt;
  const std::optional<std::string> text = plain_text(cell.attr("isoformat")().ptr());
  return text && text->find('.') == text->npos ? text : std::nullopt;
}

std::optional<double> read_cell(const Model& model, size_t column, PyObject* cell) {
  const Feature& feature = model.schema.features[column];
  const bool is_float = PyFloat_Check(cell);
  if (cell == Py_None || (is_float && std::isnan(PyFloat_AS_DOUBLE(cell)))) return kMissing;
  const std::optional<long long> integer = plain_integer(cell);
  if (feature.kind == Kind::number) {
    if (is_float) return PyFloat_AS_DOUBLE(cell);
    return integer ? std::optional(static_cast<double>(*integer)) : std::nullopt;
  }
  if (feature.kind == Kind::text) return plain_text(cell) ? std::optional(0.0) : std::nullopt;
  const bool is_code = integer && !PyBool_Check(cell) && has_levels(feature.kind);
  std::optional<std::string> text = is_code ? std::to_string(*integer) : plain_text(cell);
  if (!text && is_temporal(feature.kind)) text = plain_time(cell);
  if (!text) return std::nullopt;
  if (is_temporal(feature.kind)) {
    const double seconds = parse_time(*text);
    if (std::isnan(seconds)) return std::nullopt;
    // A column of dates takes a midnight with a zone as its date.
    const bool is_date = feature.kind == Kind::date;
    return is_date ? seconds + written_midnight_offset(*text, seconds).value_or(0) : seconds;
  }
  if (const std::optional<size_t> level = feature.find(*text)) return static_cast<double>(*level);
  const bool is_unseen = has_levels(feature.kind) && model.lacks_label(column, *text, kPython);
  return is_unseen ? std::optional(kUnseenLevel) : std::nullopt;
}

}  // namespace

std::optional<PlainRecord> read_plain_record(const Model& model, const py::dict& record) {
  if (!model.schema.named) return std::nullopt;
  PlainRecord plain;
  plain.cells.reserve(model.schema.features.size());
  for (const Feature& feature : model.schema.features) {
    PyObject* cell = PyDict_GetItemString(record.ptr(), feature.name.c_str());
    const std::optional<double> value =
        cell ? read_cell(model, plain.cells.size(), cell) : std::nullopt;
    if (!value) return std::nullopt;
    if (model.ensemble.features.reads_words_of(plain.cells.size())) {
      const std::optional<std::string> text = plain_text(cell);
      if (!text && !std::isnan(*value)) return std::nullopt;
      plain.texts[plain.cells.size()] = text.value_or("");
    }
    plain.cells.push_back(*value);
  }
  return plain;
}

}  // namespace vectorforge::python
