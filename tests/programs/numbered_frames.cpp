// A program for `reel record` to record. Its arguments are steps, done in order. In frame n the top
// half is the colour (n, 100, 200) and the bottom half is black. It fails if its GL state changes.
#define GL_GLEXT_PROTOTYPES
#define GLFW_INCLUDE_GLEXT
#define EGL_NO_X11
#include <EGL/egl.h>
#include <GLFW/glfw3.h>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "tools/headless/headless_context.hpp"

namespace {

void require(bool holds, const char* promise) {
  if (holds) return;
  std::fprintf(stderr, "numbered-frames: broken: %s\n", promise);
  std::exit(9);
}

GLint integer(GLenum name) {
  GLint value = 0;
  glGetIntegerv(name, &value);
  return value;
}

class Player {
 public:
  void open(int width, int height) {
    window_ = glfwCreateWindow(width, height, "main", nullptr, nullptr);
    require(window_ != nullptr, "a window opens");
  }
  void open_pbuffer(int width, int height) {
    pbuffer_options_ = {
        .api = reel::headless::Api::compatibility, .width = width, .height = height};
    pbuffer_.emplace(pbuffer_options_);
  }
  void close() { pbuffer_ ? pbuffer_.reset() : glfwDestroyWindow(window_); }
  void add_lesser_window(int side) {
    lesser_.push_back(glfwCreateWindow(side, side, "lesser", nullptr, nullptr));
  }
  void close_lesser_windows() {
    for (GLFWwindow* window : std::exchange(lesser_, {})) glfwDestroyWindow(window);
  }

  void resize(int width, int height) {
    glfwSetWindowSize(window_, width, height);
    for (int now = 0; now != width; glfwGetFramebufferSize(window_, &now, nullptr))
      glfwPollEvents();
    // Mesa learns of the new size when the context is bound.
    glfwMakeContextCurrent(nullptr);
  }

  void draw(int frames, int rest_ms) {
    for (int frame = 0; frame < frames; ++frame) {
      for (GLFWwindow* window : lesser_) {
        glfwMakeContextCurrent(window);
        glClearColor(1, 1, 1, 1);
        glClear(GL_COLOR_BUFFER_BIT);
        glfwSwapBuffers(window);
      }
      if (!pbuffer_ && glfwGetCurrentContext() != window_) glfwMakeContextCurrent(window_);
      paint();
      swap_in_awkward_state();
      if (!pbuffer_) glfwPollEvents();
      usleep(rest_ms * 1000);
    }
  }

  /// Draws the next frame again and again, so that any other number in the video is a later one.
  void repeat(int milliseconds, int rest_ms) {
    using std::chrono::steady_clock;
    const auto end = steady_clock::now() + std::chrono::milliseconds(milliseconds);
    const int number = number_;
    do {
      number_ = number;
      draw(1, rest_ms);
    } while (steady_clock::now() < end);
  }

 private:
  void paint() {
    int width = pbuffer_options_.width;
    int height = pbuffer_options_.height;
    if (!pbuffer_) glfwGetFramebufferSize(window_, &width, &height);
    glViewport(0, 0, width, height);
    glDisable(GL_SCISSOR_TEST);
    glClearColor(0, 0, 0, 0);
    glClear(GL_COLOR_BUFFER_BIT);
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, height / 2, width, height);
    glClearColor(static_cast<float>(number_++ % 256) / 255, 100.0F / 255, 200.0F / 255, 0);
    glClear(GL_COLOR_BUFFER_BIT);
  }

  void swap_in_awkward_state() {
    const bool desktop =
        pbuffer_ || glfwGetWindowAttrib(window_, GLFW_CLIENT_API) == GLFW_OPENGL_API;
    GLuint framebuffer = 0;
    GLuint buffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glGenBuffers(1, &buffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glPixelStorei(GL_PACK_ALIGNMENT, 8);
    if (desktop) glPixelStorei(GL_PACK_ROW_LENGTH, 999);
    if (desktop) glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer);
    if (pbuffer_) {
      eglSwapBuffers(eglGetCurrentDisplay(), eglGetCurrentSurface(EGL_DRAW));
    } else {
      glfwSwapBuffers(window_);
    }
    require(glGetError() == GL_NO_ERROR, "a swap causes no GL error");
    require(integer(GL_FRAMEBUFFER_BINDING) == static_cast<GLint>(framebuffer) &&
                integer(GL_PACK_ALIGNMENT) == 8,
            "a swap keeps the framebuffer and the alignment");
    require(!desktop || (integer(GL_PACK_ROW_LENGTH) == 999 &&
                         integer(GL_PIXEL_PACK_BUFFER_BINDING) == static_cast<GLint>(buffer)),
            "a swap keeps the row length and the pack buffer");
    glDeleteFramebuffers(1, &framebuffer);
    glDeleteBuffers(1, &buffer);
  }

  GLFWwindow* window_ = nullptr;
  std::vector<GLFWwindow*> lesser_;
  reel::headless::ContextOptions pbuffer_options_;
  std::optional<reel::headless::Context> pbuffer_;
  int number_ = 0;
};

void fork_and_exit() {
  const pid_t child = fork();
  if (child == 0) std::exit(0);
  int status = -1;
  waitpid(child, &status, 0);
  require(status == 0, "a forked child exits");
}

}  // namespace

int main(int argc, char** argv) {
  glfwInit();  // With no display it fails, and only a pbuffer opens.
  Player player;
  int next = 1;
  int rest_ms = 0;
  const auto word = [&] {
    return require(next < argc, "each step has its arguments"), argv[next++];
  };
  const auto number = [&] { return std::atoi(word()); };
  const auto sized = [&](void (Player::*step)(int, int)) {
    const int width = number();
    (player.*step)(width, number());
  };
  const std::map<std::string, std::function<void()>> steps{
      {"egl", [] { glfwWindowHint(GLFW_CONTEXT_CREATION_API, GLFW_EGL_CONTEXT_API); }},
      {"es",
       [] {
         glfwWindowHint(GLFW_CLIENT_API, GLFW_OPENGL_ES_API),
             glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 2);
       }},
      {"multisample", [] { glfwWindowHint(GLFW_SAMPLES, 4); }},
      {"open", [&] { sized(&Player::open); }},
      {"pbuffer", [&] { sized(&Player::open_pbuffer); }},
      {"resize", [&] { sized(&Player::resize); }},
      {"close", [&] { player.close(); }},
      {"release", [] { glfwMakeContextCurrent(nullptr); }},
      {"lesser", [&] { player.add_lesser_window(number()); }},
      {"close-lesser", [&] { player.close_lesser_windows(); }},
      {"rest", [&] { rest_ms = number(); }},
      {"draw", [&] { player.draw(number(), rest_ms); }},
      {"draw-until",
       [&] {
         for (const char* file = word(); access(file, F_OK) != 0;) player.draw(1, rest_ms);
       }},
      {"repeat", [&] { player.repeat(number(), rest_ms); }},
      {"wait-for",
       [&] {
         for (const char* file = word(); access(file, F_OK) != 0;) usleep(5000);
       }},
      {"freeze", [&] { kill(number(), SIGSTOP); }},
      {"touch", [&] { close(creat(word(), 0600)); }},
      {"fork", fork_and_exit},
      {"ignore-term", [] { std::signal(SIGTERM, SIG_IGN); }},
      {"kill", [] { std::raise(SIGKILL); }},
      {"exit", [&] { std::exit(number()); }},
  };
  while (next < argc) steps.at(word())();
  glfwTerminate();
}
