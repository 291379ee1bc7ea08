// The boxes that Reel reads back from its own files, which a disk may have damaged.
#include "base/errors.hpp"
#include "encoder/ffmpeg/file_io.hpp"
#include "encoder/ffmpeg/fragment_reader.hpp"
#include "encoder/ffmpeg/move_index.hpp"
#include "encoder/network/amf.hpp"
#include "encoder/outputs/file_options.hpp"
#include "tests/support/basics.hpp"

namespace reel::test {
namespace {

std::string mp4_box(const std::string& type, const std::string& content) {
  return amf::big_endian(box_header_bytes + content.size(), 4) + type + content;
}

TEST(DamagedMp4Test, NoSizeOrDepthOfItsBoxesBreaksTheMoveOfTheIndex) {
  const Folder folder;
  const auto move_index = [&](const std::string& boxes) {
    write_file(folder / "a.mp4", mp4_box("ftyp", "isom0000") + boxes);
    File file(path_from(folder / "a.mp4"), File::Access::replace);
    return outcome(attempt([&] { move_index_to_front(file); }));
  };
  EXPECT_THAT(move_index(amf::big_endian(1, 4) + "mdat" + amf::big_endian(INT64_MAX, 8)),
              HasSubstr("damaged"));
  std::string nested;
  for (std::uint64_t depth = 200'000; depth > 0; --depth)
    nested += amf::big_endian(box_header_bytes * depth, 4) + "moov";
  EXPECT_EQ(move_index(nested), "ok");
}

TEST(DamagedMp4Test, ASampleOutsideTheFileOrAtTheEndOfTimeIsRefused) {
  const Folder folder;
  const FileOptions options{path_from(folder / "a.mp4"), &container_for("mp4")};
  File file(options.path, File::Access::create);
  FileIo io(file, FileIo::Direction::write);
  Av<AVCodecParameters> video = owned(avcodec_parameters_alloc());
  video->codec_type = AVMEDIA_TYPE_VIDEO;
  video->codec_id = AV_CODEC_ID_MPEG4;
  video->width = video->height = 16;
  Muxer muxer(*options.container, io, {{std::move(video), 25}}, options.crash_safe({}));
  Av<AVPacket> frame = owned(av_packet_alloc());
  ASSERT_EQ(av_new_packet(frame.get(), 4), 0);
  std::fill_n(frame->data, 4, 0);
  frame->pts = frame->dts = 0;
  frame->duration = 1;
  frame->flags = AV_PKT_FLAG_KEY;
  muxer.write(share_packet(std::move(frame), 0, {1, 25}));
  muxer.finish();

  const FragmentTables no_tables(0);
  FragmentReader reader(options.path, muxer, no_tables);
  const auto read = [&](std::uint64_t time, std::uint64_t size) {
    const std::string track =
        mp4_box("tfdt", amf::big_endian(1 << 24, 4) + amf::big_endian(time, 8)) +
        mp4_box("trun",
                amf::big_endian(0x200, 4) + amf::big_endian(1, 4) + amf::big_endian(size, 4));
    const std::string fragment = mp4_box("moof", mp4_box("traf", track));
    file.truncate(0);
    file.seek(0, SEEK_SET);
    file.write({reinterpret_cast<const std::uint8_t*>(fragment.data()), fragment.size()});
    return outcome(
        attempt([&] { reader.read(FragmentReader::Media::skip, [](const Packet&) {}); }));
  };
  EXPECT_EQ(read(0, 4), "ok");
  EXPECT_EQ(read(0, 2'000'000'000), "a fragment is damaged");
  EXPECT_EQ(read(INT64_MAX, 4), "a fragment is damaged");
}

}  // namespace
}  // namespace reel::test
