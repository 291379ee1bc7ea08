#include "encoder/outputs/sequence_output.hpp"

#include <charconv>

#include "base/system_files.hpp"

namespace reel {
namespace {

// The frames of one run begin alike, and have one size. PNG gives that at its start.
std::string signature_of(const std::filesystem::path& image) {
  using namespace std::string_view_literals;
  constexpr std::size_t length = 24;
  const std::string start = start_of_file(image, 2048);
  const bool is_jpeg = start.starts_with("\xff\xd8");
  const std::size_t size_at = start.find(is_jpeg ? "\xff\xc0\x00\x11"sv : "dataWindow\0box2i\0"sv);
  return start.substr(0, length) +
         (size_at == start.npos ? "" : start.substr(size_at, is_jpeg ? 9 : 37));
}

struct NumberMark {
  std::size_t at;
  std::size_t length;
  int digits;
};

std::optional<NumberMark> number_mark_in(const std::string& name) {
  for (int digits = 9; digits >= 1; --digits) {
    const std::string mark = digits == 1 ? "%d" : fmt::format("%0{}d", digits);
    if (const std::size_t at = name.rfind(mark); at != std::string::npos)
      return NumberMark{at, mark.size(), digits};
  }
  return std::nullopt;
}

}  // namespace

bool has_number_mark(const std::filesystem::path& path) {
  return number_mark_in(text_of(path.filename())).has_value();
}

SequenceOutput::SequenceOutput(FileOptions options, std::int64_t first, std::int64_t end,
                               bool is_last, SinkContext& context)
    : options_(std::move(options)),
      context_(context),
      before_(text_of(options_.path.stem()) + "-"),
      after_(text_of(options_.path.extension())),
      first_(first),
      end_of_own_numbers_(is_last ? INT64_MAX : end),
      disk_sync_(options_.path.parent_path(), nullptr) {
  const std::string name = text_of(options_.path.filename());
  if (const std::optional<NumberMark> mark = number_mark_in(name)) {
    before_ = name.substr(0, mark->at);
    digits_ = mark->digits;
    after_ = name.substr(mark->at + mark->length);
  }
  const DraftFile probe(path_of(first));
  if (!options_.overwrite) refuse_to_replace(end);
}

std::string SequenceOutput::name_of(std::int64_t number) const {
  return fmt::format("{}{:0{}}{}", before_, number, digits_, after_);
}

std::filesystem::path SequenceOutput::path_of(std::int64_t number) const {
  return options_.path.parent_path() / utf8_path(name_of(number));
}

void SequenceOutput::refuse_to_replace(std::int64_t end) const {
  for (const std::string& name : os::names_in(options_.path.parent_path())) {
    if (!name.starts_with(before_) || name.size() <= before_.size() + after_.size()) continue;
    std::int64_t number = -1;
    std::from_chars(&name[before_.size()], &name[name.size() - after_.size()], number);
    if (number < next_ || number >= end || name != name_of(number)) continue;
    fail(ErrorCode::io, "\"{}\" exists; choose another name, or set `overwrite=true`", name);
  }
}

// The old run goes on for as long as its numbers have no gap and its files begin alike.
void SequenceOutput::remove_old_frames_after(std::int64_t number,
                                             const std::string& signature) const {
  std::int64_t last = number;
  while (last + 1 < end_of_own_numbers_ && signature_of(path_of(last + 1)) == signature) ++last;
  // From the end, so that a kill leaves no gap.
  for (; last > number; --last) remove_unless_in_use(path_of(last));
}

void SequenceOutput::begin(const Streams& /*streams*/, Time /*origin*/) {
  next_ = first_;
  frames_.clear();
  context_.count_bytes(-std::exchange(bytes_, 0));
}

void SequenceOutput::write(const Packet& packet) {
  const std::int64_t number = next_++;
  FileOptions image = options_;
  image.path = path_of(number);
  const bool is_new = number == written_end_;
  image.overwrite = image.overwrite || !is_new;
  const std::string replaced = options_.overwrite && is_new ? signature_of(image.path) : "";
  image.with_path_in_errors([&] {
    if (image.overwrite) check_name_is_free(image.path, true);  // Else publishing checks it.
    DraftFile draft(image.path);
    draft.file().write({packet.data->data, packet.bytes});
    draft.publish(image.overwrite);
  });
  if (is_new) context_.count_new_part(), ++written_end_;
  bytes_ += static_cast<std::int64_t>(packet.bytes);
  context_.count_bytes(static_cast<std::int64_t>(packet.bytes));
  frames_.add(number);
  if (!replaced.empty()) remove_old_frames_after(number, replaced);
  disk_sync_.note_change(image.path);
}

void SequenceOutput::finish() {
  options_.with_path_in_errors([&] { disk_sync_.finish(); });
  frames_.check();
}

}  // namespace reel
