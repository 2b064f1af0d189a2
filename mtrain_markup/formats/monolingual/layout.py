"""What the reader of a monolingual format finds in a file: where its texts stand, and how they are spelled."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from mtrain_markup.formats.base import Fault
from mtrain_markup.formats.left_prose import LeftProse
from mtrain_markup.formats.notation import Notation
from mtrain_markup.formats.text_file import Edit, TextFile
from mtrain_markup.markup.context import NO_NOTES, Notes, PluralNote


@dataclass(eq=False, slots=True)  # Only its reader changes one, but a frozen class takes several times as long to make.
class Slot:
    """A range of the file that holds one text. `content` is that text in its notation, and `spell` is the way back.

    In a page, `kind` says where it stands, such as `h1` or `alt`. `notes` need no key, block or plural form.
    `misspellings` are what the format's compiler refuses in the range, and `spell` would put right.
    """

    start: int
    end: int
    content: str
    notation: Notation
    spell: Callable[[str], str]
    kind: str = ""
    is_translatable: bool = True
    notes: Notes = NO_NOTES
    misspellings: tuple[str, ...] = ()
    is_added_form: bool = False  # a plural form that the reader has made from the source's general one


class PluralForm(NamedTuple):
    """The forms of one message are siblings with the same `stem`."""

    stem: str
    category: str
    is_ordinal: bool = False
    follows_cldr: bool = True


@dataclass(eq=False)
class Node:
    """An entry of a keyed file, from its key to its end: a text, a group of entries, or something else.

    `inside` is the range for a group's children. A translation needs one that `is_needed` even if it is not translated.
    `faults` are the reasons for which the format's compiler refuses the entry.
    `as_text` is for a value that may be no string, such as YAML's bare No. It counts where the source has a string.
    `value` is the range of a value that is no text, such as a number or a reference.
    `referent` has the keys of the entry that such a value stands for, if its own spelling does not tell them.
    """

    key: str
    start: int
    end: int
    slot: Slot | None = None
    inside: tuple[int, int] | None = None
    children: dict[str, "Node"] = field(default_factory=dict)
    is_list: bool = False
    is_blank: bool = False
    is_needed: bool = False
    plural: PluralForm | None = None
    repeats: dict[str, int] | None = None
    joint: str = ""  # what stands between its children if each starts a line: a line break and their indentation
    separator: str = ""  # between its children, where that is not the same in the whole file
    is_whole: bool = False  # it is of no use without all of its texts
    faults: tuple[str, ...] = ()
    as_text: Slot | None = None
    value: tuple[int, int] | None = None
    referent: tuple[str, ...] | None = None

    def add(self, child: "Node") -> None:
        """A key that is there twice is numbered."""
        key = child.key
        while child.key in self.children:
            self.repeats = self.repeats or {}
            self.repeats[key] = self.repeats.get(key, 1) + 1
            child.key = f"{key} ({self.repeats[key]})"
        self.children[child.key] = child


class LanguageMark(NamedTuple):
    """Where a file names its language, or could. `spelling` has a {} for the code."""

    start: int
    end: int
    spelling: str
    joiner: str = "-"

    def edit(self, language: str) -> Edit:
        code = language.replace("_", "-").replace("-", self.joiner)
        return Edit(self.start, self.end, self.spelling.format(code))


@dataclass(frozen=True)
class Layout:
    """A keyed file has a `root`, and a page has `slots`, in order.

    `separator` stands between two entries. `namespaces` are the XML prefixes that the root declares.
    """

    file: TextFile
    root: Node | None = None
    slots: Sequence[Slot] = ()
    language: str | None = None
    language_marks: Sequence[LanguageMark] = ()
    separator: str = ""
    namespaces: Mapping[str, str] = field(default_factory=dict)
    left: Sequence[LeftProse] = ()  # that no slot holds
    whole: "WholePage | None" = None
    # A source's last step: from a translation's file, its edited text and a new language to the text that is saved.
    completed: Callable[[TextFile, str, str | None], str] = lambda file, text, language: text
    # A keyed source's own rules for a translation, which get the two of them.
    faults_beside: Callable[["Layout", "Layout"], Iterable[Fault]] = lambda source, translation: ()

    def line_of(self, node: Node) -> int:
        return self.file.line_at(node.slot.start if node.slot else node.start)

    def named_nodes(self) -> Iterator[tuple[str, Node, Node]]:
        """Each node below the root, with its name before it and its group after it."""
        groups = [("", self.root)] if self.root else []
        for path, group in groups:
            for node in group.children.values():
                name = f"{path}.{node.key}" if path else node.key
                groups += [(name, node)] if node.children else []
                yield name, node, group


class WholePage(Protocol):
    """What concerns more than one slot of a source page, such as the links to its headings."""

    def finished(self, translation: str, *, is_new: bool) -> str:
        """The translated page, with links that work. One that `is_new` has just been written from the source."""

    def faults(self, translation: Layout) -> Iterable[Fault]:
        """What is wrong with the translation outside its slots."""


@dataclass(eq=False, slots=True)
class Counterparts:
    """A text of the source, and its translation if there is one. A plural form may take the `wording` of another."""

    name: str
    source: Slot
    target: Slot | None
    wording: Slot
    is_plural_form: bool = False
    is_added_form: bool = False
    is_unsure: bool = False  # another block of the page may be its translation
    plural: PluralNote | None = None

    @property
    def awaits_translation(self) -> bool:
        is_missing = not self.target or (not self.target.content and self.target.is_translatable)
        return is_missing and self.source.is_translatable and bool(self.wording.content.strip())


class Pairing(Protocol):
    pairs: Sequence[Counterparts]

    def edits(self, texts: Mapping[Counterparts, str], source_edits: Sequence[Edit]) -> Iterable[Edit]:
        """To the target file, or without one to the source. `source_edits` go with what is taken from the source."""


def respelled(slot: Slot, text: str) -> list[Edit]:
    """A text that stays as it is keeps its bytes, unless they are misspelled."""
    return [] if text == slot.content and not slot.misspellings else [Edit(slot.start, slot.end, slot.spell(text))]
