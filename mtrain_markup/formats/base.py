"""All that a workflow sees of a file with structure, whatever its format."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol, runtime_checkable

from mtrain_markup.formats.text_file import Edit
from mtrain_markup.markup import entities
from mtrain_markup.markup.checking.consumer import ANY_CONSUMER, Consumer
from mtrain_markup.markup.checking.kinds import problem
from mtrain_markup.markup.context import NO_NOTES, Notes
from mtrain_markup.markup.result import NearMatch, Problem
from mtrain_markup.markup.segment import Segment
from mtrain_markup.markup.target import Target

Languages = tuple[str, str]
NamedLanguages = tuple[str | None, str | None]  # as far as a file names them

UNPAIRED = problem(
    "unpaired",
    "another block of the page may be this text's translation; give both pages the same blocks in the same order",
)


class MaxLength(NamedTuple):
    """How long a target's text may be: in characters, or in the bytes of an encoding."""

    size: int
    encoding: str | None = None


class Fault(NamedTuple):
    """What a file's compiler refuses outside its entries, such as a broken header or a key that is there twice."""

    line: int
    unit: str
    reason: str
    kind: str = "refused"  # of problem
    is_mended_by_writing: bool = False
    edits: Sequence[Edit] = ()  # to the translated file, if it takes more than writing it to mend the fault


@runtime_checkable
class Compiled(Protocol):
    """A document that knows what its compiler refuses in the translated file as a whole."""

    def faults(self) -> Iterable[Fault]: ...


@dataclass(eq=False, slots=True)  # Nothing changes one, but a frozen class takes several times as long to make.
class Entry:
    """One segment of a document, and its translation, which is empty if there is none."""

    unit: str
    segment: str | None  # only where the unit has several
    line: int
    source: Segment
    target: Segment
    written_target: str  # as the file has it
    languages: NamedLanguages = (None, None)
    is_translated: bool = False
    is_translatable: bool = True
    is_locked: bool = False
    is_equivalent: bool = True  # or else the target is a share of the translation of several units
    is_unsure: bool = False  # it is a block of a page, and another block may be its translation
    is_filler: bool = False  # it is blank, or only holds what lies between segments
    is_plural_form: bool = False  # one of several, which need not show its number
    is_draft: bool = False  # nobody has approved its translation, as with a fuzzy one
    max_lengths: tuple[MaxLength, ...] = ()
    is_fuzzy: bool = False  # the compiler leaves its translation out
    has_previous_source: bool = False  # its draft is marked as made for another source, as by gettext's `#|`
    consumer: Consumer = ANY_CONSUMER
    misspellings: tuple[str, ...] = ()  # what the compiler refuses in the file's spelling of the target
    context: str = ""  # what tells it from an equal source, and lasts: a key, or gettext's context and plural form
    notes: Notes = NO_NOTES  # what the file says of it, for a language model

    @property
    def label(self) -> str:
        return f"unit {self.unit}" + (f", segment {self.segment}" if self.segment else "")

    @property
    def is_open(self) -> bool:
        """Whether its target may be changed."""
        return self.is_translatable and self.is_equivalent and not self.is_locked

    def length_problems(self, target: Segment) -> list[Problem]:
        """Tags do not count. Of an ICU argument only the longest branch does."""
        problems = []
        for size, encoding in self.max_lengths:
            text = entities.decode(_longest_wording(target, 0, len(target.text)))
            length, unit = (len(text.encode(encoding)), "bytes") if encoding else (len(text), "characters")
            if length > size:
                problems.append(Problem("too-long", "warning", f"The target has {length} {unit}, but may have {size}."))
        return problems


def _longest_wording(segment: Segment, start: int, end: int) -> str:
    text = ""
    for choice in segment.choices:
        if start <= choice.start and choice.end <= end:
            wordings = (_longest_wording(segment, branch.start, branch.end) for branch in choice.branches)
            text += segment.text[start : choice.start] + max(wordings, key=len, default="")
            start = choice.end
    return text + segment.text[start:end]


