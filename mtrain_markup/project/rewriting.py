"""Keeping a machine's text a machine's when `repair` or `transfer` changes its markup."""

from collections.abc import Sequence
from pathlib import Path

from mtrain_markup import system
from mtrain_markup.formats.base import Languages
from mtrain_markup.formats.encoding import Encoding
from mtrain_markup.formats.format import OpenOptions
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.record import Record, records_of, target_hash
from mtrain_markup.project import local
from mtrain_markup.project.file_plan import format_in
from mtrain_markup.project.files import Snapshot


def note_rewriting(
    translation: Input, output: Path | None, content: bytes, languages: Languages | None, encoding: Encoding
) -> None:
    """Call this before a translation is replaced by `content`. Its record learns the new spelling of each text."""
    if not (output and translation.path and system.identity_of(output) == system.identity_of(translation.path)):
        return
    for path, name in records_of(output):
        with local.saving():
            old = Snapshot.of(Input(output, stated_format=translation.stated_format))
            before, after = (_hashes(each, languages, encoding) for each in (old, Snapshot(old.file, content)))
            changed = {one: other for one, other in zip(before, after, strict=False) if one != other}
            record = Record.read(path)
            rows = record.files.get(name, [])
            due = [row for row in rows if row.target in changed and row.state not in ("person", "kept")]
            if due and len(before) == len(after):
                respelled = (row._replace(target=changed[row.target]) for row in due)
                system.write_file(path, record.rendered({name: [*rows, *respelled]}))


def _hashes(file: Snapshot, languages: Languages | None, encoding: Encoding) -> Sequence[str]:
    found = format_in(file)
    options = OpenOptions(None if found.kind == "keyed" else languages, (encoding, encoding))
    entries = found.open(file.opened(), None, options).entries()
    return [target_hash(each.source.render() if found.is_monolingual else each.written_target) for each in entries]
