"""Word and PowerPoint: real files, the place of bold words, and the cost of 300 pages."""

import argparse
import itertools
import logging
import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from xml.etree import ElementTree

import docx

import mtrain_markup
from benchmarks.file_growth import Instant
from benchmarks.measuring import lines, measure, print_table
from benchmarks.office_judge import formatted_letters, office
from mtrain_markup.pipeline import Options

PARAGRAPHS_A_PAGE, WORDS_A_PARAGRAPH = 10, 50
STAND_IN = re.compile(r"X\d+")
SETS = {
    "docs-de-en/test": ("docs-de-en/test.en", "docs-de-en/test.de", "de"),
    "eurlex": ("eurlex/eurlex.en", "eurlex/eurlex.de", "de"),
    "salesforce de": ("salesforce/en-de.en", "salesforce/en-de.de", "de"),
    "salesforce fr": ("salesforce/en-fr.en", "salesforce/en-fr.fr", "fr"),
    "salesforce ja": ("salesforce/en-ja.en", "salesforce/en-ja.ja", "ja"),
}


def stretches(line):
    """A tagged line's text in pieces, each with whether it is in an element. That becomes bold."""
    root = ElementTree.fromstring(f"<r>{line}</r>")
    found = [(root.text, False)]
    for child in root:
        found += [("".join(child.itertext()), True), (child.tail, False)]
    return [(text, is_bold) for text, is_bold in found if text]


