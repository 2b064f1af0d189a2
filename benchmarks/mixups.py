"""What the checks of an outside engine's answers cost an honest engine, and how often they catch a careless one.

    python -m benchmarks.mixups LANGUAGE FILE...

The engine looks up people's translations from English. The files are two of aligned lines, or gettext's .mo files.
"""

import argparse
import gettext
import html
import logging
import re
from pathlib import Path

from mtrain_markup.engines.outside.batching import Asker
from mtrain_markup.engines.outside.journal import Journal
from mtrain_markup.engines.outside.settings import EngineSettings
from mtrain_markup.engines.outside.text_engine import TextRequest

BATCH, RUN = 50, 1000
FAULTS = {
    "skips": lambda answers: [answers[0], *answers[2:], ""],
    "merges": lambda answers: [answers[0], " ".join(answers[1:3]), "", *answers[3:]],
    "swaps": lambda answers: [answers[0], answers[2], answers[1], *answers[3:]],
}


def pairs_in(paths):
    if paths[0].suffix != ".mo":
        yield from zip(*(path.read_text(encoding="utf-8").split("\n") for path in paths), strict=True)
        return
    for path in paths:
        with path.open("rb") as file:
            catalog = gettext.GNUTranslations(file)._catalog
        for key, text in catalog.items():
            if isinstance(key, str) and "\n" not in key.strip():
                yield key.rpartition("\x04")[2], text


def plain(text):
    """The text as an engine would see it: without tags and accelerators, and with stand-ins."""
    text = re.sub(r"%[\d$.l]*[a-z]", "X1", re.sub(r"<[^>]*>|\(_.\)|_", "", text))
    return " ".join(html.unescape(text).split())


def ask(translations, sources, language, fault=None):
    """The replies, and the size of each batch that was sent."""
    sizes = []

    def engine(texts):
        sizes.append(len(texts))
        answers = [translations[text] for text in texts]
        return fault(answers) if fault and len(texts) > 2 else answers

    settings = EngineSettings(engine, ("en", language), {"batch": BATCH})
    return Asker(settings.open(), settings, Journal(None, "")).ask(list(map(TextRequest, sources))), sizes


def count_unnoticed(translations, sources, language, fault):
    replies, _ = ask(translations, sources, language, fault)
    passed = ((source, reply) for source, reply in zip(sources, replies, strict=True) if hasattr(reply, "text"))
    return sum(reply.text != translations[source] and not reply.problems for source, reply in passed)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("language")
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--last", type=int, default=6000, help="how many texts to take, from the end")
    args = parser.parse_args()
    logging.disable()
    pairs = (tuple(map(plain, pair)) for pair in pairs_in(args.files))
    translations = dict(pair for pair in pairs if all(any(map(str.isalpha, text)) for text in pair))
    sources = list(translations)[-args.last :]

    replies, sizes = ask(translations, sources, args.language)
    failed = sum(isinstance(reply, Exception) for reply in replies)
    warned = sum(bool(getattr(reply, "problems", ())) for reply in replies)
    print(f"{len(sources)} texts: {failed} failed, {warned} warned, {sum(sizes) - len(sources)} sent again")
    batches = [sources[start : start + BATCH] for start in range(0, 2 * RUN, BATCH)]
    for name, fault in FAULTS.items():
        caught = sum(not count_unnoticed(translations, batch, args.language, fault) for batch in batches)
        wrong = count_unnoticed(translations, sources[:RUN], args.language, fault)
        print(f"{name}: {caught} of {len(batches)} lone batches caught; {wrong} of {RUN} texts wrong in one run")


if __name__ == "__main__":
    main()
