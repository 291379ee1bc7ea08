#include "base/file.hpp"

#include <fcntl.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <system_error>

#include "base/clock.hpp"
#include "base/errors.hpp"
#include "base/system.hpp"
#include "base/system_files.hpp"
#include "base/text.hpp"

namespace reel {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_with_errno(int code = errno) {
  switch (code) {
    case EEXIST:
      fail(ErrorCode::io, "the file exists; choose another name, or set `overwrite=true`");
    case ENOENT: fail(ErrorCode::io, "its folder does not exist");
    case ENOSPC: fail(ErrorCode::io, "the disk is full (no space left on device)");
    case ETXTBSY:
      fail(ErrorCode::io, "another program has it open; close that, or choose another name");
    default: fail(ErrorCode::io, "{}", std::generic_category().message(code));
  }
}

template <class Call>
auto checked(Call call) {
  for (;;) {
    const auto result = call();
    if (result >= 0) return result;
    if (errno != EINTR) fail_with_errno();
  }
}

os::FileStatus status_of_open(int descriptor) {
  const std::optional<os::FileStatus> status = os::status_of(descriptor);
  if (!status) fail_with_errno();
  return *status;
}

// Neither a file nor a folder, if it is not there.
os::FileStatus status_if_any(const fs::path& path, os::Links links = os::Links::follow) {
  return os::status_of(path, links).value_or(os::FileStatus{});
}

// Some file systems cannot sync at all, which is no reason to fail.
bool was_write_error() { return errno != EINVAL && errno != ENOSYS && errno != ENOTSUP; }

// Not made from the final name, which may already be as long as a name can be.
fs::path draft_beside(const fs::path& path) {
  static std::atomic<unsigned> count = 0;
  return path.parent_path() /
         fmt::format(".reel-{}-{:x}-{}.draft", os::process_id(), monotonic_now().count(), count++);
}

}  // namespace

fs::path path_from(const std::string& text) {
  if (text.empty()) refuse("the path is empty");
  if (text.find('\0') != std::string::npos) refuse("the path holds a null character");
  return os::absolute_path(text);
}

fs::path utf8_path(std::string_view text) { return std::u8string(text.begin(), text.end()); }

