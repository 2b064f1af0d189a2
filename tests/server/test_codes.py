"""Weblate's codes, through an engine that reorders at random."""

import re
from types import SimpleNamespace

import pytest

from mtrain_markup.server.codes import CodedText
from mtrain_markup.server.jobs import translate_for_tool
from tests.support import ChaoticDecoder, is_well_formed, translator

PLACEABLE = re.compile(r"<[^>]*>|%[sd]|&\w+;|\{\w+\}")


def disguised(text, form="[X{}X]"):
    hidden = {form.format(match.start()): match.group() for match in PLACEABLE.finditer(text)}
    return PLACEABLE.sub(lambda match: form.format(match.start()), text), hidden


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Open <b>the file</b> now", "Open <w0>the file</w0> now"),
        ("<b><i>Open</i> it</b>, {name}.", "<w0><w1>Open</w1> it</w0>, %s."),
        ("Delete <b>%d</b> files", "Delete %s files"),
        ("Open <b> the file </b> now", "Open %s the file %s now"),
        ("In <b>Edit </b>mode, <b>Save </b>it", "In <w0>Edit </w0>mode, <w2>Save </w2>it"),
        ("Delete <b>%d files</b>", "Delete <w0>%s files</w0>"),
        ("<li>Page</li><li>Number</li>", '<w0>Page</w0><hr id="w"/><w2>Number</w2>'),
        ('<a href="x">The <span class="emph">bar </span>is here</a>', "<w0>The <w1>bar </w1>is here</w0>"),
        ("<p>It ends. </p>", "<w0>It ends. </w0>"),
        ('Open <a href="help.html"> the help</a> now', "Open <w0> the help</w0> now"),
        ("Open it<img/> now", "Open it<w0/> now"),
    ],
)
def test_spacing_tells_pairs_from_values(text, shown):
    sent, _ = disguised(text)
    assert CodedText(sent).shown() == shown
    assert CodedText(sent).restore(shown) == sent


@pytest.mark.parametrize("form", ["[X{}X]", '<x id="{}"></x>'])
@pytest.mark.parametrize(
    "text",
    [
        "Das <b>rote Haus</b> und der <i>alte Baum</i> stehen hier.",
        "Das <b> rote Haus </b> hat %d Fenster und %s Türen.",
        '<a href="x">Das <b>%s</b> Haus</a> ist<br/>rot &amp; <i>sehr</i> alt',
        "<p>Ein<b>mal</b>ig ist <i>das Haus, </i>das <u>{name}</u> hat.</p><p>Wirklich <b>so</b>?</p>",
        "<b>Das ist&apos;s</b> und %sEuro <i>oder %d</i> mehr, mit 100%s Wörtern",
        '<a href="x">Das Haus<br/> und <img src="a"/>der Baum</a> dort',
    ],
)
def test_whatever_the_engine_does_the_markup_behind_the_codes_stays_sound(text, form):
    sent, hidden = disguised(text, form)
    for seed in range(15):
        engines = SimpleNamespace(translators={"pair": translator(ChaoticDecoder(seed))})
        (result,) = translate_for_tool("pair", [sent], True, (), engines)
        restored = result.text
        assert not result.error
        for code, markup in hidden.items():
            assert restored.count(code) == 1
            restored = restored.replace(code, markup)
        assert is_well_formed(restored), restored
        assert re.findall("%[sd]", restored) == re.findall("%[sd]", text)


@pytest.mark.parametrize("form", ["[X{}X]", '<x id="{}"></x>'])
@pytest.mark.parametrize(
    ("text", "may_move"),
    [
        ("das <b>Haus</b> des <i>Vaters</i>", True),
        ('das <a href="x">Haus</a> des <span class="y">Vaters</span>', True),
        ('das <a href="x">Haus<br/> des <img/>Vaters</a>', False),
        ("das <b>Haus%s des %dVaters</b>", False),
    ],
)
def test_pairs_change_places_only_if_their_numbers_confirm_them(text, may_move, form):
    sent, hidden = disguised(text, form)
    first, second, third, fourth = hidden
    restored = CodedText(sent).restore("the <w2>father's</w2> <w0>house</w0>")
    assert restored == (f"the {third}father's{fourth} {first}house{second}" if may_move else None)


def test_no_pair_passes_a_code_that_may_be_half_of_another():
    sent, _ = disguised('Tippe <span class="x">cot(&lt;?&gt;)</span> ein')
    assert CodedText(sent).shown() == "Tippe <w0>cot(</w0>?%s)%s ein"
    assert CodedText(sent).restore("Type ?%s)%s <w0>cot(</w0>") is None


def test_other_codes_that_change_places_get_a_break_between_them():
    coded = CodedText("das [X1X]Haus[X2X] des [X3X]Vaters[X4X]")
    assert coded.restore("the <w2>father's</w2> <w0>house</w0>") is None
    assert coded.shown() == 'das <w0>Haus</w0><hr id="w"/> des <w2>Vaters</w2>'
    translation = coded.restore('the <w0>house</w0><hr id="w"/> of the <w2>father</w2>')
    assert translation == "the [X1X]house[X2X] of the [X3X]father[X4X]"


@pytest.mark.parametrize(
    ("sent", "is_escaped", "expected"),
    [
        ("Plain text", False, "< &"),
        ("OmegaT's <g0>text</g0><x1/>", False, "< &"),
        ("A value [X8X] alone", False, "< &"),
        ("A <b>tag</b>", False, "&lt; &amp;"),
        ("A [X2X]tag[X8X]", False, "&lt; &amp;"),
        ("Plain text", True, "&lt; &amp;"),
        ('A <x id="2"></x>tag<x id="8"></x>', True, "&amp;lt; &amp;amp;"),
    ],
)
def test_a_sign_that_the_source_lacks_is_escaped_as_its_text_needs(sent, is_escaped, expected):
    assert CodedText(sent).with_own_escapes("&lt; &amp;", is_escaped) == expected
