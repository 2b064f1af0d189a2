"""The embedded engine beside real moses and moses2, on docs-de-en. Set MOSES_HOME and FASTALIGN_HOME."""

import gc
import os
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

import sacrebleu
from isal import igzip

import mtrain_markup
from benchmarks.measuring import COMMAND, Cost, kept, lines, measure, new_parser, print_table, write_lines
from mtrain_markup.engines.phrase_based.base import Decoder
from mtrain_markup.engines.phrase_based.moses_formats.escaping import to_line
from mtrain_markup.engines.phrase_based.moses_formats.ini import read_ini
from mtrain_markup.evaluation.tag_metrics import measure_tags
from mtrain_markup.evaluation.text_metrics import plain
from mtrain_markup.external import programs
from mtrain_markup.markup.parsing import parse
from mtrain_markup.placement.drafts import with_tags_placed
from mtrain_markup.placement.finishing.finish import Handling

BACKENDS = ("embedded", "moses")
STRATEGY = "hybrid-reinsertion"
SAME_SCORE = 0.002  # Moses prints six digits


def cpu_seconds():
    return sum(os.times()[:4])


class TuningClock(mtrain_markup.Progress):
    seconds = 0.0

    @contextmanager
    def step(self, title, total=None):
        started = cpu_seconds()
        yield lambda units: None
        if title.startswith("Tuning"):
            self.seconds += cpu_seconds() - started


def train(corpus, work, backend):
    clock, started = TuningClock(), cpu_seconds()
    options = {"strategy": STRATEGY, "tune": corpus / "tune", "backend": backend, "threads": 1, "force": True}
    mtrain_markup.train(corpus / "train", "de", "en", work / backend, progress=clock, keep_memory=False, **options)
    return {"training": cpu_seconds() - started - clock.seconds, "tuning": clock.seconds}


def translate(corpus, work, trained, decoding):
    output = work / f"{trained}-{decoding}.en"
    cost = measure([*COMMAND, "translate", work / trained, "--backend", decoding], corpus / "test.de", output)
    sides = [list(map(parse, lines(path))) for path in (corpus / "test.de", corpus / "test.en", output)]
    references, outputs = (list(map(plain, side)) for side in sides[1:])
    tags = measure_tags(*sides)
    figures = [tags[name].value for name in ("span_match", "tags_kept", "well_formed")]
    return {"cpu": cost.cpu, "scores": [sacrebleu.corpus_bleu(outputs, [references]).score, *figures]}


def decoder_input(corpus, work):
    with mtrain_markup.load(work / "moses", backend="embedded", own_memory=False) as translator:
        requests = [
            translator.pipeline.engine.preparer.prepare(parse(line))[1].request for line in lines(corpus / "test.de")
        ]
    write_lines(work / "input.de", (to_line(request.words) for request in requests))
    return work / "input.de"


def for_moses2(model, work):
    """The same model as a probing table, which holds the reordering scores too."""
    if (work / "moses2.ini").exists():
        return work / "moses2.ini"
    with (
        igzip.open(model / "phrase-table.gz") as phrases,
        igzip.open(model / "reordering-table.gz") as orientations,
        (work / "joined").open("wb") as joined,
    ):
        for phrase, orientation in zip(phrases, orientations, strict=True):
            joined.write(b"%s {{LexRO %s}}\n" % (phrase.rstrip(), orientation.rpartition(b"||| ")[2].strip()))
    flags = [
        "--num-scores",
        "4",
        "--num-lex-scores",
        "6",
        "--log-prob",
        "--input-pt",
        "joined",
        "--output-dir",
        "probing",
    ]
    measure([programs.find("moses").with_name("CreateProbingPT"), *flags], cwd=work)
    ini, features = read_ini(model / "moses.ini"), []
    for feature in ini.features:
        kind, arguments = feature.kind, dict(feature.arguments)
        if kind.startswith("PhraseDictionary"):
            kind, arguments["path"] = "ProbingPT", str(work / "probing")
        elif kind == "LexicalReordering":
            arguments["property-index"] = "0"
            del arguments["path"]
        features.append(replace(feature, kind=kind, arguments=arguments))
    replace(ini, path=work / "moses2.ini", features=tuple(features)).write()
    return work / "moses2.ini"


def decode(corpus, work):
    """CPU seconds for the test set less those for an empty input, and how often our best score reaches Moses's."""
    model, source, moses = work / "moses/model", decoder_input(corpus, work), programs.find("moses")
    commands = {
        "embedded": [*COMMAND, "decode", "-f", "moses.ini"],
        "moses": [moses, "-f", "moses.ini", "-v", "0"],
        "moses2": [moses.with_name("moses2"), "-f", for_moses2(model, work), "-threads", "1"],
    }

    def net_seconds(command, output):
        return measure(command, source, output, model).cpu - measure(command, cwd=model).cpu

    seconds = {
        name: kept(work, f"decode-{name}", partial(net_seconds, command, work / f"{name}.out"))
        for name, command in commands.items()
    }
    scores = []
    for name in BACKENDS:
        measure([*commands[name], "-n-best-list", work / f"{name}.best", "1"], source, cwd=model)
        scores.append([float(line.split(" ||| ")[3]) for line in lines(work / f"{name}.best")])
    reached = [ours >= theirs - SAME_SCORE for ours, theirs in zip(*scores, strict=True)]
    return seconds | {"reached": 100 * sum(reached) / len(reached)}


