"""How the time for one odd segment grows with its length. Four times the length should take four times as long."""

import argparse
import logging
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import mtrain_markup
from benchmarks.measuring import lines, print_table, write_lines

SAMPLE = Path(__file__).parents[1] / "corpora" / "sample"
GROWTH = 4
# Each is repeated after the name of the job, so that no job finds another's work in a cache.
RUNS = [
    *"a&%{}<>1-.,:'\"„(_\\@$/ \t字アก",
    *("\u0301", "\u0301\u0323", "\u0f73\u0f72", "\u00ad", "\u200d", "👩\u200d", "🇩🇪", "👍🏽", "&amp;", "&#769;", "&#"),
    *("aB", "a-", "a.", "a'", "1,", "a. ", "A. ", "%s", "%0", "% ", "{a}", "{{a", "www.", "a@", "__a", "http://a("),
    *("<a'b", '<a"b', "<a ", "<a b=", "<!a", "<!--", "<?", "<a'b'", "<a '>"),
]


def jobs(translator, tagger, scratch):
    sample = {language: lines(f"{SAMPLE}.{language}")[:20] for language in ("de", "en")}

    def translate(text):
        translator.translate(f"Die <b>Datei</b> {text}")

    def transfer(text):
        with suppress(mtrain_markup.InputError):
            tagger.transfer(f"Die <b>Datei</b> {text}", f"The file {text}")

    def train(text):
        folder = Path(tempfile.mkdtemp(dir=scratch))
        for language, rows in sample.items():
            write_lines(folder / f"corpus.{language}", [*rows, f"<b>PDF</b> {text}"])
        mtrain_markup.train(folder / "corpus", "de", "en", folder / "engine", strategy="learned-reinsertion", threads=1)

    return {"translate": translate, "transfer": transfer, "train": train}


def milliseconds(job, text):
    started = time.process_time()
    job(text)
    return 1000 * (time.process_time() - started)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--length", type=int, default=1000, help="of the shorter segment, in characters")
    parser.add_argument("--jobs", nargs="+", default=["translate", "transfer", "train"])
    parser.add_argument("--runs", nargs="+", default=RUNS, help="the strings to repeat")
    args = parser.parse_args()
    logging.disable(logging.WARNING)
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        engine = Path(scratch, "engine")
        mtrain_markup.train(SAMPLE, "de", "en", engine, strategy="learned-reinsertion", threads=1)
        with mtrain_markup.load(engine, own_memory=False) as translator:
            known = jobs(translator, mtrain_markup.Tagger(engine), scratch)
            for name in args.jobs:
                known[name]("„Warm“ werden.")
                for run in args.runs:
                    count = args.length // len(run)
                    short, long = (milliseconds(known[name], name + run * times) for times in (count, GROWTH * count))
                    rows.append((name, f"`{run!a}`", short, long, long / short))
    print_table(["Job", "Repeated", "CPU ms", f"{GROWTH} times as long", "Ratio"], rows)


if __name__ == "__main__":
    main()
