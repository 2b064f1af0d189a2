"""Formats that we know and do not read. As lines, they would be ruined, or pass whatever is wrong in them."""

from pathlib import Path

from mtrain_markup.errors import InputError

_SUFFIXES = frozenset(
    {".toml", ".ini", ".ftl", ".ts", ".csv", ".tsv", ".rc", ".mo"}
    | {".plist", ".json5", ".jsonc", ".jsonl", ".js", ".php", ".dtd"}
    | {".xls", ".xlsx", ".odt", ".ods", ".odp", ".rtf", ".pdf", ".epub", ".idml"}
    | {".rst", ".adoc", ".asciidoc", ".tex", ".ipynb", ".svg", ".mif"}
    | {".srt", ".vtt", ".ass", ".ssa", ".sbv", ".ttml"}
)
_SUCCESSORS = {".doc": ".docx", ".dot": ".dotx", ".ppt": ".pptx", ".pps": ".ppsx"}
_WITHOUT_TEXT = frozenset({".png", ".jpg", ".jpeg", ".gif", ".webp", ".ico", ".mp3", ".mp4", ".zip", ".jar", ".apk"})


def suffix_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def refuse_unread(path: Path | None) -> None:
    if path and suffix_of(path) in _WITHOUT_TEXT:
        raise InputError(f"{path} is a {suffix_of(path)} file, not text. Name the file that holds the text.")
    if path and (successor := _SUCCESSORS.get(suffix_of(path))):
        raise InputError(f"{path} is in Office's old binary format. Save it as {successor} in Office or LibreOffice.")
    if path and suffix_of(path) in _SUFFIXES:
        raise unread(f"{path} is named as a {suffix_of(path)} file, a format that cannot be read here.")


def unread(cause: str) -> InputError:
    return InputError(
        f"{cause} Convert it to XLIFF, as with Okapi's Tikal or Translate Toolkit, and convert the result back. "
        "If it does have one segment a line, add --format lines."
    )
