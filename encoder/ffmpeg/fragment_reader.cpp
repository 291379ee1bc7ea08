#include "encoder/ffmpeg/fragment_reader.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "base/errors.hpp"
#include "encoder/ffmpeg/file_io.hpp"

namespace reel {
namespace {

// The flags of ISO/IEC 14496-12, section 8.8, that say which fields a box has.
namespace tfhd {
constexpr std::uint32_t description = 0x2, duration = 0x8, size = 0x10, flags = 0x20;
}
namespace trun {
constexpr std::uint32_t data_offset = 0x1, first_flags = 0x4, duration = 0x100, size = 0x200,
                        flags = 0x400, pts_offset = 0x800;
}
constexpr std::uint32_t is_no_sync_sample = 0x10000;

// Centuries in any time base, and far from an overflow.
constexpr std::int64_t latest_dts = std::int64_t{1} << 53;

// A muxer rewrites H.264 and HEVC with lengths in place of start codes, and the header with them.
// Opus's header has the length of the file's lead-in.
std::shared_ptr<const AVCodecParameters> with_header_of(const AVCodecParameters& stored,
                                                        const AVCodecParameters& original) {
  Av<AVCodecParameters> parameters = owned(avcodec_parameters_alloc());
  if (avcodec_parameters_copy(parameters.get(), &original) < 0) throw std::bad_alloc();
  const bool may_differ =
      stored.codec_type == AVMEDIA_TYPE_VIDEO || stored.codec_id == AV_CODEC_ID_OPUS;
  if (stored.extradata_size == 0 || !may_differ) return parameters;
  void* header = av_mallocz(stored.extradata_size + AV_INPUT_BUFFER_PADDING_SIZE);
  if (header == nullptr) throw std::bad_alloc();
  std::memcpy(header, stored.extradata, stored.extradata_size);
  av_free(std::exchange(parameters->extradata, static_cast<std::uint8_t*>(header)));
  parameters->extradata_size = stored.extradata_size;
  return parameters;
}

}  // namespace

FragmentReader::FragmentReader(const std::filesystem::path& path, const Muxer& writer,
                               const FragmentTables& tables)
    : file_(path, File::Access::read),
      writer_(writer),
      tables_(tables),
      streams_(writer.streams()) {
  const FileIo io(file_, FileIo::Direction::read);
  AVFormatContext* opened = owned(avformat_alloc_context()).release();
  opened->pb = io.context();
  opened->flags |= AVFMT_FLAG_IGNIDX;  // Stops at the first fragment.
  const int status = avformat_open_input(&opened, nullptr, av_find_input_format("mov"), nullptr);
  const Av<AVFormatContext> context(opened);  // Freed and null after a failure.
  io.rethrow();
  av_check(status, ErrorCode::io, "cannot read the file");
  if (context->nb_streams == 0) fail(ErrorCode::io, "the file has no track");
  streams_.resize(std::min<std::size_t>(streams_.size(), context->nb_streams));
  for (std::size_t i = 0; i < streams_.size(); ++i) {
    streams_[i].lead_in.clear();  // It is read with the other packets.
    streams_[i].parameters =
        with_header_of(*context->streams[i]->codecpar, *streams_[i].parameters);
    time_bases_.push_back(context->streams[i]->time_base);
  }
}

void FragmentReader::read(Media media, const PacketHandler& handle) {
  media_ = media;
  packets_ = 0;
  file_bytes_ = file_.size();
  first_dts_.assign(streams_.size(), std::nullopt);
  BoxReader kept({});
  const auto read_next = [&](std::int64_t position, std::span<std::uint8_t> bytes) {
    if (position == tables_.start()) kept = BoxReader(tables_.bytes());
    if (kept.bytes_left() == 0) return read_at(position, bytes);
    std::ranges::copy(kept.take(std::ssize(bytes)), bytes.begin());
  };
  std::vector<std::uint8_t> table;
  for (std::int64_t position = 0; position < file_bytes_;) {
    std::array<std::uint8_t, box_header_bytes> header{};
    read_next(position, header);
    const auto [type, content_bytes] = BoxReader(header).header();
    if (type == "moof") {
      table.resize(std::min(content_bytes, file_bytes_ - position));
      read_next(position + box_header_bytes, table);
      for (BoxReader boxes(table); boxes.bytes_left() > 0;) {
        const BoxReader::Header box = boxes.header();
        const BoxReader content(boxes.take(box.content_bytes));
        if (box.type == "traf") read_track_fragment(content, position, handle);
      }
    }
    position += box_header_bytes + content_bytes;
  }
  if (packets_ != writer_.packets())
    fail(ErrorCode::io, "only {} of {} packets were read", packets_, writer_.packets());
}

void FragmentReader::read_track_fragment(BoxReader boxes, std::int64_t fragment,
                                         const PacketHandler& handle) {
  Cursor cursor{.position = fragment};
  while (boxes.bytes_left() > 0) {
    const auto [type, content_bytes] = boxes.header();
    BoxReader box(boxes.take(content_bytes));
    if (type == "tfhd") {
      const std::uint32_t has = box.u32();
      const std::uint32_t stream = box.u32() - 1;
      if (stream >= streams_.size()) return;  // The timecode, which a muxer adds.
      cursor.stream = static_cast<int>(stream);
      if ((has & tfhd::description) != 0) box.u32();
      if ((has & tfhd::duration) != 0) cursor.defaults.duration = box.u32();
      if ((has & tfhd::size) != 0) cursor.defaults.size = box.u32();
      if ((has & tfhd::flags) != 0) cursor.defaults.flags = box.u32();
    } else if (type == "tfdt") {
      const std::uint32_t version = box.u32() >> 24;
      cursor.dts = version == 0 ? box.u32() : box.i64();
    } else if (type == "trun") {
      read_run(box, cursor, fragment, handle);
    }
  }
}

void FragmentReader::read_run(BoxReader run, Cursor& cursor, std::int64_t fragment,
                              const PacketHandler& handle) {
  const std::uint32_t has = run.u32();
  const auto field = [&](std::uint32_t flag, std::uint32_t usual) {
    return (has & flag) != 0 ? run.u32() : usual;
  };
  const std::uint32_t count = run.u32();
  if ((has & trun::data_offset) != 0) cursor.position = fragment + run.u32();
  const std::uint32_t first_flags = field(trun::first_flags, cursor.defaults.flags);
  for (std::uint32_t i = 0; i < count; ++i) {
    const Sample sample{field(trun::duration, cursor.defaults.duration),
                        field(trun::size, cursor.defaults.size),
                        field(trun::flags, i == 0 ? first_flags : cursor.defaults.flags),
                        static_cast<std::int32_t>(field(trun::pts_offset, 0))};
    if (++packets_ > writer_.packets() || sample.size > INT32_MAX - AV_INPUT_BUFFER_PADDING_SIZE ||
        sample.size > file_bytes_ - cursor.position || cursor.dts > latest_dts)
      fail(ErrorCode::io, "a fragment is damaged");
    handle(packet_of(sample, cursor));
    cursor.position += sample.size;
    cursor.dts += sample.duration;
  }
}

Packet FragmentReader::packet_of(const Sample& sample, const Cursor& cursor) {
  const StreamInfo& stream = streams_[cursor.stream];
  std::optional<std::int64_t>& first_dts = first_dts_[cursor.stream];
  const bool is_key = (sample.flags & is_no_sync_sample) == 0;
  const int size = static_cast<int>(sample.size);
  Av<AVPacket> packet = owned(av_packet_alloc());
  // A muxer takes some headers from the first packet, and tells MPEG-2's keyframes by their bytes.
  if (media_ == Media::read || !first_dts ||
      (is_key && stream.parameters->codec_id == AV_CODEC_ID_MPEG2VIDEO)) {
    if (av_new_packet(packet.get(), size) < 0) throw std::bad_alloc();
    read_at(cursor.position, {packet->data, sample.size});
  } else {
    const std::size_t padded = std::size_t{sample.size} + AV_INPUT_BUFFER_PADDING_SIZE;
    if (!zeros_ || zeros_->size < padded) zeros_ = owned(av_buffer_allocz(padded + padded / 4));
    packet->buf = owned(av_buffer_ref(zeros_.get())).release();
    packet->data = zeros_->data;
    packet->size = size;
  }
  if (!first_dts) first_dts = cursor.dts;
  packet->pos = cursor.position;
  packet->flags = is_key ? AV_PKT_FLAG_KEY : 0;
  packet->dts = cursor.dts - *first_dts;
  packet->pts = packet->dts + sample.pts_offset;
  packet->duration = sample.duration;
  const AVRational time_base = time_base_of(stream.units);
  av_packet_rescale_ts(packet.get(), time_bases_[cursor.stream], time_base);
  packet->dts += writer_.first_dts(cursor.stream);
  packet->pts += writer_.first_dts(cursor.stream);
  // A muxer cuts the last lossy packet of a track itself.
  if (cursor.stream == 0) {
    packet->duration = 1;
  } else if (is_lossy(stream.parameters->codec_id) && stream.parameters->frame_size > 0) {
    packet->duration = stream.parameters->frame_size;
  }
  return share_packet(std::move(packet), cursor.stream, time_base, stream.zero);
}

void FragmentReader::read_at(std::int64_t position, std::span<std::uint8_t> bytes) {
  file_.seek(position, SEEK_SET);
  while (!bytes.empty()) {
    const std::size_t count = file_.read(bytes);
    if (count == 0) fail(ErrorCode::io, "the file ends inside a fragment");
    bytes = bytes.subspan(count);
  }
}

}  // namespace reel
