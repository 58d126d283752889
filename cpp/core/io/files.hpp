// Writing a file atomically.
#pragma once

#include "../support/basics.hpp"

#include <string_view>

namespace vectorforge {

// Replaces the file in one step, once the new bytes are on disk. A failure is a std::system_error,
// and leaves the old file as it was. Symbolic links are followed, and a read-only file is refused.
//
// The file keeps its owner, group and mode. A user who may write another's file cannot give a new
// one that owner, so that file alone is overwritten in place. On Windows a file keeps its
// permissions, and gets the writer as its owner.
void write_atomically(const std::string& path, std::string_view bytes);

}  // namespace vectorforge
