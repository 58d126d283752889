// Several targets, survival and offsets in the model file.
#include "../support/text.hpp"
#include "storage.hpp"

namespace vectorforge {

namespace {

// The arrays of target j are named "y<j>.classes.label" and so on.
std::string prefix_of(size_t target) { return "y" + std::to_string(target) + "."; }

std::vector<TargetColumn> read_targets(const Record& record) {
  ArrayReader names(record, "y.name");
  if (names.remaining() == 1 || names.remaining() > kMaxTargets)
    names.reject("has the wrong number of elements");
  std::vector<Record> sections(names.remaining());
  for (const auto& [name, array] : record.entries) {
    const size_t dot = name.find('.');
    if (name[0] != 'y' || dot == std::string::npos) continue;
    const double target = parse_number(name.substr(1, dot - 1));
    if (target >= 0 && target < static_cast<double>(sections.size()))
      sections[static_cast<size_t>(target)].append(name.substr(dot + 1), array);
  }
  std::vector<TargetColumn> targets;
  for (const Record& section : sections) {
    targets.push_back({names.text(), section.entries.empty() ? Classes{} : read_classes(section)});
    if ((targets.back().classes.size() > 0) != (targets.front().classes.size() > 0))
      reject_file("it has targets of both numbers and classes");
  }
  return targets;
}

}  // namespace

void write_outcome(const Outcome& outcome, Record& record) {
  if (outcome.has_offset) record.numbers("y.offset") = {1};
  if (outcome.is_survival()) record.numbers("survival.time") = outcome.event_times;
  if (!outcome.baseline_hazard.empty()) record.numbers("survival.hazard") = outcome.baseline_hazard;
  for (const TargetColumn& target : outcome.targets) record.texts("y.name").push_back(target.name);
  for (size_t j = 0; outcome.has_several_classifications() && j < outcome.targets.size(); ++j) {
    Record section;
    write_classes(outcome.targets[j].classes, section);
    record.add_section(prefix_of(j), section);
  }
}

Outcome read_outcome(const Record& record, size_t classes) {
  Outcome outcome;
  outcome.targets = read_targets(record);
  outcome.has_offset = record.find("y.offset");
  ArrayReader times(record, "survival.time"), hazards(record, "survival.hazard");
  for (double least = 0; times.remaining();) {
    outcome.event_times.push_back(times.finite(least));
    least = std::nextafter(outcome.event_times.back(), kInfinity);
  }
  while (hazards.remaining()) outcome.baseline_hazard.push_back(hazards.number());
  const bool has_several = !outcome.targets.empty();
  if ((classes > 0) + has_several + outcome.is_survival() > 1 ||
      (outcome.has_offset && has_several)) {
    reject_file("its kinds of outcome do not go together");
  }
  return outcome;
}

}  // namespace vectorforge
