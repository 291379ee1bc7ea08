#pragma once

#include "base/errors.hpp"
#include "encoder/recorder/part_contents.hpp"

namespace reel {

/// One input file of a join, and its range of frames.
struct Part {
  std::string name;  // As the user gave it.
  std::filesystem::path path;
  PartContents survey;
  FrameRange frames{};  // Of the whole, which for shards need not start at 0.
};

/// The files in the order of the video. Throws, naming the one at fault, unless they fit.
std::vector<Part> checked_parts(const std::vector<std::string>& names);

/// Runs `work`, and puts the part's name before any error.
template <class Work>
decltype(auto) with_part_name_in_errors(const std::string& name, Work&& work) {
  return explained([&] { return fmt::format("cannot join \"{}\"", name); }, work);
}

}  // namespace reel
