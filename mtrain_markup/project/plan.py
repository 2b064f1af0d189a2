"""What a run has to do for one language. It needs no engine, and changes nothing."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from mtrain_markup.errors import InputError
from mtrain_markup.formats.format import OpenOptions
from mtrain_markup.formats.output import version_before
from mtrain_markup.formats.record import Record, RecordRow, hash_of, hidden_record_of
from mtrain_markup.project.file_plan import FilePlan, PlanOptions, format_in
from mtrain_markup.project.files import FilePair, Snapshot
from mtrain_markup.project.texts import EntryState, HeldText, PlanStep, is_skipped

Donors = defaultdict[tuple[str, str], list[HeldText]]  # by a format's name and a hash


class Plan:
    """The plans for the files of one language. A file that cannot be read is among the `refusals`."""

    def __init__(self, pairs: Sequence[FilePair], options: PlanOptions) -> None:
        self.options = options
        self.records = {path: Record.read(path) for path in dict.fromkeys(pair.record for pair in pairs) if path}
        self.files: list[FilePlan] = []
        self.refusals: dict[FilePair, InputError] = {}
        rows = (row for record in self.records.values() for own in record.files.values() for row in own)
        texts = sorted((row for row in rows if row.state != "value"), key=lambda row: row.state == "person")
        self._known = {(row.source, row.target): row for row in texts}
        self._gone = [pair for pair in pairs if not pair.source]
        for pair in (pair for pair in pairs if not pair.is_unlisted):
            try:
                if plan := self._file_plan(pair):
                    self.files.append(plan)
            except InputError as refusal:
                self.refusals[pair] = refusal
        self._decide()

    def counts(self) -> Counter[EntryState]:
        return sum((plan.counts() for plan in self.files), Counter())

    def steps(self, *actions: str) -> Iterator[tuple[FilePlan, PlanStep]]:
        return ((plan, step) for plan in self.files for step in plan.steps if step.action in actions)

    def _file_plan(self, pair: FilePair) -> FilePlan | None:
        version = version_before(pair.target)
        source, target = pair.read_source(), self._read_target(pair)
        if not (source or target):
            return None
        rows = self._rows_of(pair, source)
        earlier = self._before_moving(pair, source, has_target=bool(target)) if source and not rows else None
        if earlier:
            rows = [row for row in self._rows_of(earlier, None) if row.state != "kept"]
            target = target or earlier.read_target()
        plan = FilePlan(pair, (source, target), version, rows, self._known, self.options)
        plan.has_moved = not source and pair not in self._gone
        if earlier:
            self._gone.remove(earlier)
            plan.earlier_name = "" if earlier.target and earlier.target.exists() else earlier.name
        return plan

    def _read_target(self, pair: FilePair) -> Snapshot | None:
        try:
            return pair.read_target()
        except InputError:
            if self.options.overwrite:
                return None
            raise

    def _rows_of(self, pair: FilePair, source: Snapshot | None) -> list[RecordRow]:
        """A project takes over the hidden record of a file that was translated before there was a project."""
        if not (pair.record and pair.target):
            return []
        files = self.records[pair.record].files
        if pair.name in files:
            return files[pair.name]
        if not pair.is_alone:
            files = Record.read(hidden_record_of(pair.target)).files
        rows = [row for own in files.values() for row in own]
        sources = {row.source for row in rows if row.state != "value"}
        is_at_stake = pair.is_alone and sources and pair.target.exists() and not self.options.overwrite
        if is_at_stake and source and self._sources_in(source).isdisjoint(sources):
            raise InputError(
                f"{pair.target} was translated from {next(iter(files))}, which has nothing in common with "
                f"{source.name}. Give -o another name, or add --overwrite."
            )
        return rows

    def _before_moving(self, pair: FilePair, source: Snapshot, *, has_target: bool) -> FilePair | None:
        """The pair that had most of this source's texts under another name. Its target may have been moved too."""
        suffix = pair.target.suffix if pair.target else None
        gone = [
            each
            for each in self._gone
            if each.target and each.target.suffix == suffix and each.target.exists() != has_target
        ]
        sources = self._sources_in(source) if gone else set()
        shared = {each: len(sources & {row.source for row in self._rows_of(each, None)}) for each in gone}
        best = max(gone, key=shared.__getitem__, default=None)
        if not best or 2 * shared[best] < max(len(sources), 1):
            return None
        return best

    def _sources_in(self, source: Snapshot) -> set[str]:
        opening = OpenOptions(self.options.languages, (self.options.encoding, self.options.encoding))
        entries = format_in(source).open(source.opened(), None, opening).entries()
        return {hash_of(entry.source.render()) for entry in entries}

    def _decide(self) -> None:
        for plan in self.files:
            for step in plan.steps:
                if self.options.overwrite:
                    step.action = "translate"
                elif step.action != "leave" and _is_current(step, plan.pair.skip):
                    step.action = "keep"
                if step.action == "translate" and is_skipped(step.entry.unit, plan.pair.skip):
                    step.action = "copy"
        if not self.options.overwrite and any(self.steps("translate")):
            self._find_donors()

    def _find_donors(self) -> None:
        """A text can serve one entry. A person's comes before a machine's, and that of the same key before others."""
        by_source, by_words = Donors(list), Donors(list)
        for kind, each in self._free_texts():
            by_source[kind, each.row.source].append(each)
            if each.row.words and each.row.state == "person":
                by_words[kind, each.row.words].append(each)
        used = set[HeldText]()
        for is_own_key in (True, False):
            for plan, step in self.steps("translate"):
                same = by_source.get((plan.format.name, step.source), [])
                alike = by_words.get((plan.format.name, step.words_and_shape[0]), []) if by_words else []
                free = (each for each in (*same, *alike) if each not in used)
                donor = min(free, key=lambda each: _rank(each, step), default=None)
                if donor and (not is_own_key or donor is step.held or donor.row.key == step.key):
                    step.action, step.donor = "carry" if donor.row.source == step.source else "refit", donor
                    donor.is_moving = donor is not step.held
                    used.add(donor)
        for plan in self.files:
            _reuse_plural_forms(plan.steps)

    def _free_texts(self) -> Iterator[tuple[str, HeldText]]:
        """The translations that do not stay where they are, and those that the record has kept."""
        for plan in self.files:
            staying = {step.held for step in plan.steps if step.action in ("keep", "leave")}
            for each in plan.held:
                if each not in staying and each.row.source and each.row.state not in ("failed", "copied"):
                    yield plan.format.name, each
        for record in self.records.values():
            for row in (row for rows in record.files.values() for row in rows if row.state == "kept" and row.source):
                yield row.format, HeldText(row.text, row._replace(state="person"))


def _is_current(step: PlanStep, skip: Sequence[str]) -> bool:
    if not step.held or step.held.row.source != step.source:
        return False
    state = step.held.row.state
    if state in ("machine", "copied"):
        return (state == "copied") == is_skipped(step.entry.unit, skip)
    return state != "failed"


def _rank(donor: HeldText, step: PlanStep) -> tuple[bool, ...]:
    row = donor.row
    return (
        row.state != "person",
        row.source != step.source,
        donor is not step.held,
        row.key != step.key,
        not donor.entry,
    )


def _reuse_plural_forms(steps: Sequence[PlanStep]) -> None:
    """A form that is worded like another in the source gets a person's wording of that other, the general one first."""
    wordings = {}
    for step in steps:
        if step.entry.is_plural_form and (text := step.persons_text):
            wordings[_message_of(step), step.source] = text
    for step in steps if wordings else ():
        if step.action == "translate" and (donor := wordings.get((_message_of(step), step.source))):
            step.action, step.donor = "reuse", donor


def _message_of(step: PlanStep) -> str | None:
    plural = step.entry.notes.plural
    return plural.message if plural else None
