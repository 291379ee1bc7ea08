#include "capture/core/shader_source.hpp"

#include "tests/support/basics.hpp"
#include "tests/support/process.hpp"

namespace reel::test {
namespace {

constexpr const char* vulkan_resources = R"(#version 450
layout(push_constant) uniform Parameters { ivec4 integers[6]; vec4 reals; };
layout(binding = 0) uniform sampler2D picture;
layout(binding = 1) uniform sampler2D sum;
layout(binding = 2) uniform sampler2D overlay;
layout(binding = 3, std430) readonly buffer Filters { vec4 filters[]; };
layout(binding = 4, std430) writeonly buffer Planes { uint plane_words[]; };
layout(binding = 5, rgba32f) writeonly uniform image2D image;
vec4 filter_entry(int n) { return filters[n]; }
)";

TEST(ShaderSourceTest, KhronosCompilerTakesEveryComputeShaderForVulkan) {
  using enum ShaderKind::Work;
  const Folder folder;
  for (const ShaderKind::Work work : {copy, blend, scale}) {
    for (const auto output : {ShaderKind::Output::planes, ShaderKind::Output::rgba32f}) {
      const ShaderKind kind{true, work, output, Transfer::pq, true};
      write_file(folder / "a.comp", vulkan_resources + shader_body(kind, {layouts::p010}));
      Process compiler(
          {"glslangValidator", "--quiet", "-V", "-o", folder / "a.spv", folder / "a.comp"});
      EXPECT_EQ(compiler.wait(), 0);
    }
  }
}

}  // namespace
}  // namespace reel::test
