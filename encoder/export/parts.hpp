#pragma once

#include "base/errors.hpp"
#include "encoder/recorder/part_survey.hpp"

namespace reel {

/// One file of a join, and its place.
struct Part {
  std::string name;  // As the user gave it.
  std::filesystem::path path;
  PartSurvey survey;
  FrameRange frames{};  // Of the whole, which for shards need not start at 0.
};

/// The files in the order of the video. Throws, naming the one at fault, unless they fit.
std::vector<Part> fitting_parts(const std::vector<std::string>& names);

/// Runs `work`, and puts the part's name before any error.
template <class Work>
decltype(auto) reading_part(const std::string& name, Work&& work) {
  return explained([&] { return fmt::format("cannot join \"{}\"", name); }, work);
}

}  // namespace reel
