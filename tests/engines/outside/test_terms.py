"""Terms and near matches: stand-ins for most engines, and hints for a chat engine."""

import pytest

import mtrain_markup
from tests.engines.outside.test_adapter import Engine, kinds, translated
from tests.engines.outside.test_any_engine import GUARANTEEING, careless
from tests.engines.outside.test_services import address, chat, server  # noqa: F401


@pytest.fixture
def terms(tmp_path):
    rows = ["en;de", "file manager;Dateimanager", "folder;Verzeichnis", "sales;F&E", "quick;flink", "iCal;DNT"]
    (tmp_path / "terms.csv").write_text("\n".join(rows), encoding="utf-8")
    return tmp_path / "terms.csv"


@pytest.mark.parametrize(
    ("source", "shown", "answer", "expected"),
    [
        ("Open <b>folders</b> in %s", "Open X1 in X2", "In X2 X1 öffnen", "In %s <b>Verzeichnisse</b> öffnen"),
        ("Ask sales", "Ask X1", "X1 fragen", "F&amp;E fragen"),
        ("Be quick", "Be X1", "X1 sein", "Flink sein"),
        ("Start iCal", "Start X1", "X1 starten", "iCal starten"),
    ],
)
def test_a_term_travels_as_a_stand_in(terms, source, shown, answer, expected):
    engine = Engine(answer)
    result = translated(source, engine, terms=terms)
    assert (engine.seen, result.text, result.problems) == ([shown], expected, ())


@pytest.mark.parametrize("strategy", [*GUARANTEEING, "pass-through"])
def test_a_label_that_is_a_term_costs_no_call(terms, strategy):
    engine = Engine()
    assert (translated("<b>Sales</b>:", engine, terms=terms, strategy=strategy).text, engine.seen) == (
        "<b>F&amp;E</b>:",
        [],
    )


def test_a_lost_term_is_put_back_and_flagged(terms):
    result = translated("Open the folder", Engine("Öffnen"), terms=terms)
    assert "Verzeichnis" in result.text and kinds(result) == ["lost-value"]


@pytest.mark.parametrize("strategy", GUARANTEEING)
def test_terms_and_the_tags_inside_them_survive_a_careless_engine(terms, strategy):
    source = "Open the <b>file</b> <i>manager or</i> a <a>folder</a> of <u>%s</u>"
    for seed in range(5):
        result = translated(source, careless(seed), terms=terms, strategy=strategy)
        assert not result.error and not [each for each in result.problems if each.severity == "error"]
        assert "<a>Verzeichnis</a>" in result.text and "term" not in kinds(result)


def test_a_chat_engine_is_told_the_terms_and_gets_stand_ins_if_it_ignores_them(server, terms):  # noqa: F811
    server.script = [chat("Des Verzeichnisses Name"), chat("Den Ordner öffnen"), chat("Das X1 öffnen")]
    with mtrain_markup.load(address(server, "openai"), languages=("en", "de"), terms=terms) as translator:
        assert translator.translate("Name of the folder").text == "Des Verzeichnisses Name"
        assert translator.translate("Open the folder").text == "Das Verzeichnis öffnen"
    first, _, last = (call.body["messages"] for call in server.calls)
    assert '{"folder": "Verzeichnis"}' in first[0]["content"] and "Dateimanager" not in first[0]["content"]
    assert last[1]["content"] == "Open the X1"


def test_a_chat_engine_sees_near_matches_as_it_sees_the_text(server, tmp_path):  # noqa: F811
    (tmp_path / "old.en").write_text("Open the <b>old</b> file of %s &amp; save it now\n", encoding="utf-8")
    (tmp_path / "old.de").write_text("Die <b>alte</b> Datei von %s öffnen &amp; sichern\n", encoding="utf-8")
    with mtrain_markup.load(address(server, "openai"), languages=("en", "de"), memories=tmp_path / "old") as translator:
        translator.translate("Open the new file of %s &amp; save it now")
    assert [message["content"] for message in server.calls[0].body["messages"][1:]] == [
        "Open the old file of X1 & save it now",
        "Die alte Datei von X1 öffnen & sichern",
        "Open the new file of X1 & save it now",
    ]
