"""Exact output for a given answer of the decoder."""

import pytest

from mtrain_markup.engines.phrase_based.base import Forced
from mtrain_markup.engines.phrase_based.strategies import STRATEGIES
from mtrain_markup.markup.protection import Protection
from tests.support import ChaoticDecoder, ScriptedDecoder, translator


def output(source, script, strategy="hybrid-reinsertion", **options):
    return translator(ScriptedDecoder(script), strategy, **options).translate(source).text


@pytest.mark.parametrize(
    ("source", "script", "expected"),
    [
        ("<b>Datei</b>.", "file . |0-1| ||| 0-0 1-1", "<b>file</b>."),
        ("<b>Datei</b> öffnen", "open file |0-1| ||| 0-1 1-0", "open <b>file</b>"),
        ("<b>Datei </b>öffnen.", "open file . |0-2| ||| 0-1 1-0 2-2", "open <b>file</b>."),
        ("ist<b> sehr </b>gut", "is very good |0-2| ||| 0-0 1-1 2-2", "is<b> very </b>good"),
        ("Klicke auf <x/>.", "click |0-1| __placeholder__ |2-2| . |3-3| ||| 0-0 3-2", "click <x/>."),
        ("Klicke auf <x/> oben", "click |0-1| above |3-3| __placeholder__ |2-2| ||| 0-0 3-1", "click above <x/>"),
        ("Danke!<br>Danke!", "thanks ! |0-1| ||| 0-0 1-1", "thanks!<br>thanks!"),
        ("<x/><y/>Heute geht es", "it goes |1-2| today |0-0| ||| 2-0 1-1 0-2", "<x/><y/>it goes today"),
        ("er <b>las</b><x/> es", "it |2-2| he |0-0| read |1-1| ||| 2-0 0-1 1-2", "it he <b>read</b><x/>"),
        ("<a>das Buch</a> <b>lesen</b>", "read |2-2| the book |0-1| ||| 2-0 0-1 1-2", "<b>read</b> <a>the book</a>"),
        ("viel H<sub>2</sub>O", "H2O |1-1| galore |0-0| ||| 1-0 0-1", "H<sub>2</sub>O galore"),
        ("<u>D</u>atei öffnen", "open file |0-1| ||| 0-1 1-0", "open <u>f</u>ile"),
        ("Ende</i> und <b>Anfang", "start |2-2| and |1-1| end |0-0| ||| 2-0 1-1 0-2", "start and end</i><b>"),
        ("  Name:  <b>Wert</b> ", "name : value |0-2| ||| 0-0 1-1 2-2", "  name:  <b>value</b> "),
        ("ein und/oder", "one and / or |0-3| ||| 0-0 1-1 2-2 3-3", "one and/or"),
        ("F und E", "R & D < |0-2| ||| 0-0 1-1 2-2", "R &amp; D &lt;"),
        ("&quot;ja&quot;", '" yes " |0-2| ||| 0-0 1-1 2-2', "&quot;yes&quot;"),
    ],
)
def test_hybrid_placement_and_spacing(source, script, expected):
    assert output(source, script) == expected


@pytest.mark.parametrize(
    ("strategy", "expected"),
    [
        ("strip", "he read the book today"),
        ("segmentation-reinsertion", "he read <b>the book today</b>"),
        ("alignment-reinsertion", "he read the <b>book</b> today"),
        ("hybrid-reinsertion", "he read the <b>book</b> today"),
    ],
)
def test_each_strategy_uses_its_own_evidence(strategy, expected):
    script = "he read |0-1| the book today |2-4| ||| 0-0 1-1 2-4 3-2 4-3"
    assert output("er las heute das <b>Buch</b>", script, strategy) == expected


@pytest.mark.parametrize(("repair", "expected"), [(True, "/<b>file</b>/."), (False, "<b>/file/.</b>")])
def test_repair_keeps_a_phrases_punctuation_outside(repair, expected):
    script = "/ file / . |0-3| ||| 0-0 1-1 2-2 3-3"
    assert output("/<b>Datei</b>/.", script, "segmentation-reinsertion", repair=repair) == expected


def test_without_repair_alignment_reinsertion_can_close_before_it_opens():
    source, script = "er <b>Buch las</b>", "he |0-0| read |2-2| book |1-1| ||| 0-0 2-1 1-2"
    assert output(source, script, "alignment-reinsertion", repair=False) == "he read <b></b>book"
    assert output(source, script, "alignment-reinsertion") == "he <b>read book</b>"


def test_identity_masks_are_found_by_number_and_alignment_masks_by_link():
    source = "<x/>vor<y/>"
    assert output(source, "__xml_1__ after __xml_0__ |0-2| |||", "identity-masking") == "<y/>after<x/>"
    assert output(source, "__xml__ after __xml__ |0-2| ||| 0-2 2-0", "alignment-masking") == "<y/>after<x/>"


def test_a_lost_mask_is_guessed_left_at_the_end_or_dropped():
    source, script = "ein <b>Haus</b> hier", "a __xml_0__ house here |0-4| ||| 0-0 1-1 2-2 4-3"
    result = translator(ScriptedDecoder(script), "identity-masking").translate(source)
    assert result.text == "a <b>house</b> here"
    assert [(tag.offset, tag.status) for tag in result.tags] == [(2, "guessed"), (7, "guessed")]
    assert output(source, script, "identity-masking", repair=False) == "a <b>house here</b>"
    assert output(source, script, "identity-masking", uncertain="conservative") == "a house here"


def test_masks_are_forced_on_request():
    engine = ScriptedDecoder()
    translator(engine, "identity-masking", force_masks=True).translate("ein <b>Haus</b>")
    assert engine.requests[0].forced == (Forced(1, 2, ("__xml_0__",)), Forced(3, 4, ("__xml_1__",)))


def test_pass_through_gives_whatever_the_engine_made_of_the_tags():
    assert output('<a n="1">Haus</a> hier', '<a␣n="1"> house here |0-3| |||', "pass-through") == '<a n="1">house here'


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("seed", range(5))
def test_protected_text_arrives_under_every_strategy(strategy, seed):
    pieces = ["%2$.1f", "{{name}}", "https://example.org/Haus?a=1&amp;b", "AB-12", "Das  Haus, e\u0301", "ls -l | wc"]
    source = 'Für {} und {} ist {} in {} <b translate="no">{}</b> oder <code>{}</code>.'.format(*pieces)
    protection = Protection({"ticket": r"[A-Z]+-\d+"}, ["code"])
    text = translator(ChaoticDecoder(seed), strategy, protection).translate(source).text
    assert [text.count(piece) for piece in pieces] == [1] * len(pieces)
    assert "__" not in text


def test_a_long_paragraph_is_translated_by_sentence():
    engine, source = ScriptedDecoder(), " ".join(["Das ist <b>ein Haus</b> in %s."] * 60)
    assert translator(engine).translate(source).text == source
    assert all(len(request.words) <= 100 and request.words[-1] == "." for request in engine.requests)
