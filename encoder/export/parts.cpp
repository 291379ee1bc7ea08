#include "encoder/export/parts.hpp"

extern "C" {
#include <libavutil/pixdesc.h>
}

#include <algorithm>

namespace reel {
namespace {

const char* or_unknown(const char* name) { return name != nullptr ? name : "unknown"; }

/// All that must be the same in every part, in words.
std::vector<std::string> traits_of(const Streams& streams) {
  const AVCodecParameters& video = *streams[0].parameters;
  std::vector<std::string> traits{
      fmt::format("{} video", avcodec_get_name(video.codec_id)),
      fmt::format("a size of {}x{}", video.width, video.height),
      fmt::format("{:g} fps", streams[0].units.per_second()),
      fmt::format("{} pixels",
                  or_unknown(av_get_pix_fmt_name(static_cast<AVPixelFormat>(video.format)))),
      fmt::format("colour in {}, {} and {} range",
                  or_unknown(av_color_space_name(video.color_space)),
                  or_unknown(av_color_transfer_name(video.color_trc)),
                  or_unknown(av_color_range_name(video.color_range))),
      fmt::format("{} tracks of sound", streams.size() - 1)};
  for (const StreamInfo& track : std::span(streams).subspan(1)) {
    traits.push_back(fmt::format("{} channels at {} Hz", track.parameters->ch_layout.nb_channels,
                                 track.parameters->sample_rate));
  }
  return traits;
}

void check_part(const PartContents& survey) {
  if (survey.label && !survey.is_finished()) {
    const auto [first, end] = survey.label->frames;
    refuse("it is unfinished, with {} of its {} frames{}; run that shard again",
           survey.ticks.size(), end - first,
           std::ssize(survey.ticks) == end - first ? " but not all their sound" : "");
  }
  if (!survey.starts_on_keyframe) refuse("it does not start with a keyframe");
  std::vector<Tick> ticks = survey.ticks;
  std::ranges::sort(ticks);
  if (std::ranges::adjacent_find(ticks) != ticks.end()) refuse("its frames keep to no one rate");
  for (const StreamInfo& track : std::span(survey.streams).subspan(1)) {
    const int channels = track.parameters->ch_layout.nb_channels;
    if (channels < 1 || channels > 8 || track.parameters->sample_rate < 1) {
      refuse("its sound has {} channels at {} Hz", channels, track.parameters->sample_rate);
    }
  }
}

void check_matches_first(const PartContents& survey, const Part& first) {
  const auto differ = [&](const std::string& own, const std::string& other) {
    refuse("it has {}, but \"{}\" has {}; make every part with the same settings", own, first.name,
           other);
  };
  if (survey.label.has_value() != first.survey.label.has_value()) {
    refuse("only one of it and \"{}\" is a shard; join the shards first", first.name);
  }
  if (survey.label) {
    if (const auto lines = survey.label->difference_from(*first.survey.label))
      differ(lines->first, lines->second);
  }
  const std::vector<std::string> own = traits_of(survey.streams);
  const std::vector<std::string> other = traits_of(first.survey.streams);
  if (const auto [a, b] = std::ranges::mismatch(own, other); a != own.end()) differ(*a, *b);

  const auto header_of = [](const PartContents& part) {
    const AVCodecParameters& video = *part.streams[0].parameters;
    return std::span(video.extradata, video.extradata_size);
  };
  if (!std::ranges::equal(header_of(survey), header_of(first.survey))) {
    refuse("its encoder's settings or version differ from those of \"{}\"; make every part alike",
           first.name);
  }
}

void order_shards(std::vector<Part>& parts) {
  for (Part& part : parts) part.frames = part.survey.label->frames;
  std::ranges::stable_sort(parts, {}, [](const Part& part) { return part.frames.first; });
  const FrameRange whole = parts[0].survey.label->whole;
  std::int64_t covered = whole.first;
  const auto check_gap = [&](std::int64_t next) {
    if (next <= covered) return;
    refuse(
        "cannot join the shards: there is a gap, as frames {} to {} are missing; add their shard",
        covered, next - 1);
  };
  for (std::size_t i = 0; i < parts.size(); ++i) {
    check_gap(parts[i].frames.first);
    if (i > 0 && parts[i].frames.first < covered) {
      refuse("cannot join the shards: \"{}\" and \"{}\" both hold frame {}; leave one out",
             parts[i - 1].name, parts[i].name, parts[i].frames.first);
    }
    covered = parts[i].frames.end;
  }
  check_gap(whole.end);
}

}  // namespace

std::vector<Part> checked_parts(const std::vector<std::string>& names) {
  if (names.empty()) refuse("there is nothing to join; name the parts");
  std::vector<Part> parts;
  for (const std::string& name : names) {
    with_part_name_in_errors(name, [&] {
      const std::filesystem::path path = path_from(name);
      const std::int64_t first = parts.empty() ? 0 : parts.back().frames.end;
      Part part{name, path, PartContents(path, parts.empty() ? nullptr : &parts[0].survey)};
      check_part(part.survey);
      if (!parts.empty()) check_matches_first(part.survey, parts[0]);
      part.frames = {first, first + std::ranges::max(part.survey.ticks) + 1};
      parts.push_back(std::move(part));
    });
  }
  if (parts[0].survey.label) order_shards(parts);
  return parts;
}

}  // namespace reel