class Finish(Protocol):
    def __call__(self, result: Target, /, *subflows: Target) -> Target: ...


class ReadBack(NamedTuple):
    """How a finished translation is judged: it is `read` as its file will be, and compared with this source."""

    source: Segment
    read: Callable[[str], Segment]
    consumer: Consumer = ANY_CONSUMER


@dataclass(frozen=True)
class Task:
    """The source as an engine or a placer should see it, and the way from its result to the file's own notation.

    `finish` escapes, obeys the format's rules on tags, and raises InputError if the file cannot hold the result.
    `read_back` is None for placing tags in a person's text, which is never refused for what it had wrong before.
    `subflows` are texts inside the source's tags, whose finished translations `finish` takes too.
    `match` is a finished translation that the file brought along, so that no engine is needed.
    """

    source: Segment
    finish: Finish
    read_back: ReadBack | None = None
    subflows: Sequence["Task"] = ()
    match: Target | None = None


@dataclass(frozen=True)
class Change:
    """A finished target: a machine translation, or the old text with more tags. `doubt` is for its reviewer."""

    target: str
    is_machine: bool
    doubt: str | None = None
    score: int | None = None  # in per cent, if the machine took it from a memory
    near_matches: Sequence[NearMatch] = ()
    is_approved: bool = False  # a person stands by the target, so it loses any mark for review

    @property
    def is_match(self) -> bool:
        return self.score is not None

    @property
    def needs_review(self) -> bool:
        return self.is_machine or self.doubt is not None


class Document(Protocol):
    """A whole file. Its other methods take the entries that `entries` gave."""

    def entries(self, *, replaced: bool = False, syntaxes: Collection[str] = ()) -> Sequence[Entry]:
        """In the file's order. With `replaced`, existing targets are about to go, so they do not divide the text.

        `syntaxes` are those that `--syntax` turns on. A format adds its own.
        """

    def translation_tasks(self, entries: Sequence[Entry]) -> list[Task]:
        """One for each of these, which are all the entries that will get a new translation."""

    def tagging_task(self, entry: Entry) -> Task | None:
        """For placing the source's tags in the target's text. None if the target lacks no tag."""

    def read_target(self, entry: Entry, written: str) -> Segment:
        """A finished target, as `entries` would give it once it is in the file."""

    def finish_repair(self, entry: Entry, result: Target) -> Target:
        """A mended target, spelled as the entry's is, in the file's own notation. InputError rather than damage."""

    def write(self, changes: Mapping[Entry, Change], target_language: str | None = None) -> bytes:
        """The file with these targets, and every other byte as it was. The language is for a file that names none."""


@runtime_checkable
class ArchivePage(Protocol):
    """What an update needs of a page that is an archive, and was opened alone. It is written only once."""

    def layout_hashes(self) -> tuple[Mapping[Entry, str], str]:
        """A hash of each entry's place and formatting, and one of all else that the file has besides its words."""

    def read_beside(self, entry: Entry, source: "ArchivePage", original: Entry) -> str:
        """This translation's entry, spelled from now on with the tags of the source's entry that it translates."""

    def borrow_from(self, translation: "ArchivePage", earlier: Mapping[Entry, Entry]) -> None:
        """Lets each of these entries of a source be written with the tags of its earlier translation."""

    def revised(
        self,
        source: "ArchivePage",
        places: Mapping[Entry, Entry],
        changes: Mapping[Entry, Change | None],
        gone: Collection[Entry],
        language: str,
    ) -> bytes | None:
        """This translation with changes for the source's entries, and without those of its own that are `gone`.

        `places` has its entry for each of the source's that it holds. An entry without a change gets its source text.
        None if the file cannot be edited so.
        """


def named_languages(entries: Sequence[Entry]) -> NamedLanguages:
    """The first source language and the first target language that the entries name."""
    sources = (entry.languages[0] for entry in entries)
    targets = (entry.languages[1] for entry in entries)
    return next(filter(None, sources), None), next(filter(None, targets), None)
