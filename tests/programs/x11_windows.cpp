// A program that does without a toolkit. Its arguments are steps, done in order. Its frames are
// those of numbered-frames, and are counted over all its windows.
#include <EGL/egl.h>
#include <GL/glx.h>
#include <X11/Xatom.h>
#include <X11/extensions/Xrandr.h>
#include <X11/extensions/xf86vmode.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <map>
#include <string>
#include <thread>
#include <utility>
#include <vector>

namespace {

void require(bool holds, const char* promise) {
  if (holds) return;
  std::fprintf(stderr, "x11-windows: broken: %s\n", promise);
  std::exit(9);
}

/// All share one context.
class Windows {
 public:
  Windows() { require(display != nullptr, "the display opens"); }

  void open(int width, int height) {
    std::array<int, 5> wanted{GLX_RGBA, GLX_DOUBLEBUFFER, GLX_RED_SIZE, 8, None};
    XVisualInfo* visual = glXChooseVisual(display, 0, wanted.data());
    XSetWindowAttributes attributes{};
    attributes.colormap = XCreateColormap(display, root, visual->visual, AllocNone);
    attributes.override_redirect = kind == "override";
    const Window id =
        XCreateWindow(display, root, 1, 1, width, height, 0, visual->depth, InputOutput,
                      visual->visual, CWColormap | CWOverrideRedirect, &attributes);
    if (kind == "transient") XSetTransientForHint(display, id, all_.front().id);
    if (kind == "DIALOG" || kind == "SPLASH") {
      const Atom type = XInternAtom(display, ("_NET_WM_WINDOW_TYPE_" + kind).c_str(), False);
      XChangeProperty(display, id, XInternAtom(display, "_NET_WM_WINDOW_TYPE", False), XA_ATOM, 32,
                      PropModeReplace, reinterpret_cast<const unsigned char*>(&type), 1);
    }
    kind.clear();
    XMapWindow(display, id);
    if (!uses_egl && context_ == nullptr)
      context_ = glXCreateContext(display, visual, nullptr, True);
    all_.push_back({id, uses_egl ? new_surface(id) : nullptr});
    use(all_.size() - 1);
    XFree(visual);
  }

  void use(std::size_t index) {
    current_ = all_.at(index);
    if (uses_egl) eglMakeCurrent(egl_, current_.surface, current_.surface, egl_context_);
    if (!uses_egl) glXMakeCurrent(display, current_.id, context_);
  }

  void destroy() {
    if (uses_egl) eglMakeCurrent(egl_, nullptr, nullptr, nullptr);
    if (!uses_egl) glXMakeCurrent(display, None, nullptr);
    XDestroyWindow(display, id());
  }

  void draw() {
    XWindowAttributes window{};
    XGetWindowAttributes(display, id(), &window);
    glDisable(GL_SCISSOR_TEST);
    glClearColor(0, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, window.height / 2, window.width, window.height);
    glClearColor(static_cast<float>(number_++ % 256) / 255, 100.0F / 255, 200.0F / 255, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    uses_egl ? void(eglSwapBuffers(egl_, current_.surface)) : glXSwapBuffers(display, id());
    usleep(rest_ms * 1000);
  }

  Window id() const { return current_.id; }

  Display* const display = XOpenDisplay(nullptr);
  const Window root = display != nullptr ? DefaultRootWindow(display) : None;
  bool uses_egl = false;
  std::string kind;  // Of the next window.
  int rest_ms = 0;

 private:
  struct Entry {
    Window id = None;
    EGLSurface surface = nullptr;
  };

  EGLSurface new_surface(Window window) {
    egl_ = eglGetDisplay(reinterpret_cast<EGLNativeDisplayType>(display));
    eglInitialize(egl_, nullptr, nullptr);
    eglBindAPI(EGL_OPENGL_API);
    const std::array wanted{EGL_RED_SIZE, 8, EGL_NONE};
    EGLConfig config = nullptr;
    EGLint count = 0;
    eglChooseConfig(egl_, wanted.data(), &config, 1, &count);
    if (egl_context_ == nullptr) egl_context_ = eglCreateContext(egl_, config, nullptr, nullptr);
    return eglCreateWindowSurface(egl_, config, window, nullptr);
  }

  std::vector<Entry> all_;
  Entry current_;
  GLXContext context_ = nullptr;
  EGLDisplay egl_ = nullptr;
  EGLContext egl_context_ = nullptr;
  int number_ = 0;
};

/// Takes every descriptor but the standard ones and the display's, and gives them a socket.
class TakenDescriptors {
 public:
  void take(int spared) {
    for (int number = 3; number < 1000; ++number) {
      const bool was_open = number != spared && close(number) == 0;
      if (was_open) numbers_.push_back(number);
    }
    std::array<int, 2> ends{};
    socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK, 0, ends.data());
    peer_ = fcntl(ends[1], F_DUPFD, 1000);
    require(write(peer_, "mine", 4) == 4, "a socket takes a message");
    for (const int number : numbers_) dup2(ends[0], number);
  }

  void check() const {
    std::array<char, 8> message{};
    for (const int number : numbers_)
      require(recv(number, message.data(), message.size(), MSG_PEEK) == 4,
              "nobody closes or reads the program's descriptors");
    require(numbers_.empty() || read(peer_, message.data(), message.size()) < 0,
            "nobody writes to the program's descriptors");
  }

