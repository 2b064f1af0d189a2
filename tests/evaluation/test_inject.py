"""In the two languages here, word sN translates as tN, so the true alignment is known."""

import random
import re

import pytest

from mtrain_markup.cli.main import main
from mtrain_markup.evaluation.spans import points, spans
from mtrain_markup.markup.parsing import parse
from tests.support import SAMPLE, is_well_formed, tag_bag


def write_corpus(folder, swapping=0.6, extra=()):
    chance, pairs = random.Random(1), []
    for _ in range(400):
        source = chance.sample(range(40), chance.randint(6, 14))
        target, place = list(source), chance.randrange(len(source) - 3)
        if chance.random() < swapping:
            target[place : place + 3] = [*source[place + 1 : place + 3], source[place]]
        pairs.append((" ".join(f"s{word}" for word in source), " ".join(f"t{word}" for word in target)))
    for side, language in enumerate(("de", "en")):
        (folder / f"plain.{language}").write_bytes("".join(f"{pair[side]}\n" for pair in [*pairs, *extra]).encode())
    return folder / "plain"


def read(prefix):
    sides = (prefix.with_suffix(suffix).read_bytes().decode().splitlines() for suffix in (".de", ".en"))
    return list(zip(*sides, strict=True))


def inject(corpus, output, *flags):
    assert main(["inject", str(corpus), "de", "en", "-o", str(output), "--threads", "1", *flags]) == 0
    return read(output)


def words_before(line):
    segment = parse(line)
    opening = [tag for tag in segment.tags if tag.kind != "close"]
    return {tag.markup: set(re.findall(r"\d+", segment.text[: tag.offset])) for tag in opening}


def reordered_share(pairs):
    before = [tuple(map(words_before, pair)) for pair in pairs]
    moved = [source[tag] != target[tag] for source, target in before for tag in source]
    return sum(moved) / len(moved)


def test_tags_follow_the_true_alignment_and_come_in_every_kind(tmp_path):
    corpus = write_corpus(tmp_path)
    pairs = inject(corpus, tmp_path / "tagged")
    assert [tuple(parse(side).text for side in pair) for pair in pairs] == read(corpus)

    def anchors(line):
        enclosed = {span.markup: set(re.findall(r"\d+", span.text)) for span in spans(parse(line), False)}
        return enclosed, {point.markup for point in points(parse(line))}

    assert all(anchors(source) == anchors(target) for source, target in pairs)
    assert reordered_share(pairs) == pytest.approx(0.5, abs=0.02)
    assert sum("<" in source for source, _ in pairs) > 350
    for pattern in ('<x id="1"/>', r"<g[^/]*<g[^/]*</g>", 'id="2".*id="1"'):  # self-closing, nested, swapped
        assert sum(bool(re.search(pattern, target)) for _, target in pairs) > 15


@pytest.mark.parametrize(("swapping", "share"), [(0.6, 0), (0.6, 0.2), (0.6, 0.9), (0.6, 1), (0.15, 0.5)])
def test_the_chosen_share_stands_at_reorderings(tmp_path, swapping, share):
    pairs = inject(write_corpus(tmp_path, swapping), tmp_path / "tagged", "--reordered", str(share))
    assert reordered_share(pairs) == pytest.approx(share, abs=0.02)


def test_a_corpus_without_reorderings_gets_tags_and_a_warning(tmp_path, caplog):
    pairs = inject(write_corpus(tmp_path, swapping=0), tmp_path / "tagged")
    assert sum("<" in source for source, _ in pairs) > 100
    assert "0% of the tags are at reorderings, not 50%" in caplog.text


def test_the_seed_decides(tmp_path):
    corpus = write_corpus(tmp_path)
    assert (
        inject(corpus, tmp_path / "a")
        == inject(corpus, tmp_path / "b")
        != inject(corpus, tmp_path / "c", "--seed", "2")
    )


def test_plain_text_becomes_xml_line_for_line(tmp_path):
    extra = [("", "t1"), ("s1 & s2 < s3 &amp; <Enter>", "t1 & t2 < t3 &amp; <Enter>"), ("<b>s1</b>", "<b>t1</b>")]
    pairs = inject(write_corpus(tmp_path, extra=extra), tmp_path / "new" / "tagged")[-3:]
    assert [parse(source).text for source, _ in pairs] == ["", "s1 &amp; s2 &lt; s3 &amp; &lt;Enter>", "s1"]
    assert all(is_well_formed(side) and "<b>" not in side for pair in pairs for side in pair)


def test_natural_text_keeps_its_characters_and_gets_equal_well_formed_tags(tmp_path):
    for pair, original in zip(inject(SAMPLE, tmp_path / "tagged"), read(SAMPLE), strict=True):
        assert [parse(side).text for side in pair] == [parse(side).text for side in original]
        assert tag_bag(pair[0]) == tag_bag(pair[1])
        assert all(map(is_well_formed, pair))
        assert not any(span.is_padded for side in pair for span in spans(parse(side), False))


@pytest.mark.parametrize(
    ("output", "share", "message"),
    [("plain", "0.5", "would replace"), ("out", "50", "from 0 to 1"), ("out", "1", "a lower share")],
)
def test_mistakes_leave_the_files_as_they_were(tmp_path, capsys, output, share, message):
    corpus = write_corpus(tmp_path, swapping=0)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert main(["inject", str(corpus), "de", "en", "-o", str(tmp_path / output), "--reordered", share]) == 2
    assert message in capsys.readouterr().err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
