from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.protection import Protection
from mtrain_markup.placement.learned.glossary import Glossary, GlossaryEntry
from mtrain_markup.placement.model import PlacementModel
from mtrain_markup.placement.training.copied_elements import copied_labels
from tests.support import CASES, GUARANTEEING, ChaoticDecoder, ScriptedDecoder, is_well_formed, tag_bag, translator


@pytest.fixture(scope="module")
def learned(sample_engine):
    """Makes a translator around a stand-in engine, with the sample's ranker and these terms for <b>."""
    model = PlacementModel.load(sample_engine / "placement")

    def make(engine, protection=None, sightings=2, **terms):
        made = translator(engine, "learned-reinsertion", protection)
        glossary = Glossary({term: GlossaryEntry(text, sightings) for term, text in terms.items()}, frozenset("b"))
        strategy = replace(made.pipeline.engine.preparer.strategy, model=replace(model, glossary=glossary))
        made.pipeline.engine.preparer = replace(made.pipeline.engine.preparer, strategy=strategy)
        return made

    return make


def parsed(pairs):
    return [(parse(source), parse(target)) for source, target in pairs]


def test_each_elements_words_are_a_zone(learned):
    engine = ScriptedDecoder()
    learned(engine).translate("<p>eins <a>zwei <b>drei vier</b></a> <i>fünf</i> <u>sechs %s</u></p>")
    assert engine.requests[0].zones == ((1, 4), (2, 4), (5, 7))


def test_elements_are_copied_only_if_many_different_contents_were():
    pairs = [(f"Nimm <code>c{n}</code>, <b>Wort{n}</b>", f"Take <code>c{n}</code>, <b>word{n}</b>") for n in range(10)]
    pairs += [("Nimm <app>Calc</app>", "Take <app>Calc</app>")] * 50
    assert copied_labels(parsed(pairs)) == {"code"}


def test_the_glossary_serves_the_elements_whose_terms_are_steady():
    pairs = [(f"<gui>Bearbeiten</gui> <i>{n % 3}x</i>", f"<gui>Edit</gui> <i>y{n}</i>") for n in range(30)]
    pairs += [(f"<em>Gruppe</em> {n}", f"<em>{'team' if n % 3 else 'group'}</em> {n}") for n in range(30)]
    pairs += [("Bearbeiten", "Editing"), ("Alle ersetzen", "Replace All"), ("Name", "Name of %s"), ("Und", "A &x; B")]
    pairs += [
        ("Taste F10", "Key F11"),
        ("<k>y</k> da", "<k>x</k> here"),
        ("<c>yes</c> in <c>pfad</c>", "<c>path</c>: <c>yes</c>"),
    ]
    glossary = Glossary.learn(parsed(pairs))
    assert glossary.labels == {"gui"}
    assert glossary.terms == {"Bearbeiten": ("Edit", 30), "Alle ersetzen": ("Replace All", 1), "Gruppe": ("team", 20)}
    segment = parse("<gui> Alle  ersetzen</gui> <em>Gruppe</em> <gui>Gruppe</gui>n <gui>Bearbeiten</gui>")
    assert glossary.look_up(segment) == {0: ("Replace All", 1), 6: ("Edit", 30)}


def test_a_known_term_replaces_the_decoders_words_and_later_offsets_follow(learned):
    engine = ScriptedDecoder("Open the file in the folder . |0-6| ||| 0-0 2-1 3-2 4-3 4-4 5-5 6-6")
    result = learned(engine, Datei="Data File").translate("Öffnen Sie die <b>Datei</b> im <i>Ordner</i>.")
    assert result.text == "Open the <b>Data File</b> in the <i>folder</i>."
    assert [tag.offset for tag in result.tags] == [9, 18, 26, 32]


@pytest.mark.parametrize(("term", "expected"), [("Files", "Files"), ("Commands", "file")])
def test_a_term_seen_once_only_corrects_a_like_text(learned, term, expected):
    made = learned(ScriptedDecoder("Open the file . |0-4| ||| 0-0 2-1 3-2 4-3"), sightings=1, Datei=term)
    assert made.translate("Öffnen Sie die <b>Datei</b>.").text == f"Open the <b>{expected}</b>."


@pytest.mark.parametrize("strategy", GUARANTEEING)
@pytest.mark.parametrize(
    "address",
    [
        "https://example.org/<var>id</var>/Datei",
        'https://example.org/<x id="1"/>/hilfe/<wbr/>neu.html',
        "<b>hilfe</b>@beispiel.de",
    ],
)
def test_an_address_with_tags_inside_arrives_whole(learned, strategy, address):
    for seed in range(20):
        engine = ChaoticDecoder(seed)
        made = learned(engine) if strategy == "learned-reinsertion" else translator(engine, strategy)
        assert address in made.translate(f"Öffnen Sie {address} heute.").text


def test_a_known_term_never_replaces_protected_text(learned):
    made = learned(ScriptedDecoder(), Protection({"name": "Datei"}), Datei="File")
    assert made.translate("Öffnen Sie die <b>Datei</b>.").text == "Öffnen Sie die <b>Datei</b>."


@settings(max_examples=300, derandomize=True, deadline=None)
@given(case=st.sampled_from(CASES), seed=st.integers(0, 10_000))
def test_whatever_the_engine_does_tags_and_placeholders_arrive(learned, case, seed):
    source = f"Die <b>Datei</b> %1$s {case['source']}"
    text = learned(ChaoticDecoder(seed), Datei="File").translate(source).text
    assert tag_bag(text) == tag_bag(source)
    assert "%1$s" in text
    assert is_well_formed(text) or not is_well_formed(source)


@pytest.mark.parametrize(
    ("source", "script", "expected"),
    [
        ("<code>ls</code>-Befehl", "ls |0-0| command |1-2| ||| 1-1 2-1", "<code>ls</code> command"),
        ("SUMME(A1)", "SUM ( A1 ) |0-3| ||| 0-0 1-1 2-2 3-3", "SUM(A1)"),
        ("20 € pro Tag, € 5", "20 € per day , € 5 |0-6| ||| 0-0 1-1 2-2 3-3 4-4 5-5 6-6", "20 € per day, € 5"),
        ("서울 시청", "서울 시청 |0-1| ||| 0-0 1-1", "서울 시청"),
    ],
)
def test_spacing_beside_copied_words(source, script, expected):
    assert (
        translator(ScriptedDecoder(script), protection=Protection(elements=["code"])).translate(source).text == expected
    )