std::string text_of(const fs::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

std::string extension_of(const fs::path& path) {
  const std::string dotted = text_of(path.extension());
  return lower_case(dotted.empty() ? dotted : dotted.substr(1));
}

void check_name_is_free(const fs::path& path, bool overwrite) {
  if (!status_if_any(path.parent_path()).is_folder) fail_with_errno(ENOENT);
  if (!overwrite && name_is_taken(path)) fail_with_errno(EEXIST);
  const std::optional<os::FileStatus> status = os::status_of(path);
  if (!status) return;
  if (!status->is_regular) fail(ErrorCode::io, "it is not an ordinary file");
  const File is_not_being_written(path, File::Access::replace);
}

bool name_is_taken(const fs::path& path) {
  return os::status_of(path, os::Links::keep).has_value();
}

bool is_same_file(const fs::path& one, const fs::path& other) {
  const std::optional<os::FileStatus> first = os::status_of(one);
  const std::optional<os::FileStatus> second = os::status_of(other);
  return first && second && (first->number != 0 ? first->is_same_file(*second) : one == other);
}

void make_folders(const fs::path& path) {
  if (status_if_any(path).is_folder) return;
  if (path.has_relative_path() && !name_is_taken(path.parent_path()))
    make_folders(path.parent_path());
  const int cause = os::make_folder(path) < 0 ? errno : 0;
  if (cause != 0 && !status_if_any(path).is_folder)
    fail_with_errno(cause == EEXIST ? ENOTDIR : cause);
}

std::string start_of_file(const fs::path& path, std::size_t bytes) {
  const os::FileStatus status = status_if_any(path);
  std::string start(status.is_regular ? std::min<std::uint64_t>(status.size, bytes) : 0, '\0');
  if (start.empty()) return start;
  const Result<std::size_t> count = attempt([&] {
    File file(path, File::Access::read);
    return file.read({reinterpret_cast<std::uint8_t*>(start.data()), start.size()});
  });
  start.resize(count ? count.value() : 0);
  return start;
}

void remove_unless_in_use(const fs::path& path) {
  attempt([&] {
    if (!status_if_any(path, os::Links::keep).is_regular) return;
    check_name_is_free(path, true);
    os::remove_file(path);
  });
}

void sync_path(const fs::path& path, bool whole_file_system) {
  if (os::sync_path(path, whole_file_system) == 0) return;
  if (errno != ENOENT && errno != EACCES && errno != EMFILE && was_write_error()) fail_with_errno();
}

std::optional<FileStamp> FileStamp::of(const fs::path& path) {
  const std::optional<os::FileStatus> status = os::status_of(path);
  if (!status) return std::nullopt;
  return FileStamp{status->size, status->number, status->modified};
}

File::File(fs::path path, Access access) : path_(std::move(path)) {
  if (access == Access::read) {
    descriptor_ = os::open_file(path_, O_RDONLY);
    if (descriptor_ < 0 && errno == ENOENT) fail(ErrorCode::io, "there is no such file");
  } else {
    if (access == Access::draft) descriptor_ = os::open_nameless(path_.parent_path());
    has_name_ = descriptor_ < 0;
    if (has_name_) descriptor_ = os::open_file(path_, O_WRONLY | O_CREAT | O_EXCL);
    is_new_ = descriptor_ >= 0;
    if (!is_new_ && errno == EEXIST && access == Access::replace) {
      descriptor_ = os::open_file(path_, O_WRONLY | O_CREAT);
    }
  }
  if (descriptor_ < 0) fail_with_errno();
  is_regular_ = status_of_open(descriptor_).is_regular;
  if (is_new_) known_size_ = 0;
  if (access != Access::read && is_regular_ && !os::set_locked(descriptor_, true)) {
    os::close_file(descriptor_);
    fail(ErrorCode::io,
         "another recording is still writing it; wait for that, or choose another name");
  }
}

File::~File() {
  os::set_locked(descriptor_, false);  // A forked child would keep the lock.
  os::close_file(descriptor_);
}

void File::reopen(const fs::path& path, Access access) {
  File other(path, access);
  std::swap(path_, other.path_);
  std::swap(descriptor_, other.descriptor_);
  known_size_ = other.known_size_;
  is_new_ = other.is_new_;
  is_regular_ = other.is_regular_;
}

std::size_t File::read(std::span<std::uint8_t> bytes) {
  return checked([&] { return os::read_file(descriptor_, bytes); });
}

void File::write(std::span<const std::uint8_t> bytes) {
  check_is_unchanged();
  bytes_since_writeback_ += std::ssize(bytes);
  while (!bytes.empty()) {
    bytes = bytes.subspan(checked([&] { return os::write_file(descriptor_, bytes); }));
    if (!known_size_) continue;
    known_size_ = std::max(*known_size_, seek(0, SEEK_CUR));
    if (size() != known_size_) known_size_.reset();  // A remote file system may report it late.
  }
  // A draft is synced as soon as it is whole, so the disk may as well work meanwhile.
  if (has_name_ || bytes_since_writeback_ < 4 << 20) return;
  os::start_writeback(descriptor_);
  bytes_since_writeback_ = 0;
}

// `cp` and a shell's `>` write into the file that they replace.
void File::check_is_unchanged() const {
  if (known_size_ && size() != known_size_)
    fail(ErrorCode::io, "another program overwrote it while it was being written");
}

std::int64_t File::seek(std::int64_t offset, int whence) {
  return checked([&] { return os::seek_file(descriptor_, offset, whence); });
}

std::int64_t File::size() const { return status_of_open(descriptor_).size; }

void File::truncate(std::int64_t size) {
  if (!is_regular_) return;
  check_is_unchanged();
  checked([&] { return os::truncate_file(descriptor_, size); });
  known_size_ = size;
}

void File::sync() {
  if (is_regular_)
    checked([&] { return os::sync_file(descriptor_) < 0 && was_write_error() ? -1 : 0; });
}

bool File::link(const fs::path& name) {
  if (has_name_) return os::link_or_move(path_, name) == 0;
  if (os::link_nameless(descriptor_, name) == 0) return true;
  if (errno != EEXIST) fail_with_errno();
  return false;
}

bool File::is_at(const fs::path& path) const {
  const std::optional<os::FileStatus> own = os::status_of(descriptor_);
  return !own || own->number == 0 || own->is_same_file(status_if_any(path));
}

std::optional<fs::path> File::current_path() const {
  if (is_at(path_)) return path_;
  fs::path moved = os::name_of_descriptor(descriptor_);
  // NFS and FUSE give a deleted file a hidden name for as long as it is open.
  if (!is_at(moved) || text_of(moved.filename()).starts_with('.')) return std::nullopt;
  return moved;
}

fs::path File::path_for_reading() const {
  if (fs::path direct = os::path_of_descriptor(descriptor_); os::status_of(direct)) return direct;
  if (!is_at(path_)) fail_with_errno(ENOENT);
  return path_;
}

void File::remove() {
  attempt([&] {
    if (is_at(path_)) os::remove_file(path_);
  });
}

DraftFile::DraftFile(const fs::path& final_path)
    : DraftFile(final_path, name_is_taken(final_path)) {}

DraftFile::DraftFile(const fs::path& final_path, bool is_taken)
    : final_path_(is_taken ? os::resolved_path(final_path) : final_path),  // A link stays a link.
      file_(draft_beside(final_path_), File::Access::draft) {
  if (!is_taken) return;
  if (const std::optional<os::FileStatus> old = os::status_of(final_path_))
    os::set_permissions(file_.descriptor(), old->permissions);
}

DraftFile::~DraftFile() {
  if (has_draft_name_) attempt([&] { os::remove_file(file_.path()); });
}

void DraftFile::publish(bool overwrite) {
  // Unlike a rename, a link cannot replace a file that has appeared in the meantime.
  if (file_.link(final_path_)) return;
  if (!overwrite) check_name_is_free(final_path_, false);
  if (!std::exchange(has_draft_name_, true)) file_.link(file_.path());
  if (os::replace_file(file_.path(), final_path_) < 0) fail_with_errno();
}

void DraftFile::save(bool overwrite) {
  file_.sync();
  publish(overwrite);
  sync_path(final_path_.parent_path());
}

void DraftFile::publish_over(const File& old) {
  file_.sync();
  old.check_is_unchanged();
  if (!old.is_at(final_path_)) fail(ErrorCode::io, "it was moved or replaced");
  publish(true);
}

}  // namespace reel
