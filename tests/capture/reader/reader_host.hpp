// The host's side of the reader's tests.
#pragma once

#include "tests/support/gl_spy.hpp"
#include "tests/support/unusual_gl_state.hpp"

namespace reel::test {

/// A context with a window, a spy on it, and a reader.
struct ReaderHost {
  explicit ReaderHost(Api which = Api::core, bool persistent = true, int samples = 0)
      : api(which), context({which, small.width, small.height, samples, true}) {
    spy.has_buffer_storage &= persistent;
    reader.emplace(Reader::create(spy.load().value()).value());
  }

  /// Makes a request, and waits for it, with GL in an unusual state that must survive.
  template <class Request>
  auto with_unusual_gl_state(const Source& source, Request request) {
    UnusualGlState host(api);
    host.apply(source.framebuffer);
    // GL keeps one error, so the host's would hide any of Reel's. The spy forbids glGetError.
    glGetError();
    auto result = request().result();
    EXPECT_EQ(glGetError(), GL_NO_ERROR) << outcome(result);
    EXPECT_TRUE(glIsEnabled(GL_DEBUG_OUTPUT));
    glDisable(GL_DEBUG_OUTPUT);
    glLineWidth(-1);
    glEnable(GL_DEBUG_OUTPUT);
    SCOPED_TRACE(outcome(result));
    host.expect_untouched();
    return result;
  }
  Result<Pixels> read(const Source& source, const ReadOptions& options = {}) {
    return with_unusual_gl_state(source, [&] { return reader->read(source, options); });
  }

  Api api;
  headless::Context context;
  GlSpy spy;
  std::optional<Reader> reader;
};

/// Runs in each kind of context.
struct EveryApi : testing::TestWithParam<Api>, ReaderHost {
  EveryApi() : ReaderHost(GetParam()) {}
};

#define REEL_IN_EVERY_API(Suite)                                                      \
  INSTANTIATE_TEST_SUITE_P(Everywhere, Suite,                                         \
                           testing::Values(Api::core, Api::compatibility, Api::gles), \
                           [](const auto& each) { return name_of(each.param); })

/// Fills a target's texture from samples whose top row comes first.
template <class Sample>
void upload_samples(const Target& target, GLenum format, GLenum type,
                    const std::vector<Sample>& samples) {
  const Source source = target.source();
  glBindTexture(GL_TEXTURE_2D, target.texture());
  for (int y = 0; y < source.height; ++y) {
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, source.height - 1 - y, source.width, 1, format, type,
                    &samples.at(samples.size() / source.height * y));
  }
}

/// Every sample, top row first.
template <class Sample>
std::vector<Sample> samples_of(const Result<Pixels>& result) {
  const Pixels& pixels = result.value();
  std::vector<Sample> samples;
  for (int y = 0; y < pixels.size.height; ++y) {
    for (int i = 0; i < pixels.size.width * channel_count(pixels.format); ++i) {
      samples.push_back(pixels.at<Sample>(0, y, i));
    }
  }
  return samples;
}

inline std::vector<std::uint8_t> bytes_of(const Image& image, int channels) {
  std::vector<std::uint8_t> bytes;
  for (const Rgba& pixel : image.pixels) bytes.insert(bytes.end(), &pixel[0], &pixel[0] + channels);
  return bytes;
}

/// Runs `clear` on one rectangle of a framebuffer, in GL's coordinates.
template <class Clear>
void clear_box(GLuint framebuffer, int x, int y, Size size, Clear clear) {
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
  glEnable(GL_SCISSOR_TEST);
  glScissor(x, y, size.width, size.height);
  clear();
  glDisable(GL_SCISSOR_TEST);
}

/// Paints an ID over a rectangle that is counted from the top left.
inline void paint_id(const Target& target, std::uint32_t id, int x, int y, Size size = {1, 1}) {
  const std::array<GLuint, 4> value{id};
  const Source source = target.source();
  clear_box(source.framebuffer, x, source.height - y - size.height, size,
            [&] { glClearBufferuiv(GL_COLOR, source.attachment, value.data()); });
}

}  // namespace reel::test
