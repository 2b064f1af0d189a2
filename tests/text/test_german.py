import pytest

from mtrain_markup.markup.parsing import parse
from mtrain_markup.text.german import Respeller
from mtrain_markup.text.tokenizing import Tokenizer

COMMON = "Arbeit Fläche Zeile Höhe Farbe Wert Datei Name Dateiname Donner Vogel arabische Größe Share"
RARE = "Donnervogel arabischer"


@pytest.fixture(scope="module")
def respeller(tmp_path_factory):
    seen, path = set(f"{COMMON} {RARE}".lower().split()), tmp_path_factory.mktemp("german") / "counts"
    Respeller.learn([COMMON.split()] * 5 + [RARE.split()], [["Donnervogel", "name"], ["share"] * 30]).save(path)
    return Respeller.load(path, seen)


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("Arbeitsfläche", "Arbeit Fläche"),
        ("Zeilenhöhe", "Zeile Höhe"),
        ("Farbwert", "Farbe Wert"),
        ("Zeilenhöhenwert", "Zeile Höhe Wert"),
        ("Arbeitsflächen", "Arbeit Fläche"),
        ("Arbeitsdateiname", "Arbeit Dateiname"),
        ("arabischen", "arabische"),
        ("Dateiname", "Dateiname"),  # common enough to have a translation of its own
        ("Donnervogel", "Donnervogel"),  # the translations have it too
        ("Sharewert", "Sharewert"),
        ("arabischer", "arabischer"),
        ("farbwert", "farbwert"),
        ("FarbWert", "FarbWert"),
        ("Zeilenumbruch", "Zeilenumbruch"),
    ],
)
def test_rare_words_are_spelled_as_common_ones(respeller, word, expected):
    assert " ".join(respeller.words([word])) == expected


@pytest.mark.parametrize("first", ["Größen", "Gro\u0308ßen", "Gr&#246;ßen"])
def test_parts_keep_their_places_and_copied_text_stays_whole(respeller, first):
    source = respeller.tokens(Tokenizer("de").tokenize(parse(f'{first}wert <i translate="no">Farbwert</i>')))
    assert [(token.form, source.written(index)) for index, token in enumerate(source.tokens)] == [
        ("Größe", first),
        ("Wert", "wert"),
        ("Farbwert", "Farbwert"),
    ]
    assert source.verbatim == ((2, 3),)
