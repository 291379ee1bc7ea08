#include "capture/core/guarded_copy.hpp"

#include <sys/mman.h>

#include "tests/support/basics.hpp"

namespace reel::test {
namespace {

TEST(GuardedCopyTest, CopiesEitherWayUpAndFailsWhereAPageIsMissing) {
  constexpr Size size{1024, 600};  // A row is a page.
  constexpr std::size_t bytes = std::size_t{4} * size.width * size.height;
  auto* memory = static_cast<std::uint8_t*>(
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  const Image noise = noise_image(size, 1);
  for (const RowOrder rows : {RowOrder::top_down, RowOrder::bottom_up}) {
    mprotect(memory, bytes, PROT_READ | PROT_WRITE);
    const Picture mapped = packed_picture(layouts::rgba, size, memory, 4096, rows);
    copy_picture(picture_of(noise.view()), mapped);
    const Image copy(size, {});
    ASSERT_TRUE(guarded_copy(mapped, picture_of(copy.view())));
    EXPECT_EQ(copy.pixels, noise.pixels);
    for (const std::size_t row : {0, 300, 599}) {
      mprotect(memory, bytes, PROT_READ);
      mprotect(memory + 4096 * row, 4096, PROT_NONE);
      EXPECT_FALSE(guarded_copy(mapped, picture_of(copy.view()))) << row;
    }
  }
  munmap(memory, bytes);
}

}  // namespace
}  // namespace reel::test
