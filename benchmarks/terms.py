"""How many occurrences of a glossary's terms an engine renders as given, and what that does to the tags."""

import argparse
import re
import tempfile
from collections import Counter
from pathlib import Path

import mtrain_markup
from benchmarks.measuring import lines, print_table, write_lines
from mtrain_markup.markup.entities import decode
from mtrain_markup.markup.parsing import parse

TERMS = 300
ELEMENT = re.compile(r"(<[^/<>][^<>]*>)([^<>]+)(</[^<>]+>)")


def glossary(sources):
    """The commonest nouns, known by an article before them, and labels of two words. Each gets a made-up word.

    No engine could write that by itself, and no rule gives it a plural, so it can be counted without our own matching.
    """
    texts = "\n".join(parse(source).text for source in sources)
    nouns = Counter(re.findall(r"\b(?:the|a|an) ([a-z]{3,}[^s\W])\b", texts))
    labels = Counter(re.findall(r">([A-Z][a-z]+ [A-Za-z]{2,}[^s\W])</", "\n".join(sources)))
    terms = [term for counts in (nouns, labels) for term, _ in counts.most_common(TERMS // 2)]
    terms = list({term.lower(): term for term in terms}.values())
    return {term: "Q" + "".join("bdfgjkmpvx"[int(digit)] for digit in f"{n:03}") + "q" for n, term in enumerate(terms)}


def prose(text, protection):
    """Less what the engine copies, such as addresses, file names and the content of <code>."""
    segment = protection.protect(parse(text))
    characters = list(segment.text)
    for span in segment.spans:
        characters[span.start : span.end] = "\0" * (span.end - span.start)
    return decode("".join(characters))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", type=Path, help="from English to German")
    parser.add_argument("sources", type=Path, help="tagged English, a segment a line")
    parser.add_argument("--show", action="store_true", help="print the misses")
    arguments = parser.parse_args()
    sources = lines(arguments.sources)
    terms = glossary(sources)
    wanted = {term.lower(): target for term, target in terms.items()}
    longest_first = "|".join(sorted(wanted, key=len, reverse=True))
    occurrence = re.compile(rf"\b({longest_first})(?:s|(?<=[xh])es)?\b", re.IGNORECASE)
    with tempfile.TemporaryDirectory() as folder:
        write_lines(table := Path(folder, "terms.tsv"), map("\t".join, terms.items()))
        with mtrain_markup.load(arguments.engine, terms=table, own_memory=False) as translator:
            results, protection = (
                list(translator.translate_all(sources)),
                translator.pipeline.engine.preparer.tokenizer.protection,
            )
    due, met = Counter(), Counter()
    for source, result in zip(sources, results, strict=True):
        text, before = parse(result.text).text.lower(), due.total() - met.total()
        for term, count in Counter(map(str.lower, occurrence.findall(prose(source, protection)))).items():
            due["occurrences rendered as given"] += count
            met["occurrences rendered as given"] += min(count, text.count(wanted[term].lower()))
        for opening, content, closing in ELEMENT.findall(source):
            if target := wanted.get(prose(opening + content + closing, protection).lower()):
                due["pairs around a term that hold just its translation"] += 1
                met["pairs around a term that hold just its translation"] += opening + target + closing in result.text
        due["segments with intact markup"] += 1
        met["segments with intact markup"] += not result.error and all(p.severity != "error" for p in result.problems)
        if arguments.show and due.total() - met.total() > before:
            print(source, result.text, [problem.message for problem in result.problems], sep="\n", end="\n\n")
    print_table(["", "of", "%"], [[name, count, 100 * met[name] / count] for name, count in due.items()])


if __name__ == "__main__":
    main()
