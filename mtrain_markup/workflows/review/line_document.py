"""Two files with one segment a line as a document, in which a line translates the line with the same number."""

from collections.abc import Collection, Mapping, Sequence

from mtrain_markup.errors import InputError
from mtrain_markup.formats.base import Change, Entry
from mtrain_markup.formats.encoding import Encodings, choose_encoding
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.lines import lines_of
from mtrain_markup.formats.notation import Notation
from mtrain_markup.formats.text_document import TextDocument
from mtrain_markup.markup.segment import Segment
from mtrain_markup.markup.target import Target
from mtrain_markup.workflows.translations import side_by_side


class _LineNotation(Notation):
    def finished(self, result: Target, source: Segment) -> Target:
        if "\n" in result.segment.text and "\n" not in source.text:
            raise InputError("a line cannot hold a line break")
        return result


class LineDocument(TextDocument):
    """`content` is the translation's file, which keeps its encoding, its byte order mark and its line ends."""

    def __init__(self, pairs: Sequence[tuple[str, str]], content: bytes = b"", encoding: str = "utf-8") -> None:
        super().__init__()
        self._pairs, self._content, self._encoding = pairs, content, encoding

    @classmethod
    def of_files(cls, source: Input, target: Input, encodings: Encodings) -> "LineDocument":
        content, (ours, theirs) = target.whole(), encodings.of_corpus()
        lines = lines_of(source, ours), lines_of(target.with_content(content), theirs)
        pairs = list(side_by_side(*lines, (source.name, target.name)))
        return cls(pairs, content, choose_encoding(target.bom, theirs.name))

    def entries(self, *, replaced: bool = False, syntaxes: Collection[str] = ()) -> Sequence[Entry]:
        self._syntaxes, notation, entries = syntaxes, _LineNotation(), []
        for number, (source, target) in enumerate(self._pairs, 1):
            entry = Entry(
                str(number),
                None,
                number,
                notation.read(source, syntaxes),
                notation.read(target, syntaxes),
                target,
                is_translated=bool(target.strip()),
                is_filler=not (source.strip() or target.strip()),
            )
            self._notations[entry] = notation
            entries.append(entry)
        return entries

    def write(self, changes: Mapping[Entry, Change], target_language: str | None = None) -> bytes:
        lines = self._content.decode(self._encoding).split("\n")
        for entry, change in changes.items():
            line = lines[entry.line - 1]
            start = line.find(entry.written_target) if entry.written_target else int(line.startswith("\ufeff"))
            lines[entry.line - 1] = line[:start] + change.target + line[start + len(entry.written_target) :]
        return "\n".join(lines).encode(self._encoding)
