#include <list>
#include <thread>

#include "tests/faults/fault_case.hpp"
#include "tests/support/gl_host.hpp"

namespace reel::test {
namespace {

template <class T>
bool heed(const Result<T>& result) {
  if (!result) {
    EXPECT_THAT(result.error().message, testing::SizeIs(testing::Gt(12U)));
    EXPECT_NE(result.error().code, ErrorCode::system) << result.error().message;
  }
  return result.ok();
}

/// Makes, on a thread of its own, the calls that any thread may make at any time.
class Bystander {
 public:
  ~Bystander() {
    done_ = true;
    thread_.join();
  }

  void add(std::function<void()> habit) {
    const std::lock_guard lock(mutex_);
    habits_.push_back(std::move(habit));
  }

 private:
  void run() {
    for (; !done_; std::this_thread::sleep_for(500us)) {
      std::unique_lock lock(mutex_);
      const std::vector<std::function<void()>> habits = habits_;
      lock.unlock();
      for (const auto& habit : habits) habit();
    }
  }

  std::mutex mutex_;
  std::vector<std::function<void()>> habits_;
  std::atomic<bool> done_ = false;
  std::thread thread_{[this] { run(); }};
};

/// A host that calls the API in any order, with any context current, and from any thread.
class ErraticHost {
 public:
  explicit ErraticHost(Dice& dice) : dice_(dice) {
    for (const int i : {0, 1}) renew_context(i);
  }

  void act() {
    using Move = void (ErraticHost::*)();
    const Move move = dice_.of<Move>({&ErraticHost::feed, &ErraticHost::feed, &ErraticHost::feed,
                                      &ErraticHost::feed, &ErraticHost::feed, &ErraticHost::steer,
                                      &ErraticHost::steer, &ErraticHost::branch, &ErraticHost::read,
                                      &ErraticHost::film, &ErraticHost::begin_or_end});
    if (dice_.one_in(25)) change_context();
    if (dice_.one_in(12)) return std::thread(move, this).join();
    (this->*move)();
  }

  void finish() {
    bystander_.reset();
    while (!takes_.empty()) end(takes_.begin());
    exporter_.reset();
    reader_.reset();
    for (const auto& is_done : works_) EXPECT_TRUE(is_done());
    for (const std::string& name : folder_.names()) {
      const std::vector<int> numbers = played(folder_ / name);
      if (name.starts_with("take")) {
        EXPECT_TRUE(std::ranges::is_sorted(numbers)) << name << testing::PrintToString(numbers);
      }
      if (frames_.contains(name)) {
        EXPECT_EQ(numbers.size(), frames_[name]) << name;
      }
    }
    for (const auto& [name, frames] : frames_) {
      EXPECT_EQ(std::filesystem::exists(folder_ / name), frames > 0) << name;
    }
    for (const auto& context : contexts_) {
      context->make_current();
      EXPECT_EQ(glGetError(), GL_NO_ERROR);
    }
  }

 private:
  struct Take {
    std::shared_ptr<Recorder> recorder;
    std::string name;  // Empty unless that one file is to hold every frame.
    std::optional<Time> time{};
  };

  std::string new_name(const char* stem, const char* extension) {
    return stem + std::to_string(names_++) + extension;
  }

  std::string new_path(const char* stem, std::initializer_list<const char*> extensions) {
    const std::string name = new_name(stem, dice_.of(extensions));
    return folder_ / (dice_.one_in(12) ? "missing/" + name : name);
  }

  const Gl& any_gl() { return *gls_[dice_.one_in(8) ? 1 - current_ : current_]; }

  // Only in a desktop context are Reel's buffers sure to outlive it; see docs/opengl.md.
  void renew_context(int index) {
    const Api api = index == 0 ? dice_.of({Api::core, Api::compatibility}) : Api::gles;
    contexts_[index].emplace(headless::ContextOptions{api, small.width, small.height});
    gls_[index] = Gl::load(headless::Context::load).value();
    current_ = index;
  }

  void change_context() {
    if (dice_.one_in(5)) return headless::Context::release_current();
    if (dice_.one_in(4)) return renew_context(0);
    contexts_[current_ = dice_.below(2)]->make_current();
  }

  Source any_source() {
    Source source{.width = small.width, .height = small.height};
    const int wild = dice_.of({INT_MIN, -1, 1000, max_side + 1, INT_MAX});
    switch (dice_.below(40)) {
      case 0: source.width = wild; break;
      case 1: source.height = 0; break;
      case 2: source.x = wild; break;
      case 3: source.framebuffer = 1'000'000; break;
      case 4: source.texture = 1'000'000; break;
      case 5: source.attachment = wild; break;
      default: break;
    }
    return source;
  }

