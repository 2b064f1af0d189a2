"""A Document made of XML units, whose segments hold inline codes."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from mtrain_markup.errors import InputError
from mtrain_markup.formats.base import Change, Entry, Finish, ReadBack, Task
from mtrain_markup.formats.missing_codes import complete
from mtrain_markup.formats.xliff.repair_rules import check_fixed_order, with_own_pair_numbers, with_text_in_runs
from mtrain_markup.formats.xliff.runs import Runs
from mtrain_markup.formats.xliff.subflows import doubt_copied_subflows, find_subflows, with_subflows
from mtrain_markup.formats.xml import cdata
from mtrain_markup.formats.xml.content import protected_by, read_content
from mtrain_markup.formats.xml.editing import Editor
from mtrain_markup.formats.xml.reading import UnitTree, has_control_character, is_well_formed
from mtrain_markup.formats.xml.units import Changes, XmlEntry, XmlUnit
from mtrain_markup.markup import codes
from mtrain_markup.markup.checking.matching import counterparts
from mtrain_markup.markup.result import Problem
from mtrain_markup.markup.segment import Segment
from mtrain_markup.markup.target import Target


class XmlDocument(ABC):
    def __init__(self, tree: UnitTree) -> None:
        self._reader, self._root, self._nodes = tree
        self._origins: dict[Entry, tuple[XmlUnit, XmlEntry]] = {}
        self._syntaxes: Collection[str] = ()
        self._moved_in: dict[XmlUnit, Counter[Hashable]] = {}

    @abstractmethod
    def _units(self, replaced: bool) -> Sequence[XmlUnit]: ...

    def entries(self, *, replaced: bool = False, syntaxes: Collection[str] = ()) -> Sequence[Entry]:
        self._syntaxes = syntaxes
        origins = {_entry(unit, own, syntaxes): (unit, own) for unit in self._units(replaced) for own in unit.entries}
        self._origins |= origins
        return list(origins)

    def translation_tasks(self, entries: Sequence[Entry]) -> list[Task]:
        origins = [self._origins[entry] for entry in entries]
        due = {own for _, own in origins}
        units = {unit for unit, _ in origins}
        moved = {unit: _moved_codes(own for own in unit.entries if own not in due) for unit in units}
        tasks = []
        for entry, (unit, own) in zip(entries, origins, strict=True):
            source = _without_moved(protected_by(own.frame, entry.source), moved[unit])
            syntaxes = (*self._syntaxes, *unit.syntaxes)
            task = self._translation_task(unit, source, own.source)
            task = replace(task, finish=partial(_measured, entry, task.finish, syntaxes))
            if own.match and source.tags == entry.source.tags:
                match = read_content(own.match, syntaxes)
                task = replace(task, match=self._as_result(own.match, match, entry.length_problems(match)))
            tasks.append(task)
        return tasks

    def _translation_task(self, unit: XmlUnit, source: Segment, content: str) -> Task:
        syntaxes = (*self._syntaxes, *unit.syntaxes)
        runs, subflows = Runs(source), find_subflows(source)

        def finish(result: Target, /, *translations: Target) -> Target:
            result = with_subflows(runs.restore(codes.obey_hints(runs.segment, result)), subflows, translations)
            if unit.ids_bind and source.choices:
                result = codes.with_copies_named(result)
            return self._as_content(result, cdata.sections_for(result.segment.text, content, source))

        inner = [self._translation_task(unit, read_content(each.content, syntaxes), each.content) for each in subflows]
        return Task(runs.segment, finish, ReadBack(source, partial(read_content, syntaxes=syntaxes)), inner)

    def _as_content(self, result: Target, sections: Sequence[cdata.Section]) -> Target:
        result = cdata.with_sections(result, sections, self._reader.encoding)
        if not is_well_formed(result.render(), has_own_entities=True):
            cause = ", for it has a control character" if has_control_character(result.render()) else ""
            raise InputError(f"the new target would not be well-formed XML{cause}")
        return result

    def _as_result(self, content: str, segment: Segment, problems: Sequence[Problem]) -> Target:
        result = Target.of(segment, [None] * len(segment.tags))
        result = cdata.with_sections(result, cdata.sections_of(content, segment), self._reader.encoding)
        return replace(result, problems=tuple(problems))

    def tagging_task(self, entry: Entry) -> Task | None:
        unit, _ = self._origins[entry]
        if unit not in self._moved_in:
            self._moved_in[unit] = _moved_codes(unit.entries) if len(unit.entries) > 1 else Counter()
        with_codes = codes.without(entry.source, lambda tag: not codes.is_code(tag))
        source = _without_moved(with_codes, self._moved_in[unit], entry.target)
        source = codes.without_spelled_out(source, entry.target)
        present = counterparts(source, entry.target, ids_bind=unit.ids_bind)
        if len(present) == len(source.tags):
            return None
        runs, target = Runs(source), entry.target

        def finish(result: Target, /, *subflows: Target) -> Target:
            if result.segment.text != target.text:
                raise InputError("placing the tags changed the translation's text")
            result = complete(source, target, present, runs.restore(codes.obey_hints(runs.segment, result)))
            result = doubt_copied_subflows(source, present, result)
            if target.tags:
                result = codes.doubt_disturbed(source, result)
            if unit.ids_bind and source.choices and not target.tags:
                result = codes.with_copies_named(result)
            return self._as_content(result, cdata.sections_of(entry.written_target, target))

        return Task(runs.segment, finish)

    def read_target(self, entry: Entry, written: str) -> Segment:
        unit, own = self._origins[entry]
        return read_content(written, (*self._syntaxes, *unit.syntaxes), preserves_space=own.preserves_space)

    def finish_repair(self, entry: Entry, result: Target) -> Target:
        check_fixed_order(entry.source, result)
        result = with_own_pair_numbers(with_text_in_runs(entry.source, result))
        text, content, target = result.segment.text, entry.written_target, entry.target
        is_same = text == target.text
        sections = cdata.sections_of(content, target) if is_same else cdata.sections_for(text, content, target)
        return self._as_content(result, sections)

    def write(self, changes: Mapping[Entry, Change], target_language: str | None = None) -> bytes:
        by_unit: dict[XmlUnit, dict[XmlEntry, Change]] = {}
        for entry, (unit, own) in self._origins.items():
            if entry in changes:
                by_unit.setdefault(unit, {})[own] = changes[entry]
        editor = Editor(self._reader)
        self._edit(editor, by_unit, target_language and target_language.replace("_", "-"))
        return editor.render()

    def _edit(self, editor: Editor, changes: Mapping[XmlUnit, Changes], target_language: str | None) -> None:
        for unit, own in changes.items():
            unit.write(editor, own, target_language)


def _entry(unit: XmlUnit, own: XmlEntry, syntaxes: Collection[str]) -> Entry:
    return Entry(
        own.unit,
        own.segment,
        own.line,
        *own.read((*syntaxes, *unit.syntaxes)),
        written_target=own.target,
        languages=(unit.source_language, unit.target_language),
        is_translated=own.is_translated,
        is_translatable=own.is_translatable,
        is_locked=own.is_locked,
        is_equivalent=own.is_equivalent,
        is_filler=own.is_ignorable or not own.source.strip(),
        is_plural_form=own.is_plural_form,
        is_draft=own.is_draft or own.is_rejected,
        max_lengths=own.max_lengths,
        notes=unit.notes,
    )


def _measured(entry: Entry, finish: Finish, syntaxes: Collection[str], result: Target, /, *subflows: Target) -> Target:
    result = finish(result, *subflows)
    if not entry.max_lengths:
        return result
    return replace(result, problems=(*result.problems, *entry.length_problems(read_content(result.render(), syntaxes))))


def _moved_codes(entries: Iterable[XmlEntry]) -> Counter[Hashable]:
    return codes.moved_codes(entry.read() for entry in entries if "<" in entry.target)


def _without_moved(source: Segment, moved: Counter[Hashable], target: Segment | None = None) -> Segment:
    """A code that the translator took into another segment of the unit must not appear twice."""
    own = set(map(codes.identity, target.tags)) if target else set()
    return codes.without(source, lambda tag: codes.identity(tag) in moved.keys() - own) if moved else source
