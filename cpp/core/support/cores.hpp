// How many cores this process may use.
#pragma once

#include "basics.hpp"

namespace vectorforge {

// The least of the processor's cores, the affinity mask, a container's CPU quota, OMP_NUM_THREADS
// and OMP_THREAD_LIMIT. joblib limits its worker processes through OMP_NUM_THREADS.
//
// The first call counts, and a host makes it when the package is loaded, as OpenMP does. Starting a
// Dask cluster sets OMP_NUM_THREADS=1 in the client too, and that should not slow its own fits.
size_t usable_cores();

// The cores that the CPU quotas of a Linux control group and its ancestors allow, rounded up, or
// infinity. `membership` is a file like /proc/self/cgroup, and `mount` is like /sys/fs/cgroup.
double cpu_quota(const std::string& membership, const std::string& mount);

}  // namespace vectorforge
