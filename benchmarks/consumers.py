"""Running the programs that compile or load a catalog. Each function says of each file whether it is refused."""

import json
import os
import re
import subprocess
import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path

_MANIFEST = json.dumps({"manifest_version": 3, "name": "Oracle", "version": "1", "default_locale": "en"})
_FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update "
    "--disable-sync --noerrdialogs --enable-logging=stderr"
)
_FAILURE = re.compile(r"Failed to load extension from: (.*?)\. ")
_LOADED_TOGETHER = 200
_LONGEST_WAIT = 120  # seconds


def msgfmt_refuses(files: Sequence[Path]) -> list[bool]:
    return [_fails("msgfmt", "--check", "-o", os.devnull, file) for file in files]


def aapt2_refuses(files: Sequence[Path]) -> list[bool]:
    return [_fails("aapt2", "compile", "-o", file.parent.parent, file) for file in files]


def _fails(*command: str | Path) -> bool:
    return subprocess.run(command, capture_output=True, check=False).returncode != 0


def chromium_refuses(files: Sequence[Path]) -> list[bool]:
    """Each file is `_locales/LANGUAGE/messages.json` in a folder of its own, which is loaded as an extension."""
    folders = [file.parents[2] for file in files]
    for folder in folders:
        (folder / "manifest.json").write_text(_MANIFEST)
    batches = (folders[start : start + _LOADED_TOGETHER] for start in range(0, len(folders), _LOADED_TOGETHER))
    refused = {name for batch in batches for name in _not_loaded(batch)}
    return [str(folder.resolve()) in refused for folder in folders]


def _not_loaded(extensions: Sequence[Path]) -> list[str]:
    """Chromium loads them in order, and logs only failures. So a last one that must fail says when it is done."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as own:
        last = Path(own, "last").resolve()
        last.mkdir()
        command = ["chromium", *_FLAGS.split(), f"--user-data-dir={own}/profile"]
        command += ["--no-sandbox"] * (os.geteuid() == 0)
        command.append(f"--load-extension={','.join(map(str, [*extensions, last]))}")
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, errors="replace") as browser:
            assert browser.stderr
            timer, found = threading.Timer(_LONGEST_WAIT, browser.terminate), []
            timer.start()
            try:
                for line in browser.stderr:
                    found += _FAILURE.findall(line)
                    if str(last) in found:
                        return found
            finally:
                timer.cancel()
                browser.terminate()
    raise RuntimeError("Chromium stopped before it had loaded the extensions.")
