"""Strategies on t5-small, our own engine as a command, and the time that we add to an engine's."""

import json
import operator
import re
import shlex
import shutil
import time
from unittest import mock

import mtrain_markup
from benchmarks.measuring import COMMAND, lines, measure, new_parser, print_table, write_lines
from mtrain_markup.markup.parsing import parse

T5, LANGUAGES = "neural:google-t5/t5-small", ("en", "de")
FIGURES = ("bleu", "span_match", "reachable_span_match", "tags_kept", "well_formed", "failed_segments")
PARTS = ("tune", "test", "command", "time", "no-model", "apertium")


def compare(corpus, test, folder, *options):
    """With a model given or refused, the corpus only helps the breakdown, so a small one will do."""
    command = ["compare", corpus / "tune", *LANGUAGES, "--test", test, "--engine", T5, "--threads", 1]
    measure([*COMMAND, *command, "-o", folder, *options])
    strategies = json.loads((folder / "results.json").read_bytes())["strategies"]
    print_table([folder.name, *FIGURES], [[name, *map(found.get, FIGURES)] for name, found in strategies.items()])


def without_model(corpus, work):
    """It starts from the other comparison, whose answers --force keeps."""
    is_new = not (work / "no-model").exists()
    if is_new:
        shutil.copytree(work / "test", work / "no-model")
    options = ["--no-model", "--strategies", "reinsertion", "masking", "repair", *["--force"] * is_new]
    compare(corpus, work / "half", work / "no-model", *options)


def as_command(corpus, work, engine):
    direct = ["translate", str(engine), "--no-memory"]
    command = shlex.join([*COMMAND, *direct, "--strategy", "strip"])
    routes = {
        "direct": direct,
        "command": ["translate", f"command:{command}", "--langs", *LANGUAGES, "--model", engine],
    }
    rows = []
    for name, arguments in routes.items():
        output, scores = work / f"{name}.de", work / f"{name}.json"
        if not output.exists():
            measure([*COMMAND, *arguments, "-i", corpus / "test.en", "-o", output])
        texts = ["--source", corpus / "test.en", "--reference", corpus / "test.de", "--hypothesis", output]
        measure([*COMMAND, "evaluate", *texts, "--langs", *LANGUAGES, "--json"], output=scores)
        rows.append([name, *map(json.loads(scores.read_bytes()).get, FIGURES[:-1])])
    print_table(["route", *FIGURES[:-1]], rows)


def apertium(corpus):
    """There is no Spanish reference, so this counts what showing tags to the engine does to its wording."""
    sources = [
        line
        for line in lines(corpus / "tune.en")
        if any(0 < tag.offset < len(parse(line).text) for tag in parse(line).tags)
    ]
    wordings, rows = {}, []
    for strategy in ("strip", "reinsertion", "masking", "repair"):
        with mtrain_markup.load("command:apertium -u eng-spa", languages=("en", "es"), strategy=strategy) as translator:
            results = list(translator.translate_all(sources))
        wordings[strategy] = [re.findall(r"\w+", parse(result.text).text) for result in results]
        changed = sum(map(operator.ne, wordings[strategy], wordings["strip"]))
        lost = sum(any(problem.kind == "lost-value" for problem in result.problems) for result in results)
        rows.append([strategy, changed, lost, sum(bool(result.error) for result in results)])
    print_table([f"of {len(sources)} segments", "other words than strip", "value lost", "failed"], rows[1:])


def seconds(sources, model, answers):
    """Of the processor, once the models are loaded: in the translation model, and in all else."""
    from mtrain_markup.neural.translation_model import TranslationModel

    translate, spent = TranslationModel.translate, []

    def timed(self, sentences):
        started = time.process_time()
        translations = translate(self, sentences)
        spent.append(time.process_time() - started)
        return translations

    with (
        mock.patch.object(TranslationModel, "translate", timed),
        mtrain_markup.load(T5, languages=LANGUAGES, model=model, answers=answers) as translator,
    ):
        started = time.process_time()
        list(translator.translate_all(sources))
        return sum(spent), time.process_time() - started - sum(spent)


def times(work, engine):
    """The second run has the first one's answers."""
    sources, answers = lines(work / "half.en")[::2], work / "timed.jsonl"
    answers.unlink(missing_ok=True)
    (theirs, with_model), (_, without) = (seconds(sources, model, answers) for model in (engine, None))
    rows = [[name, theirs, ours, 100 * ours / theirs] for name, ours in (("model", with_model), ("no model", without))]
    print_table(["placement", "t5-small, s", "our work, s", "added, %"], rows)


def main():
    parser = new_parser(__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    args = parser.parse_args()
    corpus, work, engine = args.data / "docs-de-en", args.work, args.work / "engine"
    if not engine.exists():
        measure([*COMMAND, "train", corpus / "train", *LANGUAGES, "--tune", corpus / "tune", "-o", engine])
    for language in LANGUAGES:
        write_lines(work / f"half.{language}", lines(corpus / f"test.{language}")[::2])
    for part in args.only:
        if part == "command":
            as_command(corpus, work, engine)
        elif part == "apertium":
            apertium(corpus)
        elif part == "time":
            times(work, engine)
        elif part == "no-model":
            without_model(corpus, work)
        else:
            compare(corpus, corpus / "tune" if part == "tune" else work / "half", work / part, "--model", engine)


if __name__ == "__main__":
    main()
