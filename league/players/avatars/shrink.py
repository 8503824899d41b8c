"""A program that turns a photo on standard input into a small square WebP with no metadata.

It runs in its own process, because a small file can demand gigabytes or minutes through its size,
its scans or its EXIF tags, and Pillow reads some of those before they can be checked.
"""

import math
import sys
from contextlib import suppress
from io import BytesIO

from PIL import ExifTags, Image, ImageOps

SIDE = 192
# These apply after `draft`, which decodes a JPEG at as little as an eighth of its size.
MAX_PIXELS, LONGEST_SIDE = 25_000_000, 16_384
MAX_MEMORY = 400_000_000
EXIT_TOO_LARGE = 3

_WORKING_PIXELS = 2_000_000
_TRANSPOSE_BY_ORIENTATION = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def shrink(content: bytes) -> bytes:
    with Image.open(BytesIO(content), formats=["JPEG", "PNG", "WEBP"]) as photo:
        photo.draft("RGB", (SIDE, SIDE))
        pixels = photo.width * photo.height
        if pixels > MAX_PIXELS or max(photo.size) > LONGEST_SIDE:
            raise Image.DecompressionBombError
        # Any other kind of resizing, or converting first, would copy it at its full size.
        scale = min(math.sqrt(_WORKING_PIXELS / pixels), 1)
        size = math.ceil(photo.width * scale), math.ceil(photo.height * scale)
        small = photo.resize(size, Image.Resampling.NEAREST).convert("RGBA")
        # A photo is worth having whatever is wrong with its tags. `exif_transpose` is not used
        # because it writes them all out again, and fails on any of the wrong type.
        with suppress(Exception):
            small = small.transpose(
                _TRANSPOSE_BY_ORIENTATION[photo.getexif()[ExifTags.Base.Orientation]]
            )
    return as_webp(ImageOps.fit(small, (SIDE, SIDE), centering=(0.5, 0.4)))


def as_webp(image: Image.Image) -> bytes:
    """Copy the pixels to a new image, which leaves the location, time and camera behind."""
    bare = Image.new("RGB", image.size, "white")
    bare.paste(image, mask=image)
    bare.save(file := BytesIO(), "WEBP", quality=80)
    return file.getvalue()


def main() -> None:
    with suppress(ImportError, ValueError):  # not every system has this limit
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
    try:
        sys.stdout.buffer.write(shrink(sys.stdin.buffer.read()))
    except (Image.DecompressionBombError, MemoryError):
        sys.exit(EXIT_TOO_LARGE)


if __name__ == "__main__":
    main()
