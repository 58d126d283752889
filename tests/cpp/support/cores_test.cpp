#include "core/support/cores.hpp"

#include <doctest/doctest.h>

#include <filesystem>
#include <fstream>
#include <random>

using namespace vectorforge;

namespace {

namespace fs = std::filesystem;

// Files laid out as Linux shows its control groups.
struct ControlGroups {
  ~ControlGroups() { fs::remove_all(root); }

  void write(const std::string& name, const std::string& text) const {
    fs::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text << '\n';
  }

  double quota() const { return cpu_quota((root / "membership").string(), root.string()); }

  const fs::path root =
      fs::temp_directory_path() / ("cgroups-" + std::to_string(std::random_device{}()));
};

}  // namespace

TEST_CASE_FIXTURE(ControlGroups, "the least quota of a group and its ancestors holds") {
  CHECK(quota() == kInfinity);
  write("membership", "0::/pods/job");
  write("pods/job/cpu.max", "max 100000");
  CHECK(quota() == kInfinity);
  write("cpu.max", "800000 100000");
  CHECK(quota() == 8);
  write("pods/cpu.max", "250000 100000");
  CHECK(quota() == 3);
  write("pods/job/cpu.max", "5000 100000");
  CHECK(quota() == 1);
}

TEST_CASE_FIXTURE(ControlGroups, "a version 1 quota is found where a container mounts it") {
  write("membership", "3:cpuset:/other\n2:cpu,cpuacct:/docker/abc\n0::/");
  write("cpu/other/cpu.cfs_quota_us", "100000"), write("cpu/other/cpu.cfs_period_us", "100000");
  write("cpu/cpu.cfs_quota_us", "-1"), write("cpu/cpu.cfs_period_us", "50000");
  CHECK(quota() == kInfinity);
  write("cpu/cpu.cfs_quota_us", "200000");
  CHECK(quota() == 4);
}
