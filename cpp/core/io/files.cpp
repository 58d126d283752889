#include "files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <random>
#include <system_error>

namespace vectorforge {

namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(int code) { throw std::system_error(code, std::generic_category()); }

void check(bool succeeded) {
  if (!succeeded) fail(errno);
}

// A file that is open for writing.
class File {
 public:
  File(const fs::path& path, int flags, mode_t mode = 0)
      : descriptor_(open(path.c_str(), O_WRONLY | O_CLOEXEC | flags, mode)) {
    check(descriptor_ >= 0);
  }
  File(const File&) = delete;
  ~File() { close(descriptor_); }

  void write_at(size_t position, std::string_view bytes) {
    while (!bytes.empty()) {
      const ssize_t written =
          pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(position));
      check(written >= 0 || errno == EINTR);
      if (written < 0) continue;
      bytes.remove_prefix(static_cast<size_t>(written));
      position += static_cast<size_t>(written);
    }
  }

  void resize(size_t size) { check(ftruncate(descriptor_, static_cast<off_t>(size)) == 0); }
  void sync() { check(fsync(descriptor_) == 0); }

  // Takes another file's owner, group and mode. Returns false if this user may not give it away.
  bool imitate(const struct stat& other) {
    struct stat own;
    check(fstat(descriptor_, &own) == 0);
    const bool same_owner = own.st_uid == other.st_uid && own.st_gid == other.st_gid;
    if (!same_owner && fchown(descriptor_, other.st_uid, other.st_gid) != 0) return false;
    // This restores what the umask removed. It may fail on a file system that has no modes.
    fchmod(descriptor_, other.st_mode & 07777);
    return true;
  }

 private:
  const int descriptor_;
};

// The file that a chain of symbolic links ends in, whether or not it exists.
fs::path follow_links(fs::path path) {
  constexpr int kMaxLinks = 40;
  for (int links = 0; fs::is_symlink(path); ++links) {
    if (links == kMaxLinks) fail(ELOOP);
    path = path.parent_path() / fs::read_symlink(path);
  }
  return path;
}

// A rename needs only the folder's permission, so the file's own must be checked. A file that
// nobody may write is refused for root too.
void check_replaceable(const fs::path& target, const struct stat& old) {
  if (!S_ISREG(old.st_mode)) fail(S_ISDIR(old.st_mode) ? EISDIR : EINVAL);
  if (!(old.st_mode & 0222)) fail(EACCES);
  check(faccessat(AT_FDCWD, target.c_str(), W_OK, AT_EACCESS) == 0);
}

// Makes a rename survive a power cut. Some file systems cannot sync a folder, and the new file is
// already in place, so a failure is not reported.
void sync_folder(const fs::path& folder) {
  const int descriptor = open(folder.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return;
  fsync(descriptor);
  close(descriptor);
}

// Writes a new file and renames it. Returns false, with nothing changed, if the new file cannot
// have the owner of the `old` one.
bool replace(const fs::path& target, const struct stat* old, std::string_view bytes) {
  const fs::path temporary =
      target.parent_path() / (".vectorforge-" + std::to_string(std::random_device{}()) + ".tmp");
  File file(temporary, O_CREAT | O_EXCL, old ? old->st_mode & 0700 : 0666);
  try {
    if (old && !file.imitate(*old)) {
      unlink(temporary.c_str());
      return false;
    }
    file.write_at(0, bytes);
    file.sync();
    check(rename(temporary.c_str(), target.c_str()) == 0);
  } catch (const std::system_error&) {
    unlink(temporary.c_str());
    throw;
  }
  sync_folder(target.parent_path());
  return true;
}

// The bytes past the old end are written first, so that a full disk leaves the old contents.
void overwrite(const fs::path& target, size_t old_size, std::string_view bytes) {
  File file(target, 0);
  try {
    file.write_at(old_size, bytes.substr(std::min(old_size, bytes.size())));
    file.sync();
  } catch (const std::system_error&) {
    file.resize(old_size);
    throw;
  }
  file.write_at(0, bytes.substr(0, old_size));
  file.resize(bytes.size());
  file.sync();
}

}  // namespace

void write_atomically(const std::string& path, std::string_view bytes) {
  if (path.find('\0') != std::string::npos) throw InputError("the path has a NUL character");
  try {
    const fs::path target = follow_links(fs::absolute(path));
    struct stat old;
    const bool exists = stat(target.c_str(), &old) == 0;
    exists ? check_replaceable(target, old) : check(errno == ENOENT);
    if (!replace(target, exists ? &old : nullptr, bytes)) {
      overwrite(target, static_cast<size_t>(old.st_size), bytes);
    }
  } catch (const std::system_error& error) {
    throw std::system_error(error.code(), "cannot save the model to " + path);
  }
}

}  // namespace vectorforge