def add_paragraph(document, pieces, dice):
    """Runs are cut anywhere, about every twenty characters, as Word's editing history cuts them."""
    paragraph = document.add_paragraph()
    for text, is_bold in pieces:
        cuts = sorted({0, len(text), *dice.choices(range(len(text)), k=len(text) // 20 + dice.randrange(2))})
        for start, end in itertools.pairwise(cuts):
            paragraph.add_run(text[start:end]).bold = is_bold or None


def letters(pieces):
    return [(letter, bool(is_bold)) for text, is_bold in pieces for letter in text if not letter.isspace()]


def answer_to(text, answers):
    """The translators' text. A value, such as an address, reaches an engine as a stand-in, which it must copy."""
    pattern = re.compile("(.+?)".join(map(re.escape, STAND_IN.split(text))))
    match = next(filter(None, map(pattern.fullmatch, [text] if text in answers else answers)), None)
    if not match:
        return text
    answer = answers[match.group()]
    for stand_in, value in sorted(zip(STAND_IN.findall(text), match.groups(), strict=True), key=lambda x: -len(x[1])):
        answer = answer.replace(value, stand_in, 1)
    return answer


def bold_words(files, language, scratch, most):
    """The engine answers with the translators' plain text. Only paragraphs with bold and plain words count."""
    pairs = {}
    for source, target in zip(*map(lines, files), strict=True):
        sides = stretches(source), stretches(target)
        if all(len({is_bold for _, is_bold in letters(side)}) == 2 for side in sides) and len(pairs) < most:
            pairs.setdefault("".join(text for text, _ in sides[0]), sides)
    document, dice = docx.Document(), random.Random(1)
    for source, _ in pairs.values():
        add_paragraph(document, source, dice)
    document.save(scratch / "en.docx")
    answers = {" ".join(plain.split()): "".join(text for text, _ in target) for plain, (_, target) in pairs.items()}

    def engine(texts):
        return [answer_to(" ".join(text.split()), answers) for text in texts]

    with mtrain_markup.load(engine, languages=("en", language)) as translator:
        mtrain_markup.translate_document(translator, scratch / "en.docx", scratch / "out.docx", overwrite=True)
    made = [
        letters((run.text, run.bold) for run in each.runs) for each in docx.Document(scratch / "out.docx").paragraphs
    ]
    # Where the translators have reworded a value, such as `10 MB`, the answer lacks it, and the product puts it back.
    answered = [
        own == letters(target)
        for own, (_, target) in zip(made, pairs.values(), strict=True)
        if [letter for letter, _ in own] == [letter for letter, _ in letters(target)]
    ]
    return len(pairs), len(answered), 100 * sum(answered) / len(answered)


def real_files(files, engine, languages, output):
    """Each file through an engine that copies, and through a real one. LibreOffice then converts all outputs."""
    output.mkdir(parents=True, exist_ok=True)
    copier, translator = mtrain_markup.load(list, languages=languages), mtrain_markup.load(engine, languages=languages)
    same = accepted = texts = failed = 0
    made = [output / f"{number}-{file.name}" for number, file in enumerate(files)]
    for file, target in zip(files, made, strict=True):
        mtrain_markup.translate_document(copier, file, target, overwrite=True)
        same += formatted_letters(file) == formatted_letters(target) and not office(file, target)
        results = mtrain_markup.translate_document(translator, file, target, overwrite=True).results
        texts, failed = texts + len(results), failed + sum(bool(each.result.error) for each in results)
        accepted += not (complaints := office(file, target))
        if complaints:
            print(file, complaints[0])
    command = ["soffice", f"-env:UserInstallation={(output / 'profile').resolve().as_uri()}", "--headless"]
    subprocess.run([*command, "--convert-to", "pdf", "--outdir", output, *made], capture_output=True, check=True)
    return len(files), same, texts, failed, accepted, sum(each.with_suffix(".pdf").exists() for each in made)


def long_document(path, pages):
    dice, document = random.Random(1), docx.Document()
    words = re.findall("[a-z]{2,}", __doc__ + stretches.__doc__ + bold_words.__doc__ + real_files.__doc__)
    for _ in range(pages * PARAGRAPHS_A_PAGE):
        sizes = (20, False), (3, True), (WORDS_A_PARAGRAPH - 23, False)
        add_paragraph(
            document, [(" ".join(dice.choices(words, k=size)) + " ", is_bold) for size, is_bold in sizes], dice
        )
    document.save(path)


def translate_instantly(file):
    engine = mtrain_markup.load(list, languages=("en", "de")).pipeline.engine
    translator = mtrain_markup.Translator(Instant(engine, Options()))
    started = time.process_time()
    mtrain_markup.translate_document(translator, file, file.with_stem("translated"), overwrite=True)
    print(time.process_time() - started)


def cost(pages, scratch):
    """The CPU seconds for giving each paragraph a new text, and the megabytes of the whole process."""
    file = scratch / f"{pages}.docx"
    subprocess.run([sys.executable, "-m", "benchmarks.office", "make", file, str(pages)], check=True)
    spent = measure([sys.executable, "-m", "benchmarks.office", "instant", file], output=scratch / "seconds")
    return pages, float((scratch / "seconds").read_text()), round(1024 * spent.gigabytes)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    bold = commands.add_parser("bold", help="how often bold is on exactly the translators' words")
    bold.add_argument("corpora", type=Path)
    bold.add_argument("--most", type=int, default=500, help="paragraphs of each set")
    real = commands.add_parser("files", help="whether real files in English arrive whole")
    real.add_argument("engine", help="from English to Spanish")
    real.add_argument("output", type=Path)
    real.add_argument("files", type=Path, nargs="+")
    commands.add_parser("cost", help="time and memory").add_argument("pages", type=int, nargs="+")
    commands.add_parser("instant", help="one run of 'cost'").add_argument("file", type=Path)
    make = commands.add_parser("make", help="the document for one run of 'cost'")
    make.add_argument("file", type=Path)
    make.add_argument("pages", type=int)
    args = parser.parse_args()
    logging.disable(logging.WARNING)
    with tempfile.TemporaryDirectory() as folder:
        if args.command == "bold":
            rows = (
                (name, *bold_words([args.corpora / each for each in files], language, Path(folder), args.most))
                for name, (*files, language) in SETS.items()
            )
            print_table(["Text", "Paragraphs", "Answered", "Exact, %"], list(rows))
        elif args.command == "files":
            header = ["Files", "Copied unchanged", "Texts", "Failed", "Judge accepts", "LibreOffice converts"]
            print_table(header, [real_files(args.files, args.engine, ("en", "es"), args.output)])
        elif args.command == "cost":
            print_table(["Pages", "CPU s", "MB"], [cost(pages, Path(folder)) for pages in args.pages])
        elif args.command == "make":
            long_document(args.file, args.pages)
        else:
            translate_instantly(args.file)


if __name__ == "__main__":
    main()
