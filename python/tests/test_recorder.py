import base64
import logging
import os
import pathlib
import pickle
import re
import threading
import time
from fractions import Fraction
from typing import Any

import numpy as np
import pytest

import reel
from videos import decode, decode_audio, difference, noise, numbered, numbers_in, probe

ROOT = pathlib.Path(__file__).parents[2]


def run_examples(page: str) -> dict[str, Any]:
    """Runs the page's Python blocks as one script, and gives the names that they define."""
    names: dict[str, Any] = {}
    exec("".join(re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)), names)
    return names


def test_the_manuals_examples_run(capsys: pytest.CaptureFixture[str]) -> None:
    run_examples("docs/python.md")
    assert capsys.readouterr().out == "(360, 640, 3) (360, 640)\n90\n"
    assert [len(decode(name)) for name in ("last-second.mp4", "short.webm")] == [30, 45]
    assert decode_audio("tone.mp4", 1).std() == pytest.approx(2**15 / 4 / 2**0.5, rel=0.05)


def test_the_guide_writes_the_videos_that_it_describes(
    capsys: pytest.CaptureFixture[str], monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("MPLBACKEND", "agg")
    draw = run_examples("docs/guides/python.md")["draw"]
    assert capsys.readouterr().out == "120 frames\n"

    stream = probe("ripples.mp4")["streams"][0]
    assert (stream["codec_name"], stream["r_frame_rate"]) == ("h264", "30/1")
    frames = decode("ripples.mp4")
    assert frames.shape == (120, 360, 640, 3)
    for number in (0, 50, 119):  # A neighbouring frame is off by more than twice as much.
        assert np.abs(frames[number] - 255 * draw(number / 30)).mean() < 3

    assert decode("ripples.webm").shape == (30, 180, 320, 3)
    tone = decode_audio("ripples-with-tone.mp4", 1)[48000:96000, 0]
    assert np.abs(np.fft.rfft(tone)).argmax() == 220
    assert float(probe("ripples.gif")["format"]["duration"]) == pytest.approx(1, abs=0.05)
    assert os.path.getsize("ripples.gif") <= 190_000
    plot = decode("plot.mp4")
    assert len(plot) == 30
    assert difference(plot[0], plot[15]) > 100


def test_the_readmes_example_writes_a_right_video() -> None:
    run_examples("README.md")
    stream = probe("fade.mp4")["streams"][0]
    assert (stream["r_frame_rate"], stream["color_space"]) == ("60/1", "bt709")
    expected = [(red, 64, 128) for red in range(256)]
    # OpenH264 lets a slow fade lag by more than x264 does.
    with reel.Recorder("empty.mp4") as video:
        tolerance = 8 if video.encoder_name == "libopenh264" else 4
    assert difference(decode("fade.mp4")[:, 100, 100], expected) <= tolerance


def test_settings_take_the_values_of_python() -> None:
    reel.write(
        pathlib.Path("a.mkv"),
        np.stack([noise(1), noise(2)]),
        fps=Fraction(30000, 1001),
        crop=(2, 4, 10, 6),
        size=(20, 12),
        filter="nearest",
        lossless=True,
        keyframe_interval=0.5,
        threads=np.int64(1),
        title="é, 日本",
        metadata={"artist": "a=b"},
        crf=None,
    )
    facts = probe("a.mkv")
    assert facts["streams"][0]["r_frame_rate"] == "30000/1001"
    assert {"title": "é, 日本", "ARTIST": "a=b"}.items() <= facts["format"]["tags"].items()
    assert np.array_equal(decode("a.mkv")[1], noise(2)[4:10, 2:12].repeat(2, 0).repeat(2, 1))


def test_a_sequence_means_what_suits_its_setting() -> None:
    frames = [numbered(number) for number in range(6)]
    size = np.array([24, 16])
    reel.write("a.mp4", frames, frame_range=(2, 5), size=size, metadata={"date": None})
    assert (numbers_in("a.mp4"), decode("a.mp4").shape[1:3]) == ([2, 3, 4], (16, 24))
    assert "date" not in probe("a.mp4")["format"]["tags"]
    with pytest.raises(reel.ArgumentError, match=r"metadata cannot be .*dict"):
        reel.Recorder("b.mp4", metadata=["artist=me", "date=now"])
    with pytest.raises(reel.ArgumentError, match=r"\(32, 48, 3\).*WIDTHxHEIGHT"):
        reel.Recorder("b.mp4", size=frames[0].shape)


def test_the_type_stubs_have_every_setting() -> None:
    stub = pathlib.Path(reel.__file__).with_name("_keywords.pyi").read_text()
    keywords = [key.name.replace("-", "_") for key in reel.setting_keys()]
    assert re.findall(r"^    (\w+):", stub, re.MULTILINE) == keywords
    assert "max_bytes" in keywords
    assert "Values: realtime, offline. Default: offline" in stub


def test_the_type_stubs_take_a_matrix_of_numpy() -> None:
    stub = pathlib.Path(reel.__file__).with_name("_reel.pyi").read_text()
    assert "projection: Sequence[Sequence[float]] | NDArray[Any]," in stub


def test_errors_name_their_cause_and_change_no_file() -> None:
    pathlib.Path("old.mp4").write_text("precious")
    with pytest.raises(OSError, match=r"old\.mp4.*overwrite"):
        reel.Recorder("old.mp4")
    with pytest.raises(ValueError, match="framerate"):
        reel.Recorder("a.mp4", framerate=30)
    with pytest.raises(reel.ArgumentError, match=r"fps.*-3") as raised:
        reel.Recorder("a.mp4", fps=-3)
    assert pickle.loads(pickle.dumps(raised.value)).args == raised.value.args
    with pytest.raises(reel.FileError, match="xff"):
        reel.Recorder(os.fsdecode(b"\xff/a.mp4"))
    assert [path.read_text() for path in pathlib.Path().iterdir()] == ["precious"]


def test_a_closed_recorder_refuses_frames_and_closes_again() -> None:
    video = reel.write("a.mp4", [numbered(0)])
    video.close()
    with pytest.raises(reel.Error, match="stopped"):
        video.submit(numbered(1))


def test_a_failure_to_close_does_not_hide_the_blocks_own_exception() -> None:
    def record(then: object) -> None:
        with reel.Recorder("a.mp4", overwrite=True) as video:
            video.add_output("missing/b.mp4")
            video.submit(numbered(0))
            {None: None}[then]

    with pytest.raises(reel.FileError, match="missing"):
        record(None)
    with pytest.raises(KeyError, match=r"Closing failed too.*missing"):
        record("a mistake")
    assert numbers_in("a.mp4") == [0]


def test_every_frame_is_kept_unless_real_time_is_asked_for() -> None:
    frames = [numbered(n % 30) for n in range(300)]
    kept = reel.write("a.mp4", frames, fps=1).stats
    assert (kept.encoded, kept.dropped, kept.duration_ns) == (300, 0, 300 * 10**9)
    assert "encoded=300" in repr(kept)
    assert reel.write("b.mp4", frames, fps=1, mode="realtime").stats.skipped > 250


def test_frames_land_at_the_callers_times() -> None:
    with reel.Recorder("a.mp4", fps=10) as video:
        for number, seconds in enumerate([7.0, 7.3, 7.4]):
            video.submit(numbered(number), time=seconds)
        with pytest.raises(ValueError, match="NaN"):
            video.submit(numbered(9), time=float("nan"))
    assert numbers_in("a.mp4") == [0, 0, 0, 1, 2]


def test_markers_pauses_splits_and_further_outputs() -> None:
    with reel.Recorder("a.mkv", fps=10) as video:
        small = video.add_output("small.mp4", size=(24, 16))
        for number in range(12):
            if action := {4: video.pause, 6: video.resume, 9: video.split}.get(number):
                action()
            if number == 2:
                video.mark("boss")
            if number == 8:
                stopped = small.stop()
            assert video.paused == (number in (4, 5))
            video.submit(numbered(number))
        assert stopped.result() is None
    assert numbers_in("a.mkv") + numbers_in("a_002.mkv") == [0, 1, 2, 3, 6, 7, 8, 9, 10, 11]
    assert decode("small.mp4").shape == (6, 16, 24, 3)
    assert (small.stats.state, video.first_output.stats.parts) == ("finished", 2)
    chapter = probe("a.mkv")["chapters"][-1]
    assert (chapter["tags"]["title"], float(chapter["start_time"])) == ("boss", 0.2)


@pytest.mark.parametrize(
    ("kind", "scale"), [("int16", 1), ("int32", 2**16), ("float32", 2**-15), ("float64", 2**-15)]
)
def test_audio_of_any_type_and_layout_is_exact(kind: str, scale: float) -> None:
    samples = np.random.default_rng(1).integers(-30000, 30000, (2, 8000)).T
    with reel.Recorder("a.mkv", fps=10, audio_codec="pcm") as video:
        audio = video.add_audio(8000, 2)
        for number, part in enumerate(np.split((samples * scale).astype(kind), 10)):
            audio.push(part)
            video.submit(numbered(number))
        with pytest.raises(ValueError, match=r"\(2, 8000\); it must be \(samples, 2\)"):
            audio.push(samples.T)
        with pytest.raises(TypeError, match="int64"):
            audio.push(samples)
    assert np.array_equal(decode_audio("a.mkv", 2), samples)


def test_replays_clips_and_thumbnails() -> None:
    with reel.Recorder(fps=10, replay=10, keyframe_interval=1) as video:
        for number in range(25):
            video.submit(numbered(number))
        replay = video.save_replay("replay.mp4", before=0.7)
        clip = video.save_clip("clip.webm", before=0.7, after=-0.2)
        thumbnail = video.thumbnail(24, 24, ago=1).result()
    assert (replay.result(), clip.result(), clip.progress) == (None, None, 1)
    assert numbers_in("replay.mp4") == list(range(10, 25))
    assert numbers_in("clip.webm") == list(range(18, 23))
    assert thumbnail.shape == (16, 24, 4)
    assert difference(thumbnail[..., :3], numbered(14)[0, 0]) <= 2

    reel.save_clip("replay.mp4", "cut.gif", 0.3, 0.6).result()
    assert numbers_in("cut.gif") == [13, 14, 15]
    with pytest.raises(reel.Error, match="absent"):
        reel.save_clip("absent.mp4", "b.mp4").result()


def test_the_log_goes_to_logging(
    caplog: pytest.LogCaptureFixture, capfd: pytest.CaptureFixture[str]
) -> None:
    with caplog.at_level(logging.DEBUG, "reel"):
        video = reel.write("a.mp4", [numbered(0)])
    assert ("reel", logging.DEBUG, f"encoding with {video.encoder_name}") in caplog.record_tuples
    assert capfd.readouterr() == ("", "")


def test_a_clip_that_nobody_asks_about_logs_its_failure(caplog: pytest.LogCaptureFixture) -> None:
    reel.save_clip("absent.mp4", "a.mp4").wait()
    reel.save_clip("absent.mp4", "a.mp4", 2, 1).wait()
    assert [record.levelno for record in caplog.records] == [logging.ERROR] * 2
    assert "absent.mp4" in caplog.messages[0]


def test_a_video_of_only_keyframes_is_written_quietly(capfd: pytest.CaptureFixture[str]) -> None:
    reel.write("a.mp4", map(numbered, range(4)), fps=0.5)
    assert capfd.readouterr() == ("", "")
    assert numbers_in("a.mp4") == [0, 1, 2, 3]


def test_a_finished_video_shows_itself_in_a_notebook() -> None:
    with reel.Recorder("a.mp4") as video:
        video.submit(numbered(0))
        assert video._repr_html_() is None
    embedded = base64.b64encode(pathlib.Path("a.mp4").read_bytes()).decode()
    assert video._repr_html_().startswith(f'<video src="data:video/mp4;base64,{embedded}"')
    assert reel.write("a.gif", [numbered(0)])._repr_html_().startswith('<img src="data:image/gif')
    assert reel.write("empty.mp4", [])._repr_html_() is None


def test_other_threads_run_while_reel_waits() -> None:
    os.mkfifo("pipe.mkv")
    pipe = os.open("pipe.mkv", os.O_RDONLY | os.O_NONBLOCK)
    frames = [noise(seed, 256, 256) for seed in range(40)]
    settings = {"lossless": True, "overwrite": True}
    writer = threading.Thread(target=reel.write, args=["pipe.mkv", frames], kwargs=settings)
    writer.start()
    # Unless this thread gets the GIL to empty the pipe, the other one waits for ever.
    with open("a.mkv", "wb") as file, open(pipe, "rb", buffering=0) as source:
        while (data := source.read()) or writer.is_alive():
            file.write(data or b"")
            time.sleep(0.001)
        file.write(source.read())
    assert np.array_equal(decode("a.mkv"), frames)


def test_threads_may_share_a_recorder() -> None:
    def submit(number: int) -> None:
        for _ in range(100):
            video.submit(numbered(number) / 255)

    with reel.Recorder("a.mkv", lossless=True) as video:
        threads = [threading.Thread(target=submit, args=[number]) for number in range(4)]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
    assert sorted(numbers_in("a.mkv")) == sorted([0, 1, 2, 3] * 100)
