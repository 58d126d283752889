#include "files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <random>
#include <system_error>

namespace vectorforge {

void write_atomically(const std::string& path, std::string_view bytes) {
  namespace fs = std::filesystem;
  const auto failure = [&](int code) {
    return std::system_error(code, std::generic_category(), "cannot save the model to " + path);
  };
  if (path.find('\0') != std::string::npos) throw InputError("the path has a NUL character");
  // Saving through a symbolic link replaces the file that it points to.
  const fs::path target = fs::weakly_canonical(fs::absolute(path));
  const fs::file_status old = fs::status(target);
  if (fs::exists(old) && !fs::is_regular_file(old)) {
    throw failure(fs::is_directory(old) ? EISDIR : EINVAL);
  }
  const fs::path temporary =
      target.parent_path() / (".vectorforge-" + std::to_string(std::random_device{}()) + ".tmp");
  const mode_t mode = fs::exists(old) ? static_cast<mode_t>(old.permissions()) : 0666;
  const int file = open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  if (file < 0) throw failure(errno);

  int code = 0;
  const auto check = [&](bool succeeded) { code = code || succeeded ? code : errno; };
  if (fs::exists(old)) fchmod(file, mode);  // restores the permissions that the umask removed
  while (!bytes.empty() && !code) {
    const ssize_t written = write(file, bytes.data(), bytes.size());
    check(written >= 0 || errno == EINTR);
    if (written > 0) bytes.remove_prefix(static_cast<size_t>(written));
  }
  check(fsync(file) == 0);
  check(close(file) == 0);
  if (!code) check(rename(temporary.c_str(), target.c_str()) == 0);
  if (!code) return;
  unlink(temporary.c_str());
  throw failure(code);
}

}  // namespace vectorforge
