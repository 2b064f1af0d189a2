"""Cutting a manual into jobs such as users bring, and turning those into a ranker's examples."""

import random
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from corpora.built_in.texts import Row
from mtrain_markup.alignment.similarity import Compare
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.segment import Pair, Segment
from mtrain_markup.markup.tree import build_tree
from mtrain_markup.placement.concordance import Concordance
from mtrain_markup.placement.evidence import Evidence, Lexicon, PairAligner, enclosed_text, split_pair, texts_of
from mtrain_markup.placement.placer import subwords_of
from mtrain_markup.placement.training.augmentation.training_set import compare_all
from mtrain_markup.placement.training.examples import with_points
from mtrain_markup.progress import SILENT
from mtrain_markup.text.subwords import Subwords

_SIZES = (1, 1, 20, 100, 100, 300, 300, 300, 1000, 1000)  # tagged pairs
_SINGLES = 60  # jobs of one pair in a row
_INTO_ENGLISH, _WITH_UNTAGGED, _BARE, _POINTS = 0.15, 0.3, 0.6, 0.06  # shares
_WITH_MODEL = 0.2
_COPIED = 0.3  # the share that is kept of pairs whose elements all stand verbatim in the translation

# In Chinese and Japanese, some translators set a label off with spaces or brackets, which give its place away.
_WIDE = "[\u3000-\u9fff\uff00-\uffef]"
_SPACED = re.compile(rf"(?<={_WIDE}) (?=<)|(?<=>) (?={_WIDE})")
_BRACKETED = re.compile(r"「(<\w[^>]*>)([^<]*)(</\w+>)」|(<\w[^>]*>)[\[「]([^<\[「]*)[\]」](</\w+>)")


class Job(NamedTuple):
    """`others` only help to align. A job has a `model`'s lexicon, or the `counts` of a built-in one, or neither."""

    pairs: list[Pair]
    others: list[Pair]
    counts: bytes
    model: Lexicon | None = None


class Lexicons(NamedTuple):
    """Of other kinds of text than the job's. `tables` are a built-in lexicon from English and into it."""

    tables: tuple[bytes, bytes]
    model: Lexicon | None
    withheld: float = 0.25  # the share of jobs that get no lexicon


def jobs_of(rows: Sequence[Row], language: str, lexicons: Lexicons, most: int, chance: random.Random) -> Iterator[Job]:
    """With about `most` tagged pairs in all."""
    pages = sorted({row.page for row in rows})
    order = {page: place for place, page in enumerate(chance.sample(pages, len(pages)))}
    pending = iter(sorted(rows, key=lambda row: order[row.page]))
    while most > 0:
        size, into_english = chance.choice(_SIZES), chance.random() < _INTO_ENGLISH
        counts = b"" if chance.random() < lexicons.withheld else lexicons.tables[into_english]
        model = lexicons.model if not into_english and chance.random() < _WITH_MODEL else None
        is_bare = language[:2] in ("ja", "zh") and chance.random() < _BARE
        tagged: list[Pair] = []
        untagged: list[Pair] = []
        for row in pending:
            sides = parse(row.english), parse(_bare(row.translation) if is_bare else row.translation)
            pair = (sides[1], sides[0]) if into_english else sides
            if _is_telling(pair, chance):
                tagged.append((chance.random() < _POINTS and with_points(*pair, chance)) or pair)
            elif len(untagged) < size:
                untagged.append(pair)
            if len(tagged) == min(most, _SINGLES if size == 1 else size):
                break
        if size == 1:
            yield from (Job([pair], [], counts, model) for pair in tagged)
        elif tagged:
            yield Job(tagged, untagged if chance.random() < _WITH_UNTAGGED else [], counts, model)
        most -= len(tagged) or most


def _bare(translation: str) -> str:
    return _BRACKETED.sub(r"\1\2\3\4\5\6", _SPACED.sub("", translation))


def _is_telling(pair: tuple[Segment, Segment], chance: random.Random) -> bool:
    source, target = pair
    contents = [enclosed_text(source, element) for element in build_tree(source).descendants()]
    if all(content in ("", source.text.strip()) for content in contents):
        return any(0 < tag.offset < len(source.text) for tag in source.tags) and chance.random() < _COPIED
    return not all(content in target.text for content in contents) or chance.random() < _COPIED


def evidence_of(job: Job, compare: Compare | None, is_alone: bool = False) -> Iterator[tuple[Evidence, Pair]]:
    """As the placer has it: beside a model, or alone."""
    everything = [*job.pairs, *job.others]
    lexicon = job.model or Lexicon(
        Subwords(subwords_of(everything, in_proportion=True).model, by_script=is_alone), (b"", job.counts)
    )
    aligner = PairAligner(lexicon, Concordance(map(texts_of, everything)))
    split = [split_pair(*pair, lexicon.subwords) for pair in everything]
    for sides in split:
        aligner.add(*sides)
    aligner.learn()
    similarities = compare_all(compare, job.pairs, SILENT)
    for number, pair in enumerate(job.pairs):
        yield aligner.evidence(number, *split[number], (), similarities.get(texts_of(pair))), pair
