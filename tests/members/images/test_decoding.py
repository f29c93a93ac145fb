from dataclasses import dataclass
from io import BytesIO

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from byline import Author, BylineWarning
from byline.features import images
from byline.features.feeds import Feeds
from byline.features.images import decode, views_of

RED, BLUE, WHITE = (200, 30, 30), (30, 30, 200), (255, 255, 255)


@dataclass(frozen=True)
class Held:
    """An image that is not a file, as inside an archive."""

    data: bytes
    name: str = "held.jpg"

    def read_bytes(self):
        return self.data


class Brightness:
    side = 4

    def __init__(self):
        self.seen = 0

    def view(self, pixels):
        self.seen += len(pixels)
        return pixels.mean(axis=(1, 2))


def saved(picture, format, **options):
    buffer = BytesIO()
    picture.save(buffer, format, **options)
    return Held(buffer.getvalue())


def halves():
    """Red on the left and blue on the right."""
    picture = Image.new("RGB", (96, 64), RED)
    picture.paste(BLUE, (48, 0, 96, 64))
    return picture


@pytest.mark.parametrize(
    ("format", "mode"),
    [
        ("JPEG", "RGB"),
        ("JPEG", "CMYK"),
        ("PNG", "RGB"),
        ("PNG", "RGBA"),
        ("WEBP", "RGB"),
        ("GIF", "RGB"),
        ("BMP", "RGB"),
    ],
)
def test_colours_survive_every_format_whatever_the_extension(format, mode):
    pixels = decode(saved(halves().convert(mode), format), 16)
    assert pixels.shape == (16, 16, 3) and pixels.dtype == np.uint8
    np.testing.assert_allclose(pixels[8, [1, 14]], [RED, BLUE], atol=8)


@pytest.mark.parametrize(
    ("mode", "value", "format"), [("L", 100, "JPEG"), ("LA", (100, 255), "PNG"), ("I;16", 25700, "PNG")]
)
def test_greys_keep_their_brightness(mode, value, format):
    np.testing.assert_allclose(
        decode(saved(Image.new(mode, (9, 9), value), format), 4), np.full((4, 4, 3), 100), atol=1
    )


@pytest.mark.parametrize("format", ["PNG", "WEBP", "GIF"])
def test_what_is_transparent_is_white(format):
    picture = halves().convert("RGBA")
    picture.paste((0, 0, 0, 0), (48, 0, 96, 64))
    np.testing.assert_allclose(decode(saved(picture, format), 16)[8, [1, 14]], [RED, WHITE], atol=8)


def test_an_animation_is_its_first_frame():
    frames = [Image.new("RGB", (8, 8), colour) for colour in (RED, BLUE)]
    assert tuple(decode(saved(frames[0], "GIF", save_all=True, append_images=frames[1:]), 4)[0, 0]) == RED


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP"])
def test_exif_rotation_is_applied(format):
    exif = Image.Exif()
    exif[0x0112] = 6  # a quarter turn clockwise
    np.testing.assert_allclose(
        decode(saved(halves(), format, exif=exif), 16)[[1, 14], 8], [RED, BLUE], atol=8
    )


def test_unusable_images_say_why(tmp_path, monkeypatch):
    whole = saved(halves(), "JPEG").data
    assert decode(tmp_path / "gone.jpg", 8) == decode(tmp_path, 8) == "missing"
    assert {decode(Held(data), 8) for data in (b"", b"<html>", whole[:-40])} == {"broken"}
    assert decode(saved(halves(), "EPS"), 8) == "broken"
    assert decode(saved(Image.new("1", (8001, 8000)), "PNG"), 8) == "oversized"
    assert decode(saved(Image.new("1", (14000, 14000)), "PNG"), 8) == "oversized"
    (tmp_path / "heavy.jpg").write_bytes(whole)
    monkeypatch.setattr(images, "IMAGE_BYTES", len(whole) - 1)
    assert decode(tmp_path / "heavy.jpg", 8) == "oversized"


@pytest.mark.filterwarnings("ignore")
@given(
    st.sampled_from(["JPEG", "PNG", "WEBP", "GIF"]),
    st.lists(st.tuples(st.integers(0), st.integers(0, 255)), max_size=4),
)
def test_damaged_bytes_give_pixels_or_a_reason(format, damage):
    data = bytearray(saved(halves(), format).data)
    for place, value in damage:
        data[place % len(data)] = value
    result = decode(Held(bytes(data)), 8)
    assert result in ("broken", "oversized") if isinstance(result, str) else result.shape == (8, 8, 3)


def test_each_image_is_viewed_and_reported_once(tmp_path):
    red, blue = (saved(Image.new("RGB", (4, 4), colour), "PNG") for colour in (RED, BLUE))
    albums = [(red, tmp_path / "gone.png", blue, red), (), (Held(b"?", "bad.png"), blue)]
    feeds, viewer = Feeds.of([Author("a", ["x", "y"], images=album) for album in albums]), Brightness()
    with pytest.warns(BylineWarning) as warned:
        views = views_of(feeds, viewer)
        views_of(feeds.take(np.array([2])), viewer)
        views_of(feeds.cut(np.array([0, 0]), np.array([0, 1]), np.array([1, 1])), viewer)
    assert [str(each.message) for each in warned] == [
        "Skipped 2 of 4 images: 1 missing (first: gone.png), 1 broken (first: bad.png)."
    ]
    assert viewer.seen == 2
    assert views.owners.tolist() == [0, 0, 2]
    np.testing.assert_array_equal(views.rows[views.places], [RED, BLUE, BLUE])


def test_a_long_album_is_sampled_evenly(monkeypatch):
    monkeypatch.setattr(images, "MAX_IMAGES", 3)
    album = [saved(Image.new("L", (4, 4), grey), "PNG") for grey in range(9)]
    assert views_of(Feeds.of([Author("a", ["x"], images=album)]), Brightness()).rows[:, 0].tolist() == [
        0,
        3,
        6,
    ]
