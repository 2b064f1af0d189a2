"""How often the rules and the engines put a tag where a translator did. placement/rates.py has these figures."""

import random
import re
from collections import defaultdict
from pathlib import Path
from unittest import mock

import mtrain_markup
from benchmarks.app_strings import PROJECTS, pairs_of
from benchmarks.measuring import kept, lines, new_parser, print_table
from mtrain_markup.markup.parsing import parse
from mtrain_markup.placement import placer, rates
from mtrain_markup.placement.finishing.anchoring import in_given_text

LANGUAGES = ("ar", "de", "es", "fi", "fr", "hu", "ja", "ko", "ru", "tr", "uk", "zh")
T5, APERTIUM = "neural:google-t5/t5-small", "command:apertium -u {}"
MOST_STRINGS, MOST_SENTENCES, LONGEST_SENTENCE = 400, 300, 160

_TAG = re.compile("<.*?>")
_WORD = re.compile(r"""\w+|[^\w\s"'„“”‘’«»]""")
_PLAIN_PAIR = re.compile(r"<(\w+)[^<>]*(?<!/)>([^<>]+)</\1>")
_RULED = re.compile(r"/>|<\w[^>]*>(?:[^\w<]{1,4}|&\w+;|%\w+)</|<[^/][^>]*>[^<]*<[^/]")
_ENCLOSED = re.compile(r"""[(„"»]<\w[^>]*>[^<]*</\w+>[)“"«]|<\w[^>]*>[(„"»][^<]*[)“"«]</""")
_OF_TRANSFER = re.compile("GAP|SYMBOL|BOUNDARY")


def tidied(reference):
    """The reference without the spaces that would show where its values stood."""
    reference = re.sub(r" ((?:<x[^>]*>)+)(?= |$|[,.:;!?)])", r"\1", reference)
    return re.sub(r"(^|\()((?:<x[^>]*>)+) ", r"\1\2", reference)


def in_transfer(pairs):
    """For each tag: who rated it, its confidence, and whether only white space parts it from the translator's."""
    ruled, names = {}, named(*filter(_OF_TRANSFER.search, vars(rates)))

    def watched(bitext, proposals):
        settled = in_given_text(bitext, proposals)
        ruled[bitext.source.segment.render()] = {tag for tag in settled if settled[tag] != proposals.get(tag)}
        return settled

    references = [parse(reference) for _, reference in pairs]
    with mock.patch.object(placer, "in_given_text", watched):
        results = list(mtrain_markup.Tagger().transfer_all(dict(pairs), [each.text for each in references]))
    for result, reference in zip(results, references, strict=True):
        for tag in result.tags:
            ranges = [sorted((tag.offset, each.offset)) for each in reference.tags if each.markup == tag.tag]
            is_right = any(not reference.text[start:end].strip() for start, end in ranges)
            rule = names.get(tag.confidence) if tag.source_index in ruled.get(result.source, ()) else None
            yield tag.status if tag.status != "placed" else rule or "the method", tag.confidence, is_right


def gaps_of(text):
    """The words of a text between two edges, and for each tag the number of words before it."""
    segment = parse(text)
    words = list(_WORD.finditer(segment.text))
    gaps = [(tag.markup, sum(word.end() <= tag.offset for word in words)) for tag in segment.tags]
    return ["", *(word[0].lower() for word in words), ""], gaps


def judged(output, reference):
    """Whether each tag is right. One is judged only if its two neighbours in the reference meet once in the output."""
    (words, gaps), (theirs, wanted) = gaps_of(output), gaps_of(reference)
    found = {}
    for markup, gap in wanted:
        places = [place for place in range(len(words)) if words[place : place + 2] == theirs[gap : gap + 2]]
        if len(places) == 1 and reference.count(markup) == 1:
            found[markup] = (markup, places[0]) in gaps
    return found


def in_translation(engine, pairs, roles, **options):
    """As `in_transfer`, for the tags with these roles that can be judged. Rates are told apart by their value."""
    with mtrain_markup.load(engine, own_memory=False, **options) as translator:
        for result, (source, reference) in zip(translator.translate_all(dict(pairs)), pairs, strict=True):
            verdicts, tags = judged(result.text, reference), parse(source).tags
            for tag in () if result.error else result.tags:
                if tag.tag in verdicts and tags[tag.source_index].role in roles:
                    yield tag.confidence, verdicts[tag.tag]


def by_rate(outcomes, names):
    return [(names.get(confidence, "others"), confidence, is_right) for confidence, is_right in outcomes]


def named(*rate_names):
    return {getattr(rates, name): name for name in rate_names}


def swapped(pairs):
    return list({target: source for source, target in pairs}.items())


def with_markers(pairs):
    """The pairs with one element. It becomes a marker at its start or at its end, as a bookmark would stand."""
    for number, pair in enumerate(pairs):
        if all(side.count("<") == 2 and _PLAIN_PAIR.search(side) for side in pair):
            yield tuple(_PLAIN_PAIR.sub(r"<x/>\2" if number % 2 else r"\2<x/>", side) for side in pair)


def losing_values(pairs):
    """An engine that answers as the translator did, but without the stand-ins."""
    answers = {_key(_TAG.sub("", source)): _TAG.sub("", tidied(target)) for source, target in pairs}
    return lambda texts: [answers.get(_key(re.sub(r"\S?\b[A-Z]*\d+\b\S?", "", text)), text) for text in texts]


def _key(text):
    return " ".join(re.findall(r"[^\W\d]{2,}", text))