 private:
  std::vector<int> numbers_;
  int peer_ = -1;
};

// A swap of the second window that makes many more requests than the first's has asked about it.
void alternate_and_count_questions(Windows& windows) {
  using namespace std::chrono_literals;
  const auto requests_to_draw = [&](std::size_t index) {
    windows.use(index);
    XSync(windows.display, False);
    const unsigned long before = XNextRequest(windows.display);
    windows.draw();
    XSync(windows.display, False);
    return XNextRequest(windows.display) - before;
  };
  const auto began = std::chrono::steady_clock::now();
  int questions = 0;
  for (int frame = 0; frame < 20; ++frame) {
    const unsigned long usual = requests_to_draw(0);
    if (requests_to_draw(1) > usual + 10) ++questions;
  }
  require(questions <= 2 + (std::chrono::steady_clock::now() - began) / 100ms,
          "the X server is not asked about a second window in every frame");
}

// As games do: they ask for the extension and the modes first, and scale the ramp that they find.
void halve_red_by_vidmode(Display* display) {
  int unused = 0;
  int count = 0;
  XF86VidModeModeInfo** modes = nullptr;
  require(XF86VidModeQueryExtension(display, &unused, &unused) &&
              XF86VidModeGetAllModeLines(display, 0, &count, &modes) && count > 0 &&
              modes[0]->hdisplay == DisplayWidth(display, 0) &&
              modes[0]->vdisplay == DisplayHeight(display, 0) &&
              XF86VidModeGetGammaRampSize(display, 0, &count),
          "XF86VidMode is there");
  XFree(static_cast<void*>(modes));
  std::vector<unsigned short> red(count), green(count), blue(count);
  XF86VidModeGetGammaRamp(display, 0, count, red.data(), green.data(), blue.data());
  for (unsigned short& level : red) level /= 2;
  XF86VidModeSetGammaRamp(display, 0, count, red.data(), green.data(), blue.data());
}

void scale_red_by_randr(Display* display, Window root, int percent) {
  XRRScreenResources* screen = XRRGetScreenResources(display, root);
  XRRCrtcGamma* ramp = XRRAllocGamma(XRRGetCrtcGammaSize(display, screen->crtcs[0]));
  for (int entry = 0; entry < ramp->size; ++entry) {
    ramp->green[entry] = ramp->blue[entry] = entry * 65535 / (ramp->size - 1);
    ramp->red[entry] = ramp->green[entry] * percent / 100;
  }
  XRRSetCrtcGamma(display, screen->crtcs[0], ramp);
  XRRFreeGamma(ramp);
  XRRFreeScreenResources(screen);
}

}  // namespace

int main(int argc, char** argv) {
  XInitThreads();
  Windows windows;
  Display* display = windows.display;
  TakenDescriptors descriptors;
  int next = 1;
  const auto word = [&] {
    return require(next < argc, "each step has its arguments"), argv[next++];
  };
  const auto number = [&] { return std::atoi(word()); };
  const auto resize = [&] {
    const int width = number();
    XResizeWindow(display, windows.id(), width, number());
    XSync(display, False);
  };
  const std::map<std::string, std::function<void()>> steps{
      {"egl", [&] { windows.uses_egl = true; }},
      {"as", [&] { windows.kind = word(); }},
      {"open",
       [&] {
         const int width = number();
         windows.open(width, number());
       }},
      {"title", [&] { XStoreName(display, windows.id(), word()); }},
      {"focus", [&] { XSetInputFocus(display, windows.id(), RevertToParent, CurrentTime); }},
      {"check-focus",
       [&] {
         Window focused = None;
         int revert_to = 0;
         XGetInputFocus(display, &focused, &revert_to);
         require(focused == windows.id(), "the window has the focus");
       }},
      {"use", [&] { windows.use(number()); }},
      {"destroy", [&] { windows.destroy(); }},
      {"unmap", [&] { XUnmapWindow(display, windows.id()); }},
      {"clear", [] { glClear(GL_COLOR_BUFFER_BIT), glFinish(); }},
      {"resize", resize},
      {"resize-on-thread", [&] { std::thread(resize).join(); }},
      {"rest", [&] { windows.rest_ms = number(); }},
      {"sleep", [&] { usleep(number() * 1000); }},
      {"draw",
       [&] {
         for (int left = number(); left > 0; --left) windows.draw();
       }},
      {"alternate", [&] { alternate_and_count_questions(windows); }},
      {"touch", [&] { close(creat(word(), 0600)); }},
      // With no sleep, so that it takes real time on a virtual clock too.
      {"read", [&] { close(open(word(), O_RDONLY)); }},
      {"take-descriptors", [&] { descriptors.take(ConnectionNumber(display)); }},
      {"use-up-descriptors",
       [] {
         const rlimit none{64, 64};
         setrlimit(RLIMIT_NOFILE, &none);
         while (dup(STDOUT_FILENO) >= 0) {
         }
       }},
      {"timer",
       [] {
         const itimerspec soon{.it_interval = {0, 10'000'000}, .it_value = {0, 10'000'000}};
         timerfd_settime(timerfd_create(CLOCK_MONOTONIC, 0), 0, &soon, nullptr);
       }},
      {"check-descriptors", [&] { descriptors.check(); }},
      {"vidmode-ramp", [&] { halve_red_by_vidmode(display); }},
      {"vidmode-red",
       [&] {
         XF86VidModeGamma gamma{std::strtof(word(), nullptr), 1, 1};
         XF86VidModeSetGamma(display, 0, &gamma);
       }},
      {"randr-red", [&] { scale_red_by_randr(display, windows.root, number()); }},
  };
  while (next < argc) steps.at(word())();
}
