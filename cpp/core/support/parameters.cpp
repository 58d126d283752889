#include "parameters.hpp"

#include "text.hpp"

namespace vectorforge {

namespace {

constexpr double kLargestCount = 0x1p53;
constexpr double kMaxThreads = 1024;

std::string describe(const Record::Array* array) {
  if (!array) return "nothing";
  Texts parts;
  const size_t size = std::visit([](const auto& values) { return values.size(); }, *array);
  for (size_t i = 0; i < std::min<size_t>(size, 8); ++i) {
    const auto* texts = std::get_if<Texts>(array);
    parts.push_back(texts ? quoted((*texts)[i]) : format_number(std::get<Numbers>(*array)[i]));
  }
  if (size > parts.size()) parts.push_back("...");
  return size == 1 ? parts[0] : "[" + join(parts, ", ") + "]";
}

}  // namespace

void Parameters::reject(const std::string& name, const std::string& expected) const {
  throw InputError(name + " must be " + expected + ", but got " + describe(given_.find(name)));
}

void Parameters::reject_key(const std::string& name, const std::string& key,
                            const std::string& slot) {
  throw InputError(name + " names " + quoted(key) + ", but there is no such " + slot);
}

double Parameters::scalar(const std::string& name) const {
  const auto* numbers = std::get_if<Numbers>(given_.find(name));
  return numbers && numbers->size() == 1 ? numbers->front() + 0.0 : kMissing;
}

bool Parameters::is_text(const std::string& name, const std::string& text) const {
  const auto* texts = std::get_if<Texts>(given_.find(name));
  return texts && *texts == Texts{text};
}

double Parameters::number(const std::string& name, double least, double most) {
  const double value = scalar(name);
  if (!(value >= least && value <= most)) {
    reject(name, most == kInfinity
                     ? "a number of at least " + format_number(least)
                     : "a number from " + format_number(least) + " to " + format_number(most));
  }
  kept.numbers(name) = {value};
  return value;
}

size_t Parameters::count(const std::string& name, size_t least) {
  const double value = scalar(name);
  if (!(value >= static_cast<double>(least)) || value != std::floor(value)) {
    reject(name, "a whole number of at least " + std::to_string(least));
  }
  if (value > kLargestCount) reject(name, "at most " + format_number(kLargestCount));
  kept.numbers(name) = {value};
  return static_cast<size_t>(value);
}

size_t Parameters::limit(const std::string& name, size_t least) {
  return !has(name) || scalar(name) == kInfinity ? kUnlimited : count(name, least);
}

bool Parameters::flag(const std::string& name) {
  const double value = scalar(name);
  if (value != 0 && value != 1) reject(name, "true or false");
  kept.numbers(name) = {value};
  return value == 1;
}

size_t Parameters::choice(const std::string& name, const Texts& choices) {
  Texts shown;
  for (size_t i = 0; i < choices.size(); ++i) {
    if (is_text(name, choices[i])) {
      kept.texts(name) = {choices[i]};
      return i;
    }
    shown.push_back(quoted(choices[i]));
  }
  reject(name, "one of " + join(shown, ", "));
}

std::pair<Numbers, const Texts*> Parameters::keyed_numbers(const std::string& name, size_t size,
                                                           const std::string& slot) const {
  const auto* values = std::get_if<Numbers>(given_.find(name));
  const auto* keys = std::get_if<Texts>(given_.find(name + ".keys"));
  if (!values || values->size() != (keys ? keys->size() : size)) {
    reject(name, "numbers by name, or one number for each " + slot + " (" + std::to_string(size) +
                     " in all)");
  }
  return {*values, keys};
}

size_t thread_count(const Record& given, size_t cores) {
  Parameters parameters(given);
  const auto* numbers = std::get_if<Numbers>(given.find("n_jobs"));
  const double jobs = numbers && numbers->size() == 1 ? numbers->front() : 0;
  if (jobs == 0 || jobs != std::floor(jobs) || std::isinf(jobs)) {
    parameters.reject("n_jobs", "a number of threads, or -1 for every core");
  }
  const double threads = jobs > 0 ? jobs : static_cast<double>(cores) + 1 + jobs;
  return static_cast<size_t>(std::clamp(threads, 1.0, kMaxThreads));
}

}  // namespace vectorforge
