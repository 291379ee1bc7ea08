#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace reel {

/// An absolute path from the host's UTF-8 text, so that a later change of directory is harmless.
std::filesystem::path path_from(const std::string& text);

/// Between UTF-8 and paths. With MSVC, a path's own conversions use another code page.
std::filesystem::path utf8_path(std::string_view text);
std::string text_of(const std::filesystem::path& path);

/// The extension in lower case, without its dot.
std::string extension_of(const std::filesystem::path& path);

/// Throws unless a whole file could take this name now: its folder exists, and nothing has the name
/// or, with `overwrite`, an ordinary file that Reel is not writing.
void check_name_is_free(const std::filesystem::path& path, bool overwrite);

/// Whether anything has this name, even a link that leads nowhere.
bool name_is_taken(const std::filesystem::path& path);

/// Whether both lead to one file.
bool is_same_file(const std::filesystem::path& one, const std::filesystem::path& other);

/// Makes the folder, and those above it, unless they exist.
void make_folders(const std::filesystem::path& path);

/// Up to so many bytes from the start of an ordinary file. Empty if it cannot be read.
std::string start_of_file(const std::filesystem::path& path, std::size_t bytes);

/// Removes an ordinary file, if it can and Reel is not writing it.
void remove_unless_in_use(const std::filesystem::path& path);

/// Waits until a file's content or a folder's names are on the disk, or all that is on its file
/// system. What is gone or may not be opened is passed over.
void sync_path(const std::filesystem::path& path, bool whole_file_system = false);

/// Tells a file that is no longer open from another that has taken its name.
struct FileStamp {
  /// None if there is no such file.
  static std::optional<FileStamp> of(const std::filesystem::path& path);

  /// FAT does not keep a file's number, and a server may set its time late.
  bool matches(const FileStamp& other) const {
    return size == other.size && (inode == other.inode || modified == other.modified);
  }

  std::int64_t size;
  std::uint64_t inode;
  std::int64_t modified;
};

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
  std::int64_t seek(std::int64_t offset, int whence);
  std::int64_t size() const;

  /// These fail, and change nothing, once another program has written to the file.
  void write(std::span<const std::uint8_t> bytes);
  void truncate(std::int64_t size);
  void check_is_unchanged() const;

  /// Waits until the content is on the disk.
  void sync();

  /// Gives the file a further name, or on Windows a new one. False if that is taken, or the file
  /// system has no links.
  bool link(const std::filesystem::path& name);

  /// Whether that path leads to this very file.
  bool is_at(const std::filesystem::path& path) const;

  /// Where it is now. None if it has no name left, or the system does not tell.
  std::optional<std::filesystem::path> current_path() const;

  /// A path by which to read this very file, even if it has lost its name.
  std::filesystem::path path_for_reading() const;

  /// Removes its name, if that still leads to it.
  void remove();

  int descriptor() const { return descriptor_; }

  const std::filesystem::path& path() const { return path_; }
  bool is_new() const { return is_new_; }
  bool has_name() const { return has_name_; }

  /// False for a pipe or a device.
  bool is_regular() const { return is_regular_; }

 protected:
  /// Goes on in another file.
  void reopen(const std::filesystem::path& path, Access access);

 private:
  std::filesystem::path path_;
  int descriptor_ = -1;
  std::optional<std::int64_t> known_size_;  // As the last change left it.
  std::int64_t bytes_since_writeback_ = 0;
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

  /// With `overwrite`, replaces whatever has the final name, in one step where the system can,
  /// and keeps its permissions.
  void publish(bool overwrite);

  /// Publishes it, and waits until its content and its name are on the disk.
  void save(bool overwrite);

  /// Syncs it, and publishes it in the place of `old`. Fails if the name has gone to another file.
  void publish_over(const File& old);

 private:
  DraftFile(const std::filesystem::path& final_path, bool is_taken);

  std::filesystem::path final_path_;
  File file_;
  bool has_draft_name_ = file_.has_name();
};

}  // namespace reel
