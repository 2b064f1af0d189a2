"""What it costs that Weblate sends codes in place of tags, with an engine alone and with approved translations.

python -m benchmarks.disguises ENGINE docs-de-en/test
"""

import argparse
import re
from pathlib import Path
from types import SimpleNamespace

import mtrain_markup
from benchmarks.measuring import lines, print_table
from mtrain_markup.evaluation.scores import score
from mtrain_markup.server.jobs import translate_for_tool

PLACEABLE = re.compile(r"<[^>]*>|%[sd]|&#?\w+;")
CODE = re.compile(r"\[X(\d+)X\]")
FIGURES = ("bleu", "span_match", "tags_kept", "well_formed")


def direct(translator, sources):
    return [result.text for result in translator.translate_all(sources)], 0


def as_from_weblate(translator, sources):
    """The translations, and how many of them were made in pieces."""
    sent = [PLACEABLE.sub(lambda match: f"[X{match.start()}X]", source) for source in sources]
    results = translate_for_tool("pair", sent, False, (), SimpleNamespace(translators={"pair": translator}))
    in_pieces = sum(any(each.kind == "in-pieces" for each in result.problems) for result in results)
    return [restored(source, result.text) for source, result in zip(sources, results, strict=True)], in_pieces


def restored(source, translation):
    return CODE.sub(lambda code: PLACEABLE.match(source, int(code.group(1))).group(), translation)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine")
    parser.add_argument("test", type=Path, help="the prefix of tagged segments and their references")
    args, rows = parser.parse_args(), []
    for memories in ([], [args.test]):
        with mtrain_markup.load(args.engine, own_memory=False, memories=memories) as translator:
            language = translator.target_language
            sources, references = (lines(f"{args.test}.{code}") for code in (translator.source_language, language))
            for route in (direct, as_from_weblate):
                translations, in_pieces = route(translator, sources)
                found = score(sources, references, translations, language)
                same = sum(map(str.__eq__, references, translations))
                name = route.__name__ + ", references as memory" * bool(memories)
                rows.append([name, *map(found.get, FIGURES), in_pieces, same])
    print_table([f"{len(sources)} segments", *FIGURES, "in pieces", "as the reference"], rows)


if __name__ == "__main__":
    main()
