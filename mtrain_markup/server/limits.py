"""What one request may ask, and how much the server takes on at once."""

from collections.abc import Sequence

from starlette.exceptions import HTTPException

LARGEST_BODY = 1_000_000  # bytes
LARGEST_UPLOAD = 20_000_000
MOST_TEXTS = 200
MOST_CHARACTERS = 100_000  # in all the texts of a request
MOST_PASTED = 5000  # lines, on the page
MOST_SEGMENTS = 100_000  # in a file
MOST_UNDER_WAY = 128  # requests that the workers have, files included
MOST_FILES_UNDER_WAY = 4
MOST_FILES_KEPT = 100

FILE_LIFETIME = 3600  # seconds, from the end of its translation
LONGEST_PAUSE = 30  # seconds, within a request's body
LONGEST_SILENCE = 600  # seconds, of a worker on one request
LAST_DOWNLOAD = 10  # seconds for which a server that is stopping waits for a new file to be fetched


def check_texts(*sides: Sequence[str], most: int | None = None) -> None:
    """A side is a request's sources, or its translations."""
    if (count := max(map(len, sides))) > (most := most or MOST_TEXTS):
        raise HTTPException(400, f"{count} texts exceed the limit of {most}. Send fewer at a time.")
    everything = "".join(text for side in sides for text in side)
    if len(everything) > MOST_CHARACTERS:
        excess = f"{len(everything):,} characters exceed the limit of {MOST_CHARACTERS:,}."
        raise HTTPException(400, f"{excess} Send less at a time, or send a file.")
    try:
        everything.encode()
    except UnicodeEncodeError:
        raise HTTPException(400, "A text holds half of a surrogate pair. Send whole characters.") from None


def file_too_large() -> HTTPException:
    limit = f"{LARGEST_UPLOAD / 1e6:g} MB"
    return HTTPException(413, f"The file exceeds the limit of {limit}. Divide it, or use 'mtrain-markup translate'.")


def body_too_large() -> HTTPException:
    return HTTPException(413, f"The request exceeds the limit of {LARGEST_BODY / 1e6:g} MB. Send less at a time.")


def too_busy(what: str) -> HTTPException:
    return HTTPException(429, f"The server has {what} already. Try again shortly.", {"Retry-After": "1"})
