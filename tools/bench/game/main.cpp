// reel-bench-game WIDTH HEIGHT FPS COUNTERS: a game that knows nothing of recording, and plays
// until it is killed. With an FPS of 0 only the machine holds it back. It pans and zooms over a
// still of the scene, since a software renderer draws the scene itself too slowly to be worth
// recording.
#include "tools/bench/scene.hpp"

#include <GLFW/glfw3.h>
#include <fcntl.h>

#include <cstdio>
#include <ctime>
#include <thread>

#include "tools/bench/game/game.hpp"
#include "tools/reel/ipc/shared_memory.hpp"

namespace reel::bench {
namespace {

std::int64_t process_cpu_ns() {
  timespec time{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

void draw_barcode(Size size, std::int64_t number) {
  const int cell = barcode_cell(size.width);
  glEnable(GL_SCISSOR_TEST);
  for (int bit = 0; bit < barcode_bits; ++bit) {
    const auto level = static_cast<float>(number >> bit & 1);
    glScissor(bit * cell, 0, cell, cell);
    glClearColor(level, level, level, 1);
    glClear(GL_COLOR_BUFFER_BIT);
  }
  glDisable(GL_SCISSOR_TEST);
}

[[noreturn]] void play(Size size, int fps, GameCounters& counters) {
  glfwInit();
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 2);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  GLFWwindow* window = glfwCreateWindow(size.width, size.height, "reel-bench", nullptr, nullptr);
  if (window == nullptr) throw std::runtime_error("cannot open a window");
  glfwMakeContextCurrent(window);
  glfwSwapInterval(0);
  const Canvas still(size);
  Scene().draw(still, 0);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
  blit_moving_view(size, 0);
  glFinish();

  counters.process = getpid();
  for (auto due = std::chrono::steady_clock::now();; ++counters.frames) {
    blit_moving_view(size, glfwGetTime());
    draw_barcode(size, counters.frames);
    glFinish();  // Else the drawing would count as part of the swap.
    if (fps > 0) {
      // As with vertical sync, a late frame waits for the next beat.
      while (due < std::chrono::steady_clock::now()) due += Time(1'000'000'000 / fps);
      std::this_thread::sleep_until(due);
    }
    const std::int64_t before = process_cpu_ns();
    glfwSwapBuffers(window);
    counters.swap_cpu_ns += process_cpu_ns() - before;
    glfwPollEvents();
  }
}

}  // namespace
}  // namespace reel::bench

int main(int argc, char** argv) try {
  if (argc != 5) throw std::runtime_error("it is for reel-bench to run");
  const reel::ipc::SharedMemory memory(reel::ipc::Descriptor(open(argv[4], O_RDWR | O_CLOEXEC)));
  reel::bench::play({std::stoi(argv[1]), std::stoi(argv[2])}, std::stoi(argv[3]),
                    *reinterpret_cast<reel::bench::GameCounters*>(memory.data()));
} catch (const std::exception& error) {
  std::fprintf(stderr, "reel-bench-game: %s\n", error.what());
  return 1;
}
