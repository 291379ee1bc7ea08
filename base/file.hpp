#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>

namespace reel {

/// An absolute path from the host's UTF-8 text, so that a later change of directory is harmless.
std::filesystem::path path_from(const std::string& text);

/// The extension in lower case, without its dot.
std::string extension_of(const std::filesystem::path& path);

/// Throws unless a whole file could take this name now: its folder exists, and nothing has the name
/// or, with `overwrite`, an ordinary file that Reel is not writing.
void check_name_is_free(const std::filesystem::path& path, bool overwrite);

/// An open file that no child process inherits. Every error is thrown with the system's reason.
class File {
 public:
  enum class Access {
    read,
    create,   // Fails if the file exists.
    replace,  // Leaves an existing file alone until `truncate`. Fails if Reel is writing it.
    draft,    // As `create`, but where the system can, with no name until `link`.
  };

  File(std::filesystem::path path, Access access);
  ~File();
  File(const File&) = delete;
  File& operator=(const File&) = delete;

  std::size_t read(std::span<std::uint8_t> bytes);
  void write(std::span<const std::uint8_t> bytes);
  std::int64_t seek(std::int64_t offset, int whence);
  std::int64_t size() const;
  void truncate(std::int64_t size);

  /// Waits until the content is on the disk.
  void sync();

  /// Gives the file a further name. False if that is taken, or the file system has no links.
  bool link(const std::filesystem::path& name);

  void set_permissions(std::filesystem::perms permissions);

  /// Whether someone has removed the file, so that what is written goes nowhere.
  bool was_deleted() const;

  const std::filesystem::path& path() const { return path_; }
  bool is_new() const { return is_new_; }
  bool has_name() const { return has_name_; }

  /// False for a pipe or a device.
  bool is_regular() const { return is_regular_; }

 private:
  std::filesystem::path path_;
  int descriptor_ = -1;
  bool is_new_ = false;
  bool has_name_ = true;
  bool is_regular_ = false;
};

/// A file that takes its final name only once it is whole, and is removed if it never is. On Linux
/// it has no name until then, so that not even a kill leaves it behind.
class DraftFile {
 public:
  explicit DraftFile(const std::filesystem::path& final_path);
  ~DraftFile();

  File& file() { return file_; }

  /// With `overwrite`, replaces whatever has the final name, in one step, and keeps its
  /// permissions.
  void publish(bool overwrite);

 private:
  std::filesystem::path final_path_;
  File file_;
};

}  // namespace reel
