#include "convert.hpp"

#include "core/support/cores.hpp"
#include "core/support/environment.hpp"

#include <R_ext/Print.h>

namespace vectorforge::r {

namespace {

// CRAN allows a package two threads unless the user asks for more.
constexpr size_t kDefaultThreads = 2;

size_t length_of(SEXP vector) { return static_cast<size_t>(Rf_xlength(vector)); }

cpp11::sexp allocate(SEXPTYPE type, size_t length) {
  return cpp11::safe[Rf_allocVector](type, static_cast<R_xlen_t>(length));
}

// Calls a function of the package's R code.
cpp11::sexp call_r(const char* function, const Texts& argument) {
  const cpp11::sexp texts = as_r(argument);
  return cpp11::unwind_protect([&] {
    const SEXP package = PROTECT(R_FindNamespace(PROTECT(Rf_mkString("vectorforge"))));
    const SEXP result = Rf_eval(PROTECT(Rf_lang2(Rf_install(function), texts)), package);
    UNPROTECT(3);
    return result;
  });
}

const Host kR{[](const Texts& labels) { return to_texts(call_r("fold_labels", labels)); },
              [](const std::string& message) { call_r("warn", {message}); }};

// A view of `rows` cells of a double, integer or logical vector, from cell `first` on.
Column view(SEXP values, size_t first, size_t rows) {
  const bool is_double = TYPEOF(values) == REALSXP;
  if ((!is_double && TYPEOF(values) != INTSXP && TYPEOF(values) != LGLSXP) ||
      first + rows > length_of(values)) {
    throw InputError("a column is not a vector with one value for each row");
  }
  const size_t width = is_double ? sizeof(double) : sizeof(i32);
  Column column;
  column.data = static_cast<const char*>(cells_of(values)) + first * width;
  column.stride = static_cast<std::ptrdiff_t>(width);
  column.storage = is_double ? Storage::float64 : Storage::int32;
  column.is_boolean = TYPEOF(values) == LGLSXP;
  column.host = &kR;
  return column;
}

Numbers to_numbers(SEXP values) {
  Numbers numbers(length_of(values));
  view(values, 0, numbers.size()).read(0, numbers.size(), numbers.data());
  return numbers;
}

Record::Array to_array(SEXP values) {
  if (Rf_isNull(values)) return kNone;
  if (TYPEOF(values) == STRSXP) return to_texts(values);
  return to_numbers(values);
}

Column to_column(SEXP given, size_t rows) {
  if (TYPEOF(given) != VECSXP) return view(given, 0, rows);
  Column column = view(field(given, "values"), 0, rows);
  column.kind = kind_named(to_text(field(given, "kind")));
  if (const SEXP found = field(given, "midnights"); !Rf_isNull(found)) {
    const Numbers times = to_numbers(found), offsets = to_numbers(field(given, "offsets"));
    for (size_t k = 0; k < times.size(); ++k) column.midnights[times[k]] = offsets.at(k);
  }
  const SEXP levels = field(given, "levels"), numbers = field(given, "numbers");
  if (Rf_isNull(levels)) return column;
  // R's codes count from 1, so code 0 gets the empty label, which is missing.
  column.levels = to_texts(levels);
  column.levels.emplace(column.levels.begin());
  if (Rf_isNull(numbers)) return column;
  column.recode = to_numbers(numbers);
  column.recode.insert(column.recode.begin(), kMissing);
  return column;
}

LabelColumn to_target(SEXP given) {
  const SEXP y = field(given, "y");
  const std::string kind = to_text(field(given, "label_kind"));
  const size_t rows = length_of(kind == "text" ? field(y, "values") : y);
  return {Role::target,
          to_column(y, rows),
          rows,
          label_kind_named(kind),
          {to_texts(field(given, "levels")), Rf_asLogical(field(given, "is_ordered")) == 1}};
}

// The slots of a dgCMatrix, which is in CSC form.
std::shared_ptr<const SparseMatrix> to_sparse(SEXP given, size_t rows) {
  const Numbers starts = to_numbers(field(given, "starts"));
  const SEXP indices = field(given, "indices"), values = field(given, "values");
  const auto is_within = [&](double start) {
    return start >= 0 && start <= static_cast<double>(length_of(values));
  };
  if (TYPEOF(indices) != INTSXP || TYPEOF(values) != REALSXP ||
      length_of(indices) != length_of(values) || starts.empty() ||
      !std::all_of(starts.begin(), starts.end(), is_within)) {
    throw InputError("X is a sparse matrix whose slots do not agree");
  }
  SparseLines lines{{starts.begin(), starts.end()},
                    static_cast<const u32*>(cells_of(indices)),
                    static_cast<const double*>(cells_of(values))};
  return std::make_shared<SparseMatrix>(rows, starts.size() - 1, std::move(lines), false);
}

}  // namespace

SEXP field(SEXP list, std::string_view name) {
  const Texts names = to_texts(Rf_getAttrib(list, R_NamesSymbol));
  const auto found = std::find(names.begin(), names.end(), name);
  return found == names.end() ? R_NilValue : VECTOR_ELT(list, found - names.begin());
}

const void* cells_of(SEXP vector) {
  return ALTREP(vector) ? cpp11::safe[DATAPTR_RO](vector) : DATAPTR_RO(vector);
}

Texts to_texts(SEXP texts) {
  Texts result;
  if (Rf_isNull(texts)) return result;
  if (TYPEOF(texts) != STRSXP) throw InputError("expected text");
  result.reserve(length_of(texts) + 1);
  for (const SEXP text :
       Span<const SEXP>{static_cast<const SEXP*>(cells_of(texts)), length_of(texts)}) {
    result.emplace_back(text == NA_STRING ? "" : CHAR(text));
  }
  return result;
}

std::string to_text(SEXP text) { return to_texts(text).at(0); }

std::string_view to_bytes(SEXP raw) {
  if (TYPEOF(raw) != RAWSXP) throw InputError("expected a raw vector");
  const void* cells = cells_of(raw);  // first, since expanding an ALTREP vector can fail
  return {static_cast<const char*>(cells), length_of(raw)};
}

Record to_record(SEXP values) {
  Record record;
  R_xlen_t position = 0;
  for (const std::string& name : to_texts(Rf_getAttrib(values, R_NamesSymbol))) {
    const SEXP value = VECTOR_ELT(values, position++);
    record.entries.push_back({name, to_array(value)});
    const SEXP keys = Rf_getAttrib(value, R_NamesSymbol);
    if (!Rf_isNull(keys)) record.entries.push_back({name + ".keys", to_texts(keys)});
  }
  return record;
}

Table to_table(SEXP given) {
  const size_t rows = static_cast<size_t>(to_numbers(field(given, "rows")).at(0));
  Table table{rows, {}, to_texts(field(given, "names"))};
  const SEXP matrix = field(given, "matrix"), columns = field(given, "columns");
  if (const SEXP sparse = field(given, "sparse"); !Rf_isNull(sparse)) {
    table.sparse = to_sparse(sparse, rows);
  } else if (Rf_isNull(matrix)) {
    for (R_xlen_t j = 0; j < Rf_xlength(columns); ++j) {
      table.columns.push_back(to_column(VECTOR_ELT(columns, j), rows));
    }
  } else {
    for (const double position : to_numbers(columns)) {
      table.columns.push_back(view(matrix, static_cast<size_t>(position - 1) * rows, rows));
    }
  }
  return table;
}

Examples to_examples(SEXP given) {
  Examples examples;
  examples.table = to_table(field(given, "table"));
  examples.labels.push_back(to_target(given));
  const SEXP others = field(given, "other_targets");
  for (R_xlen_t j = 0; j < Rf_xlength(others); ++j)
    examples.labels.push_back(to_target(VECTOR_ELT(others, j)));
  const Texts names = to_texts(field(given, "target_names"));
  for (size_t j = 0; j < names.size(); ++j) examples.labels.at(j).name = names[j];
  for (const auto& [name, role] :
       {std::pair("weights", Role::weight), {"offsets", Role::offset}, {"events", Role::event}}) {
    const SEXP values = field(given, name);
    if (!Rf_isNull(values))
      examples.labels.push_back({role, view(values, 0, length_of(values)), length_of(values)});
  }
  for (const auto& [name, role] : {std::pair("groups", Role::group), {"times", Role::time}}) {
    const SEXP column = field(given, name);
    if (Rf_isNull(column)) continue;
    const size_t rows = length_of(TYPEOF(column) == VECSXP ? field(column, "values") : column);
    examples.labels.push_back({role, to_column(column, rows), rows});
  }
  return examples;
}

Runtime make_runtime(SEXP n_jobs, bool shows_progress) {
  read_environment();
  const size_t cores = usable_cores();
  Runtime runtime;
  runtime.threads = std::min(cores, kDefaultThreads);
  if (!Rf_isNull(n_jobs)) runtime.threads = thread_count(to_array(n_jobs), cores);
  runtime.poll = [] { cpp11::check_user_interrupt(); };
  if (shows_progress) runtime.show = [](const std::string& text) { REprintf("%s", text.c_str()); };
  return runtime;
}

cpp11::sexp as_r(const Numbers& numbers) {
  const cpp11::sexp result = allocate(REALSXP, numbers.size());
  std::transform(numbers.begin(), numbers.end(), REAL(result),
                 [](double number) { return std::isnan(number) ? NA_REAL : number; });
  return result;
}

cpp11::sexp as_r(const Texts& texts) {
  const cpp11::sexp result = allocate(STRSXP, texts.size());
  cpp11::unwind_protect([&] {
    R_xlen_t position = 0;
    for (const std::string& text : texts) {
      SET_STRING_ELT(result, position++, Rf_mkCharCE(text.c_str(), CE_UTF8));
    }
  });
  return result;
}

cpp11::sexp as_r(const Record& record) {
  Texts names;
  std::vector<cpp11::sexp> values;
  for (const Record::Entry& entry : record.entries) {
    names.push_back(entry.name);
    values.push_back(std::visit([](const auto& array) { return as_r(array); }, entry.array));
  }
  return as_list(names, values);
}

cpp11::sexp as_raw(std::string_view bytes) {
  const cpp11::sexp result = allocate(RAWSXP, bytes.size());
  std::copy(bytes.begin(), bytes.end(), reinterpret_cast<char*>(RAW(result)));
  return result;
}

cpp11::sexp as_list(const Texts& names, const std::vector<cpp11::sexp>& values) {
  const cpp11::sexp result = allocate(VECSXP, values.size()), labels = as_r(names);
  R_xlen_t position = 0;
  for (const cpp11::sexp& value : values) SET_VECTOR_ELT(result, position++, value);
  cpp11::unwind_protect([&] { Rf_setAttrib(result, R_NamesSymbol, labels); });
  return result;
}

std::pair<cpp11::sexp, Matrix> make_matrix(size_t rows, size_t columns) {
  if (std::max(rows, columns) > static_cast<size_t>(std::numeric_limits<int>::max())) {
    throw InputError("the result has more rows or columns than an R matrix can hold");
  }
  const cpp11::sexp matrix =
      cpp11::safe[Rf_allocMatrix](REALSXP, static_cast<int>(rows), static_cast<int>(columns));
  return {matrix, {REAL(matrix), 1, rows}};
}

}  // namespace vectorforge::r
