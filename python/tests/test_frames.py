"""Every kind of array becomes the picture that it shows."""

import logging
from typing import Any

import numpy as np
import PIL.Image
import pytest

import reel
from videos import decode, difference, noise, numbered, numbers_in


def recorded(frame: object, channels: int = 3, linear: bool = False) -> np.ndarray:
    with reel.Recorder("a.mkv", lossless=True, alpha=channels == 4, overwrite=True) as video:
        video.submit(frame, linear=linear)
    return decode("a.mkv", channels)[0]


def laid_out_at_random(picture: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """The same values, as a view with any order of axes, steps, directions and padding."""
    order = random.permutation(3) if random.random() < 0.3 else np.arange(3)
    steps = random.choice([1, 1, 1, -1, -1, 2], 3)
    before, after = random.integers(0, 2, (2, 3))
    spans = np.array(picture.shape) * abs(steps)
    memory = np.full((before + spans + after)[order], 77, picture.dtype)
    view = memory.transpose(np.argsort(order))
    view = view[
        tuple(slice(start, start + span) for start, span in zip(before, spans, strict=True))
    ]
    view = view[tuple(slice(None, None, step) for step in steps)]
    view[...] = picture
    return view


@pytest.mark.parametrize(("height", "width"), [(1, 33), (33, 1), (32, 64), (45, 70)])
def test_an_array_of_columns_gives_the_same_picture(height: int, width: int) -> None:
    picture = noise(0, height, width)
    assert np.array_equal(recorded(picture.swapaxes(0, 1).copy().swapaxes(0, 1)), picture)


@pytest.mark.parametrize("alpha", [False, True])
def test_any_layout_and_type_gives_the_same_picture(alpha: bool) -> None:
    random = np.random.default_rng(1)
    expected = []
    with reel.Recorder("a.mkv", lossless=True, alpha=alpha) as video:
        for seed in range(1500):
            picture = noise(seed, 6, 38, int(random.choice([1, 3, 3, 4])))
            kind = random.choice(["uint8"] * 5 + ["float16", "float32", "float64"])
            values = picture if kind == "uint8" else (picture / 255).astype(kind)
            video.submit(laid_out_at_random(values, random))
            rgba = np.full((6, 38, 4), 255, np.uint8)
            rgba[..., : max(3, picture.shape[2])] = picture
            expected.append(rgba[..., : 3 + alpha])
    assert np.array_equal(decode("a.mkv", 3 + alpha), expected)


def test_grey_and_broadcast_arrays_fill_the_picture() -> None:
    grey = noise(channels=1)
    assert np.array_equal(recorded(grey[..., 0]), grey.repeat(3, 2))
    flat = np.broadcast_to(np.uint8([9, 99, 199]), (18, 26, 3))
    assert np.array_equal(recorded(flat), flat)


@pytest.mark.parametrize("size", [(1, 1), (2, 64), (64, 2), (64, 1), (3, 3)])
def test_a_tiny_frame_is_lossless_too(size: tuple[int, int]) -> None:
    assert np.array_equal(recorded(noise(0, *size)), noise(0, *size))


class OnlyDlpack:
    def __init__(self, array: np.ndarray) -> None:
        self.array = array

    def __dlpack__(self, **options: Any) -> Any:
        return self.array.__dlpack__(**options)

    def __dlpack_device__(self) -> Any:
        return self.array.__dlpack_device__()


def test_takes_either_protocol_and_any_byte_order() -> None:
    picture = noise()
    read_only = memoryview(picture.tobytes()).cast("B", picture.shape)
    for frame in (OnlyDlpack(picture), read_only, (picture / 255).astype(">f4")):
        assert np.array_equal(recorded(frame), picture)


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "L", "LA", "P", "1", "CMYK", "YCbCr"])
def test_a_pillow_image_of_any_mode_keeps_its_colours(mode: str) -> None:
    image = PIL.Image.fromarray(noise()).convert(mode)
    assert np.array_equal(recorded(image), np.asarray(image.convert("RGB")))


@pytest.mark.parametrize("channels", [1, 3, 4])
@pytest.mark.parametrize("kind", ["float16", "float32", "float64"])
def test_linear_light_gets_the_srgb_curve(kind: str, channels: int) -> None:
    shown = noise(channels=channels) / 255
    light = np.where(shown <= 0.04045, shown / 12.92, ((shown + 0.055) / 1.055) ** 2.4)
    assert (
        difference(recorded(light.astype(kind), linear=True), (255 * shown[..., :3]).round()) <= 1
    )


@pytest.mark.parametrize("kind", ["float16", "float32", "float64"])
def test_floats_out_of_range_are_clamped_and_levels_get_one_warning(
    caplog: pytest.LogCaptureFixture, kind: str
) -> None:
    row = np.array([-5, np.nan, -np.inf, 0.5, 1.2, 1.0], kind)
    assert recorded(np.tile(row, (2, 1)))[0, :, 0].tolist() == [0, 0, 0, 128, 255, 255]
    with caplog.at_level(logging.WARNING):
        assert caplog.text == ""
        reel.write("b.mp4", [noise().astype(float)] * 3)
    assert caplog.text.count("divide levels of 0 to 255 by 255") == 1


@pytest.mark.parametrize(
    ("frame", "error", "message"),
    [
        (np.zeros((3, 20, 30), np.uint8), ValueError, r"\(3, 20, 30\); put its channels last"),
        (np.zeros((20, 30, 2), np.uint8), ValueError, r"\(20, 30, 2\); it must be"),
        (np.zeros(9, np.uint8), ValueError, r"\(9,\)"),
        (np.zeros((5, 20, 30, 3), np.uint8), ValueError, "one frame at a time"),
        (np.zeros((0, 30, 3), np.uint8), ValueError, r"\(0, 30, 3\); each side"),
        (np.broadcast_to(np.uint8(0), (2**32 + 8, 8)), ValueError, "from 1 to 16384"),
        (np.zeros((20, 30), np.int64), TypeError, "holds int64"),
        (np.zeros((20, 30), bool), TypeError, "holds bool"),
        (np.zeros((20, 30), object), TypeError, "not an array of object"),
        (np.zeros((20, 30), np.longdouble), TypeError, "float128"),
        (PIL.Image.new("I;16", (8, 8)), TypeError, "holds uint16"),
        (None, TypeError, "not NoneType"),
        ("frame.png", TypeError, "not str"),
    ],
)
def test_a_wrong_frame_is_named_and_the_recording_goes_on(
    frame: object, error: type[Exception], message: str
) -> None:
    with reel.Recorder("a.mp4") as video:
        video.submit(numbered(0))
        with pytest.raises(error, match=message):
            video.submit(frame)
        video.submit(numbered(1))
    assert numbers_in("a.mp4") == [0, 1]


def test_an_array_is_free_again_when_submit_returns() -> None:
    frame = numbered(0)
    with reel.Recorder("a.mp4") as video:
        for number in range(30):
            frame[...] = numbered(number)
            video.submit(frame)
    assert numbers_in("a.mp4") == list(range(30))


def test_one_frame_is_not_taken_for_a_video_of_its_rows() -> None:
    for frame in (numbered(0), numbered(0)[..., 0]):
        with pytest.raises(reel.ArgumentError, match=r"\(32, 48.*\) is one frame"):
            reel.write("a.mp4", frame)
    reel.write("a.mp4", np.stack([numbered(number)[..., 0] for number in range(3)]))
    assert numbers_in("a.mp4") == [0, 1, 2]
