"""How time and memory grow with a file: each one as it is, and with its entries ten times over."""

import argparse
import json
import logging
import re
import tempfile
import time
import tracemalloc
from functools import partial
from pathlib import Path

import mtrain_markup
from benchmarks.measuring import print_table
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.table import format_of
from mtrain_markup.markup.assembling import joined
from mtrain_markup.markup.target import Target
from mtrain_markup.pipeline import Options, Pipeline

GROWTH = 10


class Instant(Pipeline):
    """It adds a word, so that every entry is rewritten, and the time is all the format's."""

    def translate(self, units):
        return (joined([Target.of(unit.source), Target.plain(" mehr")]) for unit in units)


def enlarged(text, name):
    """Each copy has keys of its own."""
    copies = range(GROWTH)
    if name == "JSON":
        return json.dumps({f"{key}{n}": value for n in copies for key, value in json.loads(text).items()}, indent=2)
    if name == "PO":
        header, body = text.split("\n\n", 1)
        return "\n\n".join([header, *(re.sub('(?m)^(msgid(?:_plural)? ")', rf"\g<1>{n} ", body) for n in copies)])
    if name == "Android":
        start, body, end = re.fullmatch(r"(?s)(.*?<resources[^>]*>)(.*)(</resources>.*)", text).groups()
        return "".join([start, *(body.replace(' name="', f' name="c{n}_') for n in copies), end])
    return "\n".join([text] * GROWTH)


def cost(file):
    """CPU seconds to translate and to update, and the most megabytes held while translating."""
    translator = mtrain_markup.Translator(
        Instant(mtrain_markup.load(list, languages=("en", "de")).pipeline.engine, Options())
    )
    translate = partial(mtrain_markup.translate_document, translator, file, file.with_stem("translated"))
    seconds = []
    for overwrite in (True, False):
        started = time.process_time()
        translate(overwrite=overwrite)
        seconds.append(time.process_time() - started)
    tracemalloc.start()
    translate(overwrite=True)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return *seconds, peak / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+", help="in English")
    logging.disable(logging.WARNING)
    rows = []
    for file in parser.parse_args().files:
        name, text = format_of(Input(file)).name, file.read_text("utf-8")
        with tempfile.TemporaryDirectory() as scratch:
            copy, costs = Path(scratch, f"source{file.suffix}"), []
            for content in (text, text, enlarged(text, name)):  # the first warms up
                copy.write_text(content, "utf-8")
                costs.append(cost(copy))
        _, small, large = costs
        ratios = (after / before for before, after in zip(small, large, strict=True))
        rows.append((name, len(text) // 1000, round(1000 * small[0]), small[2], *ratios))
    print_table(["Format", "kB", "CPU ms", "MB", f"{GROWTH} times as large: time", "time to update", "memory"], rows)


if __name__ == "__main__":
    main()
