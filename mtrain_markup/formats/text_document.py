"""What the documents have in common whose texts are written in a Notation: all but XLIFF and TMX."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from mtrain_markup.errors import InputError
from mtrain_markup.formats.base import Entry, ReadBack, Task
from mtrain_markup.formats.missing_codes import complete
from mtrain_markup.formats.notation import Notation
from mtrain_markup.markup import codes, entities
from mtrain_markup.markup.checking.elements import may_be_prose
from mtrain_markup.markup.checking.kinds import problem, short
from mtrain_markup.markup.checking.matching import counterparts
from mtrain_markup.markup.editing import only_tags
from mtrain_markup.markup.result import Problem
from mtrain_markup.markup.segment import XML, Segment, Tag
from mtrain_markup.markup.target import Target

ADDED_FORM = problem("plural-form", "This plural form is worded like the source's general one. Check its grammar.")


class TextDocument:
    """A subclass gives `entries` and `write`, and records here what it knows of each entry."""

    def __init__(self) -> None:
        self._syntaxes: Collection[str] = ()
        self._notations: dict[Entry, Notation] = {}
        self._added_forms: set[Entry] = set()  # plural forms that the source has no wording for

    def translation_tasks(self, entries: Sequence[Entry]) -> list[Task]:
        return [
            self._translation_task(entry.source, self._notations[entry], [ADDED_FORM] * (entry in self._added_forms))
            for entry in entries
        ]

    def _translation_task(self, source: Segment, notation: Notation, problems: Sequence[Problem] = ()) -> Task:
        subflows = notation.subflows(source)

        def finish(result: Target, /, *translations: Target) -> Target:
            is_worded = result.is_approved_form or result.is_worded_form
            texts, is_approved = [each.render() for each in translations], result.is_approved_form
            if result.made_by != "memory" and _words(result.segment.text) == _words(source.text):
                # Where an engine only copies, the spacing, the spelling and the tags are best as they were.
                result = result.rewritten(source.text, Target.of(source).tags)
            elif result.render() != source.render():
                result = notation.finished(notation.escaped(result, source), source)
            result = notation.with_subflows(result, source, dict(zip(subflows, texts, strict=True)))
            result = replace(result, is_approved_form=is_approved)
            return result if is_worded else replace(result, problems=(*result.problems, *problems))

        inner = [self._translation_task(own.read(text, self._syntaxes), own) for text, own in subflows.items()]
        read_back = ReadBack(source, lambda written: notation.read(written, self._syntaxes), notation)
        return Task(notation.for_engine(source), finish, read_back, inner)

    def tagging_task(self, entry: Entry) -> Task | None:
        target = entry.target
        source = codes.without_spelled_out(codes.without(entry.source, _is_optional), target)
        present = counterparts(source, target, ids_bind=False)
        if len(present) == len(source.tags):
            return None

        def finish(result: Target, /, *subflows: Target) -> Target:
            if result.segment.text != target.text:
                raise InputError("placing the tags changed the translation's text")
            notation = self._notations[entry]
            added = notation.subflows(only_tags(source, lambda index: index not in present).segment)
            problems = (problem("untranslated", f"Translate {short(text)} in a tag that was added") for text in added)
            return notation.finished(complete(source, target, present, result), entry.source).with_problems(problems)

        return Task(source, finish)

    def read_target(self, entry: Entry, written: str) -> Segment:
        return self._notations[entry].read(written, self._syntaxes)

    def escaped(self, entry: Entry, result: Target) -> Target:
        """Makes the new words of a target no syntax. They come escaped as XML, and all else is in spans."""
        return self._notations[entry].escaped(result, entry.source)

    def finish_repair(self, entry: Entry, result: Target) -> Target:
        return self._notations[entry].finished(result, entry.source)


def _words(content: str) -> list[str]:
    return entities.decode(content).split()


def _is_optional(tag: Tag) -> bool:
    """A comment, or a word in angle brackets that a translator words anew, as in `copy <file>`."""
    return not codes.is_code(tag) or (tag.syntax == XML and tag.partner is None and may_be_prose(tag.markup))
