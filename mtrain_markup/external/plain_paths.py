"""Moses's Perl scripts paste paths into shell commands unquoted, so they may see only plain ones."""

import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mtrain_markup.errors import EngineError

_PLAIN = re.compile(r"[A-Za-z0-9_./+\-\x80-\U0010ffff]+")


def is_plain(path: Path) -> bool:
    return _PLAIN.fullmatch(str(path)) is not None


def check_usable(folder: Path) -> None:
    """Refuse a folder for which `fresh_folder` could find no plain name."""
    if not is_plain(folder.resolve()) and not is_plain(Path(tempfile.gettempdir())):
        raise EngineError(
            f"Moses's scripts cannot work in {folder} or {tempfile.gettempdir()}: both paths hold spaces or "
            "punctuation. Choose another output folder, or set TMPDIR to a folder such as /tmp."
        )


@contextmanager
def fresh_folder(folder: Path) -> Iterator[Path]:
    """Empty the folder, as the scripts reuse stale files, and yield a plain absolute name for it."""
    folder = folder.resolve()
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    if is_plain(folder):
        yield folder
        return
    check_usable(folder)
    # Only the link is temporary: the files stay on the disk that the user chose.
    with tempfile.TemporaryDirectory(prefix="mtrain-markup-") as temporary:
        alias = Path(temporary, "work")
        alias.symlink_to(folder)
        yield alias
