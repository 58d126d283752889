#include "convert.hpp"

#include "core/support/cores.hpp"
#include "core/support/environment.hpp"
#include "core/support/text.hpp"

namespace vectorforge::python {

namespace {

// A lone surrogate is passed on, so that the core's message can name the column.
std::string to_text(py::handle text) {
  return py::reinterpret_steal<py::bytes>(
      PyUnicode_AsEncodedString(py::str(text).ptr(), "utf-8", "surrogatepass"));
}

Texts to_texts(py::handle texts) {
  Texts result;
  for (const py::handle text : texts) result.push_back(to_text(text));
  return result;
}

std::optional<double> to_number(py::handle value) {
  if (py::isinstance<py::str>(value) || PySequence_Check(value.ptr())) return std::nullopt;
  const double number = PyFloat_AsDouble(value.ptr());
  if (!PyErr_Occurred()) return number;
  PyErr_Clear();
  return std::nullopt;
}

// A value that is neither numbers nor text is converted to its str(), so that the core rejects it
// with the parameter's name.
Record::Array to_array(py::handle value) {
  if (value.is_none()) return kNone;
  if (const auto number = to_number(value)) return Numbers{*number};
  if (py::isinstance<py::array>(value)) {
    if (py::reinterpret_borrow<py::array>(value).dtype().equal(py::dtype::of<double>())) {
      const auto array = py::array_t<double, py::array::c_style>::ensure(value);
      return Numbers(array.data(), array.data() + array.size());
    }
    return to_array(value.attr("tolist")());
  }
  if (py::isinstance<py::str>(value) || !py::isinstance<py::iterable>(value)) {
    return Texts{to_text(value)};
  }
  Numbers numbers;
  for (const py::handle element : value) {
    const auto number = to_number(element);
    if (!number) return to_texts(value);
    numbers.push_back(*number);
  }
  return numbers;
}

Storage storage_of(const py::array& array) {
  if (array.dtype().equal(py::dtype::of<double>())) return Storage::float64;
  if (array.dtype().equal(py::dtype::of<float>())) return Storage::float32;
  if (array.dtype().equal(py::dtype::of<i32>())) return Storage::int32;
  throw py::type_error("the core reads float64, float32 and int32 arrays only");
}

py::array borrow_array(py::handle value, py::ssize_t dimensions) {
  if (!py::isinstance<py::array>(value) ||
      py::reinterpret_borrow<py::array>(value).ndim() != dimensions) {
    throw py::type_error("expected an array of " + std::to_string(dimensions) + " dimensions");
  }
  return py::reinterpret_borrow<py::array>(value);
}

Texts fold(const Texts& labels) {
  const HeldGil gil;
  const py::object normalize = py::module_::import("unicodedata").attr("normalize");
  Texts keys;
  for (const std::string& label : labels) {
    keys.push_back(to_text(normalize("NFC", normalize("NFD", label).attr("casefold")())));
  }
  return keys;
}

void warn(const std::string& message) {
  const HeldGil gil;
  const py::object text = py::bytes(message).attr("decode")("utf-8", "replace");
  call_python(py::module_::import("vectorforge_py._data.warning").attr("warn"),
              py::make_tuple(text));
}

Column array_column(const py::array& values) {
  Column column{values.data(), values.strides(0), storage_of(values), Kind::number, {}, {}};
  column.host = &kPython;
  return column;
}

Column to_column(py::handle given, size_t rows) {
  const auto fields = py::reinterpret_borrow<py::tuple>(given);
  const py::array values = borrow_array(fields[0], 1);
  if (static_cast<size_t>(values.size()) != rows) throw py::value_error("columns differ in length");
  Column column = array_column(values);
  column.kind = kind_named(py::str(fields[1]));
  column.levels = to_texts(fields[2]);
  column.is_boolean = py::bool_(fields[3]);
  for (const py::handle pair : fields[4])
    column.midnights.insert(pair.cast<std::pair<double, double>>());
  return column;
}

LabelColumn to_target(py::handle given) {
  const py::object y = given.attr("y");
  const std::string kind = py::str(given.attr("label_kind"));
  const size_t rows = py::len(y.attr("values"));
  return {Role::target,
          to_column(y, rows),
          rows,
          label_kind_named(kind),
          {to_texts(given.attr("levels")), given.attr("is_ordered").cast<bool>()}};
}

Table matrix_table(py::handle given) {
  const py::array matrix = borrow_array(given, 2);
  Table table{static_cast<size_t>(matrix.shape(0)), {}, {}};
  if (static_cast<size_t>(matrix.shape(1)) > kMaxColumns) {
    check_training_shape(1, static_cast<size_t>(matrix.shape(1)));
  }
  table.columns.resize(static_cast<size_t>(matrix.shape(1)));
  const char* first = static_cast<const char*>(matrix.data());
  const Storage storage = storage_of(matrix);
  for (Column& column : table.columns) {
    column.data = first, column.stride = matrix.strides(0), column.storage = storage;
    column.host = &kPython;
    first += matrix.strides(1);
  }
  return table;
}

Table sparse_table(py::handle given) {
  const auto [rows, columns] = given.attr("shape").cast<std::pair<size_t, size_t>>();
  if (rows > kMaxRows || columns > kMaxColumns) check_training_shape(rows, columns);
  const auto starts = given.attr("starts").cast<py::array_t<i64, py::array::c_style>>();
  const py::array indices = borrow_array(given.attr("indices"), 1),
                  values = borrow_array(given.attr("values"), 1);
  const py::ssize_t cells = starts.size() ? starts.at(starts.size() - 1) : 0;
  if (storage_of(indices) != Storage::int32 || storage_of(values) != Storage::float64 ||
      cells > std::min(indices.size(), values.size())) {
    throw py::value_error("X is a sparse matrix whose arrays do not agree");
  }
  SparseLines lines{{starts.data(), starts.data() + starts.size()},
                    static_cast<const u32*>(indices.data()),
                    static_cast<const double*>(values.data())};
  const bool by_row = given.attr("is_by_row").cast<bool>();
  return {rows,
          {},
          to_texts(given.attr("names")),
          std::make_shared<SparseMatrix>(rows, columns, std::move(lines), by_row)};
}

}  // namespace

const Host kPython{fold, warn};

Record to_record(const py::dict& values) {
  Record record;
  for (const auto& [key, value] : values) {
    const std::string name = to_text(key);
    if (!py::isinstance<py::dict>(value)) {
      record.entries.push_back({name, to_array(value)});
      continue;
    }
    record.entries.push_back({name, to_array(py::list(value.attr("values")()))});
    record.entries.push_back({name + ".keys", to_texts(value)});
  }
  return record;
}

py::dict to_dict(const Record& record) {
  py::dict values;
  for (const auto& [name, array] : record.entries) {
    if (const auto* numbers = std::get_if<Numbers>(&array)) {
      values[py::str(name)] =
          py::array_t<double>(py::ssize_t_cast(numbers->size()), numbers->data());
    } else {
      values[py::str(name)] = std::get<Texts>(array);
    }
  }
  return values;
}

Table to_table(py::handle given) {
  if (py::isinstance<py::array>(given)) return matrix_table(given);
  if (py::hasattr(given, "is_by_row")) return sparse_table(given);
  Table table{given.attr("rows").cast<size_t>(), {}, to_texts(given.attr("names"))};
  for (const py::handle column : given.attr("columns")) {
    table.columns.push_back(to_column(column, table.rows));
  }
  return table;
}

Examples to_examples(py::handle given) {
  Examples examples;
  examples.table = to_table(given.attr("table"));
  const Texts names = to_texts(given.attr("target_names"));
  for (const py::handle target : given.attr("targets")) {
    const size_t position = examples.labels.size();
    examples.labels.push_back(to_target(target));
    if (position < names.size()) examples.labels.back().name = names[position];
  }
  for (const auto& [field, role] :
       {std::pair("weights", Role::weight), {"offsets", Role::offset}, {"events", Role::event}}) {
    const py::object numbers = given.attr(field);
    if (numbers.is_none()) continue;
    const py::array values = borrow_array(numbers, 1);
    examples.labels.push_back({role, array_column(values), py::len(values)});
  }
  for (const auto& [field, role] : {std::pair("groups", Role::group), {"times", Role::time}}) {
    const py::object column = given.attr(field);
    if (column.is_none()) continue;
    const size_t rows = py::len(column.attr("values"));
    examples.labels.push_back({role, to_column(column, rows), rows});
    if (role == Role::time) examples.labels.back().format = py::str(given.attr("time_format"));
  }
  return examples;
}

Runtime make_runtime(py::handle n_jobs, bool shows_progress) {
  read_environment();
  Runtime runtime;
  runtime.threads = thread_count(n_jobs.is_none() ? Numbers{-1} : to_array(n_jobs), usable_cores());
  runtime.poll = [] {
    const HeldGil gil;
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
  };
  if (!shows_progress) return runtime;
  runtime.show = [](const std::string& text) {
    const HeldGil gil;
    const py::handle terminal = PySys_GetObject("stderr");
    if (!terminal || terminal.is_none()) return;
    call_python(terminal.attr("write"), py::make_tuple(text));
    call_python(terminal.attr("flush"), py::tuple());
  };
  return runtime;
}

std::pair<py::array_t<double>, Matrix> make_matrix(size_t rows, size_t columns) {
  py::array_t<double> array({rows, columns});
  return {array, {array.mutable_data(), columns, 1}};
}

}  // namespace vectorforge::python
