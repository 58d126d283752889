#include "cores.hpp"

#include "system.hpp"

#include <cstdio>
#include <cstdlib>

namespace vectorforge {

namespace {

// The start of a small file, or nothing if it cannot be read.
std::string read_file(const std::string& path) {
  std::string text(16384, '\0');
  std::FILE* file = std::fopen(path.c_str(), "r");
  if (!file) return {};
  text.resize(std::fread(text.data(), 1, text.size(), file));
  std::fclose(file);
  return text;
}

// Version 2 has both numbers in one file, and "max" for no limit. Version 1 has -1 for no limit.
double quota_in(const std::string& folder) {
  const std::string text = read_file(folder + "/cpu.max") +
                           read_file(folder + "/cpu.cfs_quota_us") +
                           read_file(folder + "/cpu.cfs_period_us");
  char* rest = nullptr;
  const double quota = static_cast<double>(std::strtoll(text.c_str(), &rest, 10));
  const double period = static_cast<double>(std::strtoll(rest, nullptr, 10));
  return quota > 0 && period > 0 ? std::ceil(quota / period) : kInfinity;
}

// OpenMP allows a list, whose first number is for the outermost threads.
double limit_in(const char* variable) {
  const i64 limit = std::strtoll(environment_variable(variable).c_str(), nullptr, 10);
  return limit > 0 ? static_cast<double>(limit) : kInfinity;
}

// Only Linux has the files of a quota.
size_t count_cores() {
  return static_cast<size_t>(std::min({static_cast<double>(std::max<size_t>(1, allowed_cores())),
                                       cpu_quota("/proc/self/cgroup", "/sys/fs/cgroup"),
                                       limit_in("OMP_NUM_THREADS"), limit_in("OMP_THREAD_LIMIT")}));
}

}  // namespace

size_t usable_cores() {
  static const size_t cores = count_cores();
  return cores;
}

double cpu_quota(const std::string& membership, const std::string& mount) {
  const std::string lines = read_file(membership);
  double quota = kInfinity;
  // Each line is "number:controllers:path". Version 2 names no controllers.
  for (size_t start = 0, end; (end = lines.find('\n', start)) != lines.npos; start = end + 1) {
    const std::string line = lines.substr(start, end - start);
    const size_t first = line.find(':') + 1, second = line.find(':', first);
    if (second == line.npos) continue;
    const std::string controllers = line.substr(first, second - first);
    if (!controllers.empty() && ("," + controllers + ",").find(",cpu,") == line.npos) continue;
    // Inside a container the group's own folder may be mounted at the top, which is read last.
    const std::string top = controllers.empty() ? mount : mount + "/cpu";
    std::string path = line.substr(second + 1) + '/';
    for (size_t slash; (slash = path.rfind('/')) != path.npos;) {
      path.resize(slash);
      quota = std::min(quota, quota_in(top + path));
    }
  }
  return quota;
}

}  // namespace vectorforge
