from collections import Counter

import pytest

import mtrain_markup
from mtrain_markup import InputError
from mtrain_markup.engines.phrase_based.engine_folder import EngineOptions
from mtrain_markup.engines.phrase_based.strategies import STRATEGIES
from mtrain_markup.formats.corpus import open_corpus
from mtrain_markup.markup import limits, protection
from mtrain_markup.markup.parsing import parse
from mtrain_markup.placement.finishing.finish import Handling
from mtrain_markup.workflows.training.usable_pairs import clean
from tests.formats.documents import saved, targets, tmx, translated, unit1, xliff1
from tests.support import ROOT, ScriptedDecoder, translator

SLOW_PATTERN, SLOW_TEXT = {"slow": "(a|aa)+$"}, "a" * 80 + "!"
SEGMENTS = {
    limits.MOST_CHARACTERS: lambda size: ("abcdefghi " * size)[:size],
    limits.MOST_TAGS: lambda size: "a <br/>" * size,
    limits.DEEPEST_NESTING: lambda size: "<b>a " * size + "z" + "</b>" * size,
}


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(protection, "PATTERN_TIMEOUT_SECONDS", 0.05)


@pytest.mark.parametrize("limit", SEGMENTS)
def test_a_segment_at_a_limit_is_translated_and_one_past_it_refused(limit):
    engine = ScriptedDecoder()
    with pytest.raises(InputError, match=f"limit of {limit}"):
        translator(engine).translate(SEGMENTS[limit](limit + 1))
    assert not engine.requests
    assert translator(engine).translate(SEGMENTS[limit](limit)).text == SEGMENTS[limit](limit)


def test_the_manual_states_the_limits():
    manual = (ROOT / "docs/reference/limits.md").read_text(encoding="utf-8")
    for limit in (*SEGMENTS, limits.LONGEST_ENTITY):
        assert f"| {limit:,} |" in manual


def test_a_long_paragraph_reaches_the_engine_in_whole_sentences():
    engine = ScriptedDecoder()
    translator(engine).translate("<p>" + "Eins zwei <b>drei vier</b> fünf sechs. " * 300 + "</p>")
    assert all(len(request.words) <= 100 and request.words[-1] == "." for request in engine.requests)
    assert sum(len(request.words) for request in engine.requests) == 300 * 7


def test_a_long_paragraph_is_translated_as_its_sentences_are(sample_engine):
    with mtrain_markup.load(sample_engine) as engine:
        result = engine.translate(" ".join(["Öffnen Sie die <b>Datei</b>."] * 100))
    assert result.text == " ".join(["Open the <b>file</b>."] * 100)


def test_a_slow_pattern_costs_one_segment(sample_engine, impatient):
    with mtrain_markup.load(sample_engine, patterns=SLOW_PATTERN) as engine:
        slow, good = engine.translate_all([SLOW_TEXT, "Datei"])
    assert (slow.text, good.text) == (SLOW_TEXT, "File")
    assert slow.error.startswith("The pattern 'slow' timed out")


def test_training_drops_and_counts_what_it_cannot_take(impatient, caplog):
    sources = [SLOW_TEXT, "gut", SEGMENTS[limits.DEEPEST_NESTING](201), SLOW_TEXT]
    dropped = Counter()
    options = EngineOptions("de", "en", patterns=SLOW_PATTERN)
    kept = clean(
        [(parse(source), parse("good")) for source in sources], options, STRATEGIES["strip"](Handling()), dropped
    )
    assert list(kept) == [("gut", "good")]
    assert dropped == {"a pattern that timed out": 2, "a side past the limits": 1}
    assert len(caplog.messages) == 2


def test_external_entities_and_dtds_are_not_read(tmp_path):
    secret, dtd = saved(tmp_path, "SECRET", "secret.txt"), saved(tmp_path, "not a DTD <", "broken.dtd")
    declarations = f'<!ENTITY file SYSTEM "{secret.as_uri()}"><!ENTITY % more SYSTEM "{dtd.as_uri()}">%more;'
    document = f'<!DOCTYPE xliff SYSTEM "{dtd.as_uri()}" [{declarations}]>{xliff1(unit1("Haus &file;"))}'
    assert targets(translated(tmp_path, document)) == ["house &file;"]


def test_an_entity_with_markup_is_not_expanded(tmp_path):
    document = f"<!DOCTYPE xliff [<!ENTITY unit '{unit1('Hund')}'>]>{xliff1('&unit;' + unit1('Haus'))}"
    assert targets(translated(tmp_path, document)) == ["house"]


@pytest.mark.parametrize("order", [list, reversed])
def test_entities_that_multiply_are_refused(tmp_path, order):
    entities = ['<!ENTITY e0 "ha">', *(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(9))]
    document = f"<!DOCTYPE tmx [{''.join(order(entities))}]>{tmx({'&e9;': '&e9;'})}"
    with pytest.raises(InputError, match=r"line 1: the entity 'e\d'"):
        open_corpus(saved(tmp_path, document), "de", "en")


def test_deep_xml_costs_one_unit(tmp_path):
    deep = '<g id="1">' * 20_000 + "Haus" + "</g>" * 20_000
    assert targets(translated(tmp_path, xliff1(unit1(deep) + unit1("Hund")))) == ["dog"]
