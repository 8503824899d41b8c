"""Making a phone's photo small, and rid of everything but its pixels."""

from io import BytesIO

from PIL import Image, ImageOps

from league.common.errors import Refusal
from league.common.words import say

SIDE = 192
# A JPEG is decoded at an eighth of its size, so may be larger.
MOST_PIXELS = 25_000_000


def shrunk(content: bytes) -> bytes:
    try:
        with Image.open(BytesIO(content), formats=["JPEG", "PNG", "WEBP"]) as photo:
            photo.draft("RGB", (SIDE, SIDE))
            if photo.width * photo.height > MOST_PIXELS:
                raise Image.DecompressionBombError
            upright = ImageOps.exif_transpose(photo).convert("RGBA")
            face = ImageOps.fit(upright, (SIDE, SIDE), centering=(0.5, 0.4))
    except Image.DecompressionBombError:
        raise Refusal(
            say("That photo is too large. Choose a smaller one."), field="photo"
        ) from None
    except (OSError, SyntaxError, ValueError):
        message = say("That is not a photo that can be read. Choose a JPEG, PNG or WebP.")
        raise Refusal(message, field="photo") from None
    # A new image has no place, time, camera or colour profile.
    bare = Image.new("RGB", face.size, "white")
    bare.paste(face, mask=face)
    bare.save(file := BytesIO(), "WEBP", quality=80)
    return file.getvalue()
