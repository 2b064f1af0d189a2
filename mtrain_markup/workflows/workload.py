"""What translating some files would send to the engine, for `translate --dry-run`."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from mtrain_markup.engines.estimate import Workload
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.lines import lines_of
from mtrain_markup.formats.table import format_of
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.unit import Unit
from mtrain_markup.progress import SILENT
from mtrain_markup.project.files import Snapshot
from mtrain_markup.project.project_file import pair_for
from mtrain_markup.workflows.sync import LanguageSync, SyncChoices

if TYPE_CHECKING:  # slow to import
    from mtrain_markup.workflows.translate import Translator


def workload_of(translator: "Translator", files: Iterable[tuple[Input, Path | None]], choices: SyncChoices) -> Workload:
    """`files` are sources with their outputs. Nothing is asked or written, and a file that is refused raises."""
    total, pairs = Workload(), []
    for source, output in files:
        if format_of(source):
            pairs.append(pair_for(Snapshot.of(source), output, translator.target_language))
        else:
            units = (Unit(parse(line, translator.syntaxes)) for line in lines_of(source, choices.encoding))
            total = total.plus(translator.pipeline.estimate(units))
    languages = translator.source_language, translator.target_language
    choices = replace(choices, syntaxes=translator.syntaxes)
    outcomes, workload = LanguageSync(pairs, languages, lambda: translator, choices, SILENT).forecast()
    if refusal := next((each.error for each in outcomes.values() if each.error), None):
        raise refusal
    return total.plus(workload or Workload())
