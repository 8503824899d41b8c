"""A small file that asks for much is refused, and a photo with faulty tags is still a photo."""

import struct
import zlib
from io import BytesIO

import pytest
from PIL import Image, ImageOps
from pytest_django.asserts import assertContains

from league.common.errors import Refusal
from league.players.avatars import photos, shrink
from tests.league.players.test_avatars import ORIENTATION, send

ASCII, SHORT, RATIONAL = 2, 3, 5
X_RESOLUTION, MAKE, GPS = 0x011A, 0x010F, 0x8825


def blank_png(width, height):
    """Written by hand, since Pillow would need the memory that the test is about."""

    def chunk(kind, body):
        checksum = struct.pack(">I", zlib.crc32(kind + body))
        return struct.pack(">I", len(body)) + kind + body + checksum

    header = chunk(b"IHDR", struct.pack(">2I5B", width, height, 1, 0, 0, 0, 0))
    rows = chunk(b"IDAT", zlib.compress(bytes(height * (1 + (width + 7) // 8))))
    return b"\x89PNG\r\n\x1a\n" + header + rows + chunk(b"IEND", b"")


def exif(*tags):
    entries = b"".join(struct.pack("<HHI4s", *tag) for tag in tags)
    return b"Exif\0\0II*\0" + struct.pack("<IH", 8, len(tags)) + entries + bytes(4)


def red_on_the_left(kind, **options):
    photo = Image.new("RGB", (400, 400), "blue")
    photo.paste("red", (0, 0, 200, 400))
    photo.save(file := BytesIO(), kind, **options)
    return file.getvalue()


def red_corners(content):
    photo = Image.open(BytesIO(content)).convert("RGB").resize((2, 2), Image.Resampling.BOX)
    return [photo.getpixel((x, y))[0] > 128 for y in range(2) for x in range(2)]


@pytest.mark.slow
@pytest.mark.parametrize("size", [(1, 25_000_000), (25_000_000, 1), (20, 1_000_000)])
def test_a_thin_picture_of_great_length_is_refused(family, client, size):
    assertContains(send(client, family["A"], blank_png(*size)), "too large")


@pytest.mark.slow
@pytest.mark.parametrize("size", [(1, 1), (1, 16_000), (5000, 5000)])
def test_any_size_within_the_limits_is_taken(size):
    assert Image.open(BytesIO(photos.make_thumbnail(blank_png(*size)))).size == (192, 192)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize(
    "tag",
    [(X_RESOLUTION, ASCII, 4, b"abc"), (MAKE, RATIONAL, 1, b"\x08"), (GPS, ASCII, 4, b"abc")],
    ids=["text for a number", "a number for text", "text for a table"],
)
def test_a_tag_of_the_wrong_type_does_no_harm(kind, tag):
    tags = exif((ORIENTATION, SHORT, 1, b"\x06"), tag)
    assert red_corners(shrink.shrink(red_on_the_left(kind, exif=tags))) == [
        True,
        True,
        False,
        False,
    ]


@pytest.mark.parametrize("tags", [b"Exif\0\0II", exif((ORIENTATION, ASCII, 2, b"6"))])
def test_a_photo_whose_orientation_cannot_be_read_is_left_as_it_lies(tags):
    assert red_corners(shrink.shrink(red_on_the_left("PNG", exif=tags))) == [True, False] * 2


@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_orientation_is_turned_as_pillow_would(orientation):
    photo = Image.new("RGB", (400, 400), "blue")
    photo.paste("red", (200, 0, 400, 200))
    photo.save(file := BytesIO(), "PNG", exif=exif((ORIENTATION, SHORT, 1, bytes([orientation]))))
    ImageOps.exif_transpose(Image.open(file)).save(upright := BytesIO(), "PNG")
    assert red_corners(shrink.shrink(file.getvalue())) == red_corners(upright.getvalue())


@pytest.mark.slow
def test_a_photo_that_takes_too_long_is_refused(monkeypatch):
    monkeypatch.setattr(photos, "SECONDS_FOR_A_PHOTO", 0.001)
    with pytest.raises(Refusal, match="too large"):
        photos.make_thumbnail(blank_png(5000, 5000))
