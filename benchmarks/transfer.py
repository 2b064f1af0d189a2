"""Tag accuracy and calibration of transfer."""

from collections import Counter

from benchmarks.measuring import COMMAND, kept, lines, measure, new_parser, print_table
from mtrain_markup import Tagger
from mtrain_markup.external import programs
from mtrain_markup.markup.parsing import parse
from mtrain_markup.placement.methods import LEARNED, UNSUPERVISED

TEST_SETS = {
    "docs-de-en": ("docs-de-en/test", "de"),
    "Salesforce de": ("salesforce/en-de", "de"),
    "glossary": ("eurlex/glossary", "de"),
    "eurlex": ("eurlex/eurlex", "de"),
    "docs-ja-en": ("docs-ja-en/test", "ja"),
}
SALESFORCE = ("de", "fi", "fr", "ja", "nl", "zh")


def tag_all(tagger, sources, references):
    plain = [parse(reference).text for reference in references]
    results = list(tagger.transfer_all(sources, plain))
    for result, source, text in zip(results, sources, plain, strict=True):
        ours, theirs = (sorted(tag.markup for tag in parse(each).tags) for each in (result.text, source))
        if parse(result.text).text != text or ours != theirs or result.error:
            raise AssertionError(f"the text or the tags changed, or the pair failed: {result}")
    return results


def outcomes(tagger, sources, references):
    return judged(tag_all(tagger, sources, references), references)


def judged(results, references):
    """For each tag of the references: the confidence that it was given, and whether it is in place."""
    found = []
    for result, reference in zip(results, references, strict=True):
        wanted = Counter((tag.markup, tag.offset) for tag in parse(reference).tags)
        rated = []
        for tag in result.tags:
            rated.append((tag.confidence, wanted[tag.tag, tag.offset] > 0))
            wanted[tag.tag, tag.offset] -= 1
        count = len(parse(reference).tags)
        found += (sorted(rated, key=lambda each: not each[1]) + [(0.0, False)] * count)[:count]
    return found


def accuracy(found):
    return 100 * sum(right for _, right in found) / len(found)


def most_confident(found, share):
    return sorted(found, key=lambda each: -each[0])[: round(share * len(found))]


def calibration_error(found):
    """The mean gap between confidence and accuracy over ten equal ranges of confidence, in points."""
    gaps = Counter()
    for confidence, right in found:
        gaps[min(int(10 * confidence), 9)] += confidence - right
    return 100 * sum(map(abs, gaps.values())) / len(found)


def trained(data, work, corpus, source, target):
    folder = work / f"{source}-{target}"
    command = [*COMMAND, "train-transfer", data / corpus / "train", source, target, "-o", folder, "--force"]
    kept(work, f"train-{folder.name}", lambda: measure(command))
    return folder


def held_out_sets(data, work):
    models = {language: trained(data, work, f"docs-{language}-en", "en", language) for language in ("de", "ja")}
    systems = {method: (True, {"method": method}) for method in (*UNSUPERVISED, LEARNED)} | {
        f"{method}, no model": (False, {"method": method}) for method in ("perfect-match", LEARNED)
    }
    rows, learned = [], []
    for system, (has_model, options) in systems.items():
        rows.append([system])
        for name, (prefix, language) in TEST_SETS.items():
            tagger = Tagger(models[language] if has_model else None, **options)
            found = outcomes(tagger, lines(data / f"{prefix}.en"), lines(data / f"{prefix}.{language}"))
            rows[-1].append(accuracy(found))
            if system == "learned":
                learned.append((name, accuracy(most_confident(found, 0.7)), calibration_error(found)))
    return rows, learned


def with_fast_align(data, model):
    tagger = Tagger(model, method="perfect-match", aligner="fast-align")
    return accuracy(outcomes(tagger, *(lines(data / f"salesforce/en-de.{side}") for side in ("en", "de"))))


def main():
    arguments = new_parser(__doc__).parse_args()
    data, work = arguments.data, arguments.work
    rows, learned = kept(work, "held-out", lambda: held_out_sets(data, work))
    print_table(["tag accuracy", *TEST_SETS], rows)
    print_table(["learned", "accuracy of the 70% most confident", "calibration error"], learned)
    if not programs.missing(programs.ALIGNING):
        figure = kept(work, "fast-align", lambda: with_fast_align(data, trained(data, work, "docs-de-en", "en", "de")))
        print(f"fast-align with perfect-match, Salesforce de: {figure:.1f}")


if __name__ == "__main__":
    main()
