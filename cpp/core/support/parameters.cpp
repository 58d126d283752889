#include "parameters.hpp"

#include "text.hpp"

namespace vectorforge {

namespace {

constexpr double kLargestInteger = 0x1p53;
constexpr double kMaxThreads = 1024;

bool is_none(const Record::Array& array) {
  const auto* texts = std::get_if<Texts>(&array);
  return texts && texts->empty();
}

// NaN unless the array is one number.
double only_number(const Record::Array& array) {
  const auto* numbers = std::get_if<Numbers>(&array);
  return numbers && numbers->size() == 1 ? numbers->front() + 0.0 : kMissing;
}

std::string describe_value(const Record::Array& array) {
  if (is_none(array)) return "nothing";
  Texts parts;
  const size_t size = std::visit([](const auto& values) { return values.size(); }, array);
  for (size_t i = 0; i < std::min<size_t>(size, 8); ++i) {
    const auto* texts = std::get_if<Texts>(&array);
    parts.push_back(texts ? quoted((*texts)[i]) : format_number(std::get<Numbers>(array)[i]));
  }
  if (size > parts.size()) parts.push_back("...");
  return size == 1 ? parts[0] : "[" + join(parts, ", ") + "]";
}

// What a parameter allows, in words that complete "it must be".
std::string describe_range(const Parameter& parameter) {
  const Range& range = parameter.range;
  Texts words;
  for (const std::string& word : range.words)
    words.push_back(word == kFunction ? "or a function" : quoted(word));
  if (parameter.type == Parameter::flag)
    return words.empty() ? "true or false" : "true, false or " + words[0];
  if (parameter.type == Parameter::groups) return "lists of columns";
  if (parameter.type == Parameter::word) return "one of " + join(words, ", ");

  std::string text = parameter.type == Parameter::number ? "a number"
                     : parameter.type == Parameter::numbers || parameter.type == Parameter::several
                         ? "one or more numbers"
                         : "a whole number";
  const std::string low = format_number(range.low), high = format_number(range.high);
  if (range.is_open) {
    text += " above " + low + " and below " + high;
  } else if (range.high < kInfinity) {
    text += " from " + low + " to " + high;
  } else if (range.low > -kInfinity) {
    text += " of at least " + low;
  }
  if (parameter.type == Parameter::limit) words.push_back("None or NULL");
  return words.empty() ? text : text + ", or " + join(words, " or ");
}

bool is_within(double value, const Range& range) {
  return range.is_open ? value > range.low && value < range.high
                       : value >= range.low && value <= range.high;
}

[[noreturn]] void reject_value(const std::string& name, const std::string& expected,
                               const Record::Array& value) {
  throw InputError(name + " must be " + expected + ", but got " + describe_value(value));
}

}  // namespace

ParameterTable concatenate(std::initializer_list<ParameterTable> parts) {
  ParameterTable table;
  for (const ParameterTable& part : parts) table.insert(table.end(), part.begin(), part.end());
  return table;
}

Record describe_parameters(const ParameterTable& table) {
  static const Texts type_names{"flag",    "integer", "limit",  "number",
                                "several", "word",    "groups", "numbers"};
  Record columns;
  for (const Parameter& parameter : table) {
    columns.texts("name").push_back(parameter.name);
    columns.texts("type").push_back(type_names[parameter.type]);
    columns.texts("default").push_back(describe_value(parameter.default_value.array));
    columns.texts("range").push_back(describe_range(parameter));
    columns.texts("meaning").push_back(parameter.meaning);
  }
  return columns;
}

Parameters::Parameters(const ParameterTable& table, Record given)
    : table_(table), given_(std::move(given)) {
  for (const Record::Entry& entry : given_.entries) {
    const std::string name = entry.name.substr(0, entry.name.rfind(".keys"));
    const auto is_named = [&](const Parameter& parameter) { return parameter.name == name; };
    if (std::any_of(table.begin(), table.end(), is_named)) continue;
    Texts known;
    for (const Parameter& parameter : table) known.push_back(parameter.name);
    throw InputError("there is no parameter " + quoted(name) + "; " +
                     (known.empty() ? "none is taken" : "the names are " + join(known, ", ")));
  }
}

bool Parameters::allows(const std::string& name, const std::string& word) const {
  return std::any_of(table_.begin(), table_.end(), [&](const Parameter& parameter) {
    const Texts& words = parameter.range.words;
    return parameter.name == name && std::count(words.begin(), words.end(), word);
  });
}

const Parameter& Parameters::row(const std::string& name) const {
  for (const Parameter& parameter : table_) {
    if (parameter.name == name) return parameter;
  }
  throw std::logic_error("the parameter table has no row " + quoted(name));
}

const Record::Array& Parameters::value(const std::string& name) const {
  const Record::Array* given = given_.find(name);
  return given ? *given : row(name).default_value.array;
}

void Parameters::reject(const std::string& name, const std::string& expected) const {
  reject_value(name, expected, value(name));
}

bool Parameters::has(const std::string& name) const { return !is_none(value(name)); }

bool Parameters::is_optional(const std::string& name) const {
  return is_none(row(name).default_value.array);
}

bool Parameters::is_word(const std::string& name, const std::string& word) const {
  const auto* texts = std::get_if<Texts>(&value(name));
  return texts && texts->size() == 1 && texts->front() == word;
}

void Parameters::replace(const std::string& name, const Parameter::Default& value) {
  if (const auto* numbers = std::get_if<Numbers>(&value.array)) {
    given_.numbers(name) = *numbers;
  } else {
    given_.texts(name) = std::get<Texts>(value.array);
  }
}

bool Parameters::settle(const std::string& name, const Parameter::Default& fallback) {
  if (!is_word(name, "auto")) return false;
  replace(name, fallback);
  return true;
}

// One number within the parameter's range.
double Parameters::scalar(const std::string& name) const {
  const double number = only_number(value(name));
  if (!is_within(number, row(name).range)) reject(name, describe_range(row(name)));
  return number;
}

bool Parameters::flag(const std::string& name) {
  const double given = number(name);
  if (given != 0 && given != 1) reject(name, describe_range(row(name)));
  return given == 1;
}

size_t Parameters::integer(const std::string& name) {
  const bool is_unset = !has(name) || only_number(value(name)) == kInfinity;
  if (row(name).type == Parameter::limit && is_unset) return kUnlimited;
  const double given = number(name);
  if (given != std::floor(given)) reject(name, describe_range(row(name)));
  if (given > kLargestInteger) reject(name, "at most " + format_number(kLargestInteger));
  return static_cast<size_t>(given);
}

double Parameters::number(const std::string& name) {
  const double given = scalar(name);
  used_.numbers(name) = {given};
  return given;
}

double Parameters::number_or(const std::string& name, double fallback) {
  if (has(name)) return number(name);
  used_.numbers(name) = {fallback};
  return fallback;
}

std::string Parameters::word(const std::string& name) {
  for (const std::string& word : row(name).range.words) {
    if (!is_word(name, word)) continue;
    resolve(name, word);
    return word;
  }
  reject(name, describe_range(row(name)));
}

Numbers Parameters::numbers(const std::string& name) {
  const auto* given = std::get_if<Numbers>(&value(name));
  const auto is_allowed = [&](double number) { return is_within(number, row(name).range); };
  if (!given || given->empty() || !std::all_of(given->begin(), given->end(), is_allowed)) {
    reject(name, describe_range(row(name)));
  }
  return used_.numbers(name) = *given;
}

Numbers Parameters::per_item(const std::string& name, size_t size, const std::string& item,
                             double fill, const Locate& locate) {
  const auto* given = std::get_if<Numbers>(&value(name));
  const Texts* keys = this->keys(name);
  if (!given || given->size() != (keys ? keys->size() : size)) {
    reject(name, "numbers by name, or one number for each " + item + " (" + std::to_string(size) +
                     " in all)");
  }
  if (!keys) return used_.numbers(name) = *given;
  Numbers result(size, fill);
  for (size_t i = 0; i < keys->size(); ++i) {
    const std::optional<size_t> position = locate((*keys)[i]);
    if (!position) {
      throw InputError(name + " names " + quoted((*keys)[i]) + ", but there is no such " + item);
    }
    result[*position] = (*given)[i];
  }
  return used_.numbers(name) = result;
}

Record Parameters::stored() const {
  Record record;
  for (const Parameter& parameter : table_) {
    const Record::Array* used = used_.find(parameter.name);
    if (used && !is_none(*used)) record.entries.push_back({parameter.name, *used});
  }
  return record;
}

Parameter n_jobs_parameter() {
  return {"n_jobs",
          Parameter::integer,
          kNone,
          {},
          "The number of threads, from 1, or -1 for every core. The default is every core in "
          "Python, and at most 2 in R."};
}

size_t thread_count(const Record::Array& n_jobs, size_t cores) {
  const double jobs = only_number(n_jobs);
  if (jobs == 0 || jobs != std::floor(jobs) || std::isinf(jobs)) {
    reject_value("n_jobs", "a number of threads, or -1 for every core", n_jobs);
  }
  const double threads = jobs > 0 ? jobs : static_cast<double>(cores) + 1 + jobs;
  return static_cast<size_t>(std::clamp(threads, 1.0, kMaxThreads));
}

}  // namespace vectorforge
