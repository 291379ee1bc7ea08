#include "encoder/outputs/sequence_output.hpp"

#include <charconv>

namespace reel {

SequenceOutput::SequenceOutput(FileOptions options, std::int64_t first, std::int64_t end,
                               SinkContext& context)
    : options_(std::move(options)),
      context_(context),
      before_(options_.path.stem().string() + "-"),
      after_(options_.path.extension().string()),
      next_(first) {
  const std::string name = options_.path.filename().string();
  for (int digits = 1; digits <= 9; ++digits) {
    const std::string mark = digits == 1 ? "%d" : fmt::format("%0{}d", digits);
    const std::size_t at = name.rfind(mark);
    if (at == std::string::npos) continue;
    before_ = name.substr(0, at);
    digits_ = digits;
    after_ = name.substr(at + mark.size());
  }
  const DraftFile probe(options_.path.parent_path() / name_of(first));
  if (!options_.overwrite) refuse_to_replace(end);
}

std::string SequenceOutput::name_of(std::int64_t number) const {
  return fmt::format("{}{:0{}}{}", before_, number, digits_, after_);
}

void SequenceOutput::refuse_to_replace(std::int64_t end) const {
  for (const auto& entry : std::filesystem::directory_iterator(options_.path.parent_path())) {
    const std::string name = entry.path().filename().string();
    if (!name.starts_with(before_) || name.size() <= before_.size() + after_.size()) continue;
    std::int64_t number = -1;
    std::from_chars(&name[before_.size()], &name[name.size() - after_.size()], number);
    if (number < next_ || number >= end || name != name_of(number)) continue;
    fail(ErrorCode::io, "\"{}\" exists; choose another name, or set overwrite=true", name);
  }
}

void SequenceOutput::write(const Packet& packet) {
  FileOptions image = options_;
  image.path.replace_filename(name_of(next_++));
  image.with_path_in_errors([&] {
    check_name_is_free(image.path, image.overwrite);
    DraftFile draft(image.path);
    draft.file().write({packet.data->data, packet.bytes});
    draft.publish(image.overwrite);
  });
  context_.count_new_part();
  context_.count_bytes(static_cast<std::int64_t>(packet.bytes));
}

}  // namespace reel
