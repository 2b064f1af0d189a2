import random
import unicodedata

from mtrain_markup.text import characters
from mtrain_markup.text.characters import read_characters


def test_thousands_of_accents_are_normalized_once_and_in_order(monkeypatch):
    given, normalize = [], unicodedata.normalize

    def recording(form, text):
        given.append(text)
        return normalize(form, text)

    monkeypatch.setattr(characters.unicodedata, "normalize", recording)
    (letter,) = read_characters("a" + "\u0301\u0323" * 1000)
    assert letter == ("ạ" + "\u0323" * 999 + "\u0301" * 1000, 0, 2001)
    assert sum(map(len, given)) <= 3 * 2001
    assert unicodedata.is_normalized("NFD", max(given, key=len))


def test_a_long_character_is_composed_as_a_short_one_is():
    chance = random.Random(1)
    for _ in range(20):
        text = "ê" + "".join(chance.choices("\u0301\u0308\u0323\u0344\u0f73\u093e\u200d", k=150))
        assert read_characters(text) == [(unicodedata.normalize("NFC", text), 0, 151)]