  template <class T>
  void keep(const Pending<T>& work) {
    works_.push_back([work] { return work.wait(60s) && (heed(work.result()), true); });
    if (dice_.one_in(3)) bystander_->add([work] { work.wait(1us); });
    if (dice_.one_in(3)) work.wait(dice_.of<Time>({Time::min(), 0s, 1ms}));
  }

  Take* any_take() {
    if (takes_.empty()) begin();
    return takes_.empty() ? nullptr : &*std::next(takes_.begin(), dice_.below(takes_.size()));
  }

  void begin() {
    std::string text = dice_.of({"mode=offline", "mode=offline fps=3", "fps=1000", "fps=60"});
    text += dice_.of({"", "", " replay=2", " replay=1", " convert=gpu", " vfr=true", " size=48x32",
                      " frame-range=2:9", " lossless=true"});
    const Settings settings = settings_of(text + dice_.of({" threads=1", " threads=2"}));
    const std::string name = new_name("take", dice_.of({".mp4", ".mp4", ".mkv", ".mov", ".webm"}));
    const int kind = dice_.below(8);
    Result<Recorder> started =
        kind == 0 ? Recorder::start(
                        any_gl(), [](const FrameView&) {}, settings)
        : kind == 1 ? Recorder::start(dice_.one_in(2) ? "" : new_path("other", {".gif"}), settings)
                    : Recorder::start(any_gl(), folder_ / name, settings);
    if (!heed(started)) return;
    const auto recorder = std::make_shared<Recorder>(std::move(started.value()));
    EXPECT_FALSE(started->stop());
    takes_.push_back({recorder, kind > 1 ? name : ""});
    if (dice_.one_in(4)) takes_.back().time = dice_.of<Time>({Time::min(), 0s, Time::max() - 2h});
    if (dice_.one_in(2)) add_sound(*recorder);
    bystander_->add([known = std::weak_ptr(recorder)] {
      if (const auto living = known.lock()) living->status(), living->stats();
    });
  }

  void end(std::list<Take>::iterator take) {
    if (dice_.one_in(4)) {
      // Unless the bystander has it just now, and so is the one to destroy it.
      return void(takes_.erase(take));
    }
    const bool stopped = heed(take->recorder->stop());
    if (stopped && !take->name.empty()) {
      frames_[take->name] =
          take->recorder->stats().encoded - take->recorder->first_output()->stats().dropped_frames;
    }
    takes_.erase(take);
  }

  void begin_or_end() {
    if (takes_.size() < 3 && dice_.one_in(2)) return begin();
    Take* take = any_take();
    if (take == nullptr) return;
    switch (dice_.below(6)) {
      case 0: heed(take->recorder->stop()); break;
      case 1: keep(take->recorder->stop_async()); break;
      case 2: end(takes_.begin()); break;
      default: feed();
    }
  }

  void feed() {
    Take* take = any_take();
    for (int left = 1 + dice_.below(4); take != nullptr && left > 0; --left) {
      const Image image = chart(++number_, dice_.of({small, small, Size{192, 128}}));
      FrameView view = image.view();
      Source source = any_source();
      if (take->time) *take->time += dice_.of({0ms, 17ms, 17ms, 40ms});
      view.time = source.time = take->time;
      if (dice_.one_in(30)) view.time = source.time = dice_.of({Time::min(), Time::max()});
      if (dice_.one_in(30)) view.stride = dice_.of<std::ptrdiff_t>({-4, 1, PTRDIFF_MAX});
      paint(0, small, chart_patches(number_, small));
      const auto now = std::chrono::steady_clock::now();
      const int way = dice_.below(8);
      heed(way == 0   ? take->recorder->relay(view, now - dice_.of<Time>({-9h, 0s, 5ms, 2s}))
           : way == 1 ? take->recorder->submit(view)
                      : take->recorder->capture(source));
    }
  }

  void add_sound(Recorder& recorder) {
    const Result<AudioSource> source = recorder.add_audio(
        {.rate = dice_.of({8000, 44100, 48000, 48000, 0}),
         .channels = dice_.of({1, 2, 2, 3, 9}),
         .format = dice_.of({SampleFormat::f32, SampleFormat::s16}),
         .track = dice_.of({"", "", "second"}),
         .gain = dice_.of({1.0F, NAN, -INFINITY}),
         .delay = dice_.of<Time>({0s, 0s, -100ms, 1s, Time::min(), Time::max()})});
    if (!heed(source)) return;
    bystander_->add([sound = source.value(), samples = std::vector<float>(72, 0.5F)] {
      sound.push(samples.data(), 24);
    });
  }

