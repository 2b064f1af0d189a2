"""The phrase-based engine uses a client's terms, and the tags follow them."""

import pytest

import mtrain_markup
from mtrain_markup.text.terms import Term, Termbase
from tests.formats.documents import saved, targets, translated, unit1, xliff1
from tests.memory.support import corpus
from tests.support import GUARANTEEING, ChaoticDecoder, is_well_formed, tag_bag, translator, with_options

PAIRS = {
    "Ordner": "binder",
    "Datei": "R&D record",
    "neue Bild": "fresh iPic",
    "Fenster": "Fenster",
    "Projekt": ".NET job",
}
TERMS = Termbase([Term(*pair) for pair in PAIRS.items()], ("de", "en"))


@pytest.fixture(scope="module")
def engine(sample_engine):
    with mtrain_markup.load(sample_engine, terms=TERMS) as loaded:
        yield loaded


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("Öffnen Sie den <b>Ordner</b>.", "Open the <b>binder</b>."),
        ("Ordner", "Binder"),
        ("Öffnen Sie die <i>Dateien</i>.", "Open the <i>R&amp;D records</i>."),
        ("Öffnen Sie <b>das neue Bild</b>.", "Open <b>the fresh iPic</b>."),
        ("Öffnen Sie das <b>neue</b> Bild.", "Open the <b>fresh</b> iPic."),
        ("Öffnen Sie das Fenster.", "Open the Fenster."),
        ("Öffnen Sie das Projekt.", "Open the .NET job."),
    ],
)
def test_a_term_is_written_as_given_inside_its_tags(engine, source, target):
    result = engine.translate(source)
    assert (result.text, result.problems) == (target, ())


def test_terms_reach_worker_processes_and_documents(tmp_path, sample_engine):
    with mtrain_markup.load(sample_engine, terms=saved(tmp_path, "Ordner;binder", "terms.csv"), threads=2) as loaded:
        document = translated(tmp_path, xliff1(unit1('Öffnen Sie den <g id="1">Ordner</g>.')), loaded)
    assert targets(document) == ['Open the <g id="1">binder</g>.']


def test_an_approved_translation_wins_over_a_term_with_a_warning(tmp_path, sample_engine):
    memory = corpus(tmp_path, ("Ein Ordner", "A folder"), languages=("de", "en"))
    with mtrain_markup.load(sample_engine, terms=TERMS, memories=memory) as loaded:
        result = loaded.translate("Ein Ordner")
    assert (result.text, [each.kind for each in result.problems]) == ("A folder", ["term"])


@pytest.mark.parametrize("strategy", [name for name in GUARANTEEING if name != "learned-reinsertion"])
def test_no_decoder_and_no_strategy_loses_a_term(strategy):
    source = 'Der <a href="x">Ordner</a> hat das <b>neue <br/></b><i>neue</i> Bild, "Fenster" und %s.'
    for seed in range(20):
        chaotic = translator(ChaoticDecoder(seed), strategy)
        chaotic = with_options(chaotic, terms=TERMS)
        result = chaotic.translate(source)
        assert '<a href="x">binder</a>' in result.text
        assert "term" not in [each.kind for each in result.problems]
        assert tag_bag(result.text) == tag_bag(source) and is_well_formed(result.text)
