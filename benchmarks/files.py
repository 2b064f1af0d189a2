"""Real PO, Android, JSON, HTML and Markdown files through an engine, and what each format's own tools say to them."""

import argparse
import logging
import time
from collections import Counter, defaultdict
from pathlib import Path

import mtrain_markup
from benchmarks.judges import JUDGES
from benchmarks.measuring import print_table
from mtrain_markup.formats.base import Change
from mtrain_markup.formats.format import OpenOptions
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.table import format_of
from mtrain_markup.pipeline import Pipeline


class Timed(Pipeline):
    """A pipeline that counts its own CPU time. The rest of a run is reading, checking and writing."""

    seconds = 0.0

    def translate(self, units):
        started = time.process_time()
        results = list(super().translate(units))
        self.seconds += time.process_time() - started
        return iter(results)


def reading_and_writing(file, found, results):
    """CPU seconds from the file to its segments, and from their translations to the new file."""
    started = time.process_time()
    document = found.open(Input(file), None, OpenOptions(("en", "de"), is_update=True))
    entries = [each for each in document.entries(replaced=True) if each.is_open and not each.is_filler]
    pairs = zip(entries, results, strict=True)
    document.write({entry: Change(each.result.text, True) for entry, each in pairs if not each.result.error}, "de")
    return time.process_time() - started


def measured(file, found, translator, copier, work):
    copy, output = work / "copied" / file.name, work / "translated" / file.name
    mtrain_markup.translate_document(copier, file, copy, overwrite=True, ignore_languages=True)
    engine, started = Timed(translator.pipeline.engine, translator.pipeline.options), time.process_time()
    timed = mtrain_markup.Translator(engine)
    results = mtrain_markup.translate_document(timed, file, output, overwrite=True).results
    seconds = time.process_time() - started
    complaints = JUDGES[found.name](file, output)
    checked = mtrain_markup.check_files(*[file] * found.is_monolingual, output)
    errors = [each for each in checked if any(problem.severity == "error" for problem in each.result.problems)]
    failures = [each for each in results if each.result.error]
    for note in (*complaints, *(f"line {each.line}: {each.result.error}" for each in failures)):
        print(f"{file}: {note}")
    return {
        "files": 1,
        "copied": copy.read_bytes() == file.read_bytes(),
        "accepted": not complaints,
        "entries": len(results),
        "filled": len(results) - len(failures),
        "errors": len(errors),
        "seconds": seconds,
        "engine": engine.seconds,
        "format": reading_and_writing(file, found, results),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", type=Path, help="from English into German")
    parser.add_argument("files", type=Path, help="a folder of source files, whose names differ")
    parser.add_argument("work", type=Path, help="for the translations")
    args = parser.parse_args()
    logging.disable(logging.WARNING)
    for name in ("copied", "translated"):
        (args.work / name).mkdir(parents=True, exist_ok=True)
    totals = defaultdict(Counter)
    with (
        mtrain_markup.load(args.engine, own_memory=False) as translator,
        mtrain_markup.load(list, languages=translator.pipeline.engine.profile.languages, model=args.engine) as copier,
    ):
        for file in sorted(filter(Path.is_file, args.files.rglob("*"))):
            if (found := format_of(Input(file))) and found.name in JUDGES:
                totals[found].update(measured(file, found, translator, copier, args.work))
    header = ["Format", "Files", "Copied byte for byte", "Accepted", "Entries", "Filled, %", "Errors in check"]
    rows = [
        (
            *(found.name, each["files"], int(each["copied"]) if found.is_monolingual else "", int(each["accepted"])),
            *(each["entries"], 100 * each["filled"] / each["entries"], each["errors"]),
            100 * each["format"] / each["seconds"],
            100 * (1 - each["engine"] / each["seconds"]),
        )
        for found, each in totals.items()
    ]
    print_table([*header, "Reading and writing, %", "All but the engine, %"], rows)


if __name__ == "__main__":
    main()