  void steer() {
    Take* take = any_take();
    if (take == nullptr) return;
    Recorder& recorder = *take->recorder;
    const Image logo({4, 4}, {255, 0, 0, 128});
    switch (dice_.below(12)) {
      case 0: heed(recorder.pause()); break;
      case 1: heed(recorder.detach()); break;
      case 2:
      case 3: heed(recorder.attach(any_gl())); break;
      case 4: heed(recorder.mark(std::string(dice_.of({0, 5, 1000, 1001}), 'm'))); break;
      case 5: heed(recorder.split()), take->name.clear(); break;
      case 6: heed(recorder.poll()); break;
      case 7: add_sound(recorder); break;
      case 8:
        heed(recorder.set_overlay({logo.view(), Anchor::bottom_left, dice_.of({0, INT_MIN}), 0,
                                   dice_.of({1.0F, 0.0F, NAN})}));
        break;
      default: heed(recorder.resume());
    }
  }

  void branch() {
    Take* take = any_take();
    if (take == nullptr) return;
    Recorder& recorder = *take->recorder;
    const std::string path = new_path("take", {".mp4", ".mkv", ".webm", ".nothing"});
    if (dice_.one_in(3)) {
      return keep(recorder.save_replay(path, {dice_.of<Time>({Time::max(), 0s, 1s, -1s}),
                                              dice_.of<Time>({0s, 0s, 20ms, Time::max()})}));
    }
    const int kind = dice_.below(4);
    if (kind == 0) take->name.clear();
    const Result<Output> output =
        kind == 0   ? recorder.first_output()
        : kind == 1 ? recorder.add_output(path, settings_of("fps=30 size=48x32 threads=1"))
                    : recorder.add_output(path);
    if (!heed(output)) return;
    if (dice_.one_in(8)) keep(output->stop());
    bystander_->add([output = output.value(), turn = std::make_shared<int>(-dice_.below(60))] {
      output.status(), output.stats();
      if (++*turn == 0) output.split();
      if (*turn == 30) output.stop();
    });
  }

  void read() {
    if (!reader_ || dice_.one_in(12)) reader_ = Reader::create(any_gl()).value();
    const Cursor cursor{dice_.of({5.0, -1.0, 1e300, double{NAN}}), 5};
    const Matrix4 identity = Camera{}.view;
    const Tiling tiling{{150, 70}, dice_.of({0, 4, INT_MAX}), [](const Tile&) {}};
    switch (dice_.below(9)) {
      case 0: keep(reader_->read(any_source(), {static_cast<DataFormat>(dice_.below(13))})); break;
      case 1: keep(reader_->screenshot(any_source(), new_path("shot", {".png", ".jpg"}))); break;
      case 2: keep(reader_->screenshot_tiled(any_source(), tiling, ImageFormat::png)); break;
      case 3: keep(reader_->pick(any_source(), cursor, {dice_.of({0.0, 1e300})})); break;
      case 4: keep(reader_->pick_box(any_source(), cursor, {50, 50})); break;
      case 5: keep(reader_->depth_at(any_source(), cursor, {identity})); break;
      case 6: keep(reader_->compare(any_source(), folder_ / "none.png")); break;
      case 7: heed(reader_->finish()); break;
      default: heed(reader_->next_frame());
    }
  }

  void film() {
    if (!exporter_ || dice_.one_in(8)) {
      const auto draw = [](const Moment& at) {
        paint(at.framebuffer, small, chart_patches(1, small));
      };
      Result<Exporter> started = Exporter::start(
          any_gl(), new_path("film", {".mp4", ".gif"}), {draw, dice_.of({0.1, 0.1, -1.0, 1e300})},
          {.size = small, .motion_blur = dice_.of({1, 2}), .threads = 1});
      if (!heed(started)) return;
      exporter_ = std::move(started).value();
    }
    switch (dice_.below(8)) {
      case 0: exporter_->cancel(); break;
      case 1: heed(exporter_->run()); break;
      case 2: heed(exporter_->mark("a marker")); break;
      case 3: heed(exporter_->add_output(new_path("film", {".mkv"}))); break;
      default: heed(exporter_->step());
    }
  }

  Dice& dice_;
  Folder folder_;
  std::array<std::optional<headless::Context>, 2> contexts_;
  std::array<std::optional<Gl>, 2> gls_;
  int current_ = 0;
  int names_ = 0;
  int number_ = 0;
  std::list<Take> takes_;
  std::optional<Reader> reader_;
  std::optional<Exporter> exporter_;
  std::vector<std::function<bool()>> works_;
  std::map<std::string, std::uint64_t> frames_;
  std::optional<Bystander> bystander_{std::in_place};
};

TEST(CallsTest, AnyOrderOnAnyThreadEndsInClearErrorsAndFilesThatPlay) {
  const headless::Context opens_the_driver;
  repeat(4, 300, [](Dice& dice) {
    const Usage before = Usage::now();
    {
      ErraticHost host(dice);
      for (int move = 0; move < 120; ++move) host.act();
      host.finish();
    }
    expect_nothing_left(before);
  });
}

}  // namespace
}  // namespace reel::test