def two_threads(corpus, work):
    """Wall seconds, so the machine must be idle. The gain of two threads, then that of two separate processes."""
    write_lines(work / "long.de", lines(corpus / "train.de")[::8])
    command = [*COMMAND, "translate", work / "embedded", "--threads"]
    one, two = (measure([*command, count], work / "long.de", work / f"long.{count}") for count in (1, 2))
    if lines(work / "long.1") != lines(work / "long.2"):
        raise AssertionError("two threads changed the output")
    halves = [work / "even.de", work / "odd.de"]
    for first, half in enumerate(halves):
        write_lines(half, lines(work / "long.de")[first::2])
    with ThreadPoolExecutor() as pool:
        apart = max(cost.wall for cost in pool.map(partial(measure, [*command, 1]), halves))
    return [one.wall / two.wall, one.wall / apart]


class Replay(Decoder):
    """Remembers another engine's answers."""

    def __init__(self, engine):
        self.engine, self.answers = engine, {}

    def translate(self, request):
        if request not in self.answers:
            self.answers[request] = self.engine.translate(request)
        return self.answers[request]

    def close(self):
        self.engine.close()


def markup_alone(corpus, work):
    """Segments per CPU second when the decoder takes no time and the tokenizer has met the words.

    First without recasing and detokenizing the decoder's words, then with that.
    """
    segments = lines(corpus / "test.de")
    with mtrain_markup.load(work / "embedded", own_memory=False) as translator:
        translator.pipeline.engine.decoder = Replay(translator.pipeline.engine.decoder)
        list(translator.translate_all(segments))
        started = time.process_time()
        list(translator.translate_all(segments * 3))
        whole = time.process_time() - started
        preparer, target_writer = translator.pipeline.engine.preparer, translator.pipeline.engine.target_writer
        prepared = [preparer.prepare(parse(segment)) for segment in segments * 3]
        texts = [
            target_writer.write(*each, translator.pipeline.engine.decoder.translate(each[1].request))
            for each in prepared
        ]
        gc.freeze()  # or the collector would keep visiting those
        started = time.process_time()
        for segment, text in zip(segments * 3, texts, strict=True):
            with_tags_placed(preparer.strategy.draft(text, preparer.prepare(parse(segment))[1]), Handling())
        return [3 * len(segments) / seconds for seconds in (time.process_time() - started, whole)]


def default_training(corpus, work):
    return measure([*COMMAND, "train", corpus / "train", "de", "en", "--tune", corpus / "tune", "-o", work / "default"])


def main():
    arguments = new_parser(__doc__).parse_args()
    corpus, work = arguments.data.resolve() / "docs-de-en", arguments.work.resolve()

    def measured(name, function, *details):
        return kept(work, name, lambda: function(corpus, work, *details))

    moses, ours = (measured(f"train-{backend}", train, backend) for backend in reversed(BACKENDS))
    runs = {(a, b): measured(f"translate-{a}-{b}", translate, a, b) for a in BACKENDS for b in BACKENDS}
    decoding = measured("decode", decode)
    sides = {
        "training without tuning": (ours["training"], moses["training"]),
        "tuning": (ours["tuning"], moses["tuning"]),
        "decoding, beside moses": (decoding["embedded"], decoding["moses"]),
        "decoding, beside moses2": (decoding["embedded"], decoding["moses2"]),
        "the translate command": (runs["moses", "embedded"]["cpu"], runs["moses", "moses"]["cpu"]),
    }
    print_table(["CPU seconds", "embedded", "Moses", "ratio"], [[name, a, b, b / a] for name, (a, b) in sides.items()])
    header = ["trained by", "decoded by", "BLEU", "span match", "tags kept", "well-formed"]
    print_table(header, [[*pairing, *run["scores"]] for pairing, run in runs.items()])
    cost = Cost(*measured("train-default", default_training))
    markup = measured("markup", markup_alone)
    rest = [
        ("segments on which the embedded decoder reaches Moses's model score, %", decoding["reached"]),
        ("parsing, tokenizing and hybrid placement, segments/s", f"{markup[0]:.0f}"),
        ("the same with recasing and detokenizing", f"{markup[1]:.0f}"),
        ("gain of two threads, and of two processes", "{:.2f}, {:.2f}".format(*measured("threads", two_threads))),
        ("default training with tuning: seconds, GB", f"{cost.wall:.0f}, {cost.gigabytes:.1f}"),
    ]
    print_table(["", ""], rest)


if __name__ == "__main__":
    main()