def sentences(data, corpus, half, language):
    """Tagged pairs of a corpus. The two halves are from its beginning and its end, and so from different pages."""
    pairs = list(zip(*(lines(data / f"{corpus}.{side}") for side in ("en", language)), strict=True))
    pairs = pairs[: len(pairs) // 2] if half == "fit" else pairs[len(pairs) // 2 :]
    same = {ours: theirs for ours, theirs in pairs if sorted(_TAG.findall(ours)) == sorted(_TAG.findall(theirs)) != []}
    return random.Random(1).sample(sorted(same.items()), len(same))


def parts(arguments, half):
    """By title, a function that gives the outcomes."""
    data, (from_english, into_english) = arguments.data, arguments.engines

    def strings(language):
        pairs, prefix = pairs_of(arguments.projects, half, language), data / f"unseen/values-{language}.dev"
        if half == "check" and Path(f"{prefix}.en").exists():
            pairs += zip(lines(f"{prefix}.en"), lines(f"{prefix}.{language}"), strict=True)
        return list(dict(pairs).items())[:MOST_STRINGS]

    def tuning():
        return [pair for pair in sentences(data, "docs-de-en/tune", half, "de") if len(pair[0]) < LONGEST_SENTENCE]

    def of_values(table, *runs):
        found = [each for engine, pairs, codes in runs for each in in_translation(engine, pairs, ["value"], **codes)]
        return by_rate(found, dict(zip(table, table._fields, strict=True)))

    def in_apps(spaced):
        return [each for code in LANGUAGES for each in in_transfer([(a, spaced(b)) for a, b in strings(code)])]

    def in_manuals():
        corpora = (sentences(data, f"docs-{code}-en/train", half, code) for code in ("de", "ja"))
        ruled = ([pair for pair in pairs if _RULED.search(pair[0])][: 3 * MOST_SENTENCES] for pairs in corpora)
        return [each for pairs in ruled for each in in_transfer(pairs)]

    def put_back():
        runs = (in_translation(losing_values(strings(code)), strings(code), ["value"], languages=("en", code))
                for code in ("de", "hu", "ko", "uk"))  # fmt: skip
        return by_rate((each for run in runs for each in run), named("PUT_BACK"))

    def with_tags_shown(strategy):
        pairs = tuning()[:MOST_SENTENCES]
        found = in_translation(T5, pairs, ["pair", "marker"], languages=("en", "de"), strategy=strategy)
        return by_rate(found, named("ENGINES_TAG"))

    def reinserted(pairs, role, strategy, names):
        return by_rate(in_translation(into_english, swapped(pairs), [role], strategy=strategy), names)

    def enclosures():
        pairs = [pair for pair in sentences(data, "docs-de-en/train", half, "de") if _ENCLOSED.search(pair[1])]
        return reinserted(pairs[:MOST_SENTENCES], "pair", "hybrid-reinsertion", named("ENCLOSURE"))

    def markers(strategy, names):
        return reinserted(list(with_markers(sentences(data, "docs-de-en/tune", half, "de"))), "marker", strategy, names)

    return {
        "apps, gaps left": lambda: in_apps(str),
        "apps, gaps tidied": lambda: in_apps(tidied),
        "manuals": in_manuals,
        "phrase-based values": lambda: of_values(
            rates.PHRASE_BASED_VALUES, (from_english, strings("de"), {}), (into_english, swapped(strings("de")), {})
        ),
        "Apertium's values": lambda: of_values(
            rates.OUTSIDE_VALUES,
            (APERTIUM.format("eng-spa"), strings("es"), {"languages": ("en", "es")}),
            (APERTIUM.format("spa-eng"), swapped(strings("es")), {"languages": ("es", "en")}),
        ),
        "t5-small's values": lambda: of_values(rates.OUTSIDE_VALUES, (T5, strings("de"), {"languages": ("en", "de")})),
        "lost values": put_back,
        "t5-small, masking": lambda: with_tags_shown("masking"),
        "t5-small, repair": lambda: with_tags_shown("repair"),
        "hybrid, quotations": enclosures,
        "hybrid, markers": lambda: markers("hybrid-reinsertion", named("POINT", "POINT_AT_SAME_EDGE")),
        "learned, markers": lambda: markers("learned-reinsertion", {}),
    }


def cells(outcomes):
    if not outcomes:
        return ["0", "", ""]
    return [str(len(outcomes)), *(100 * sum(column) / len(outcomes) for column in zip(*outcomes, strict=True))]


def main():
    parser = new_parser(__doc__)
    parser.add_argument("projects", type=Path, help="a folder with a checkout of each project in app_strings.py")
    parser.add_argument("engines", type=Path, nargs=2, help="from English and from German, trained on docs-de-en")
    parser.add_argument("--only", default="", help="a part of the titles to measure")
    parser.add_argument("--halves", nargs="+", choices=PROJECTS, default=list(PROJECTS))
    arguments = parser.parse_args()
    found = defaultdict(lambda: defaultdict(list))
    for half in arguments.halves:
        for title, measure in parts(arguments, half).items():
            if re.search(arguments.only, title):
                for rate, *outcome in kept(arguments.work, f"values-{half}-{re.sub(r'[^a-z]+', '-', title)}", measure):
                    found[title, rate][half].append(outcome)
    print_table(
        ["", "", *(each for half in arguments.halves for each in (f"{half}: tags", "confidence", "right"))],
        [[*row, *(cell for half in arguments.halves for cell in cells(found[row][half]))] for row in sorted(found)],
    )


if __name__ == "__main__":
    main()
