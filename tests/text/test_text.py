import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.segment import Segment
from mtrain_markup.text.casing import Casings
from mtrain_markup.text.detokenizing import _by_sacremoses, spaces_before
from mtrain_markup.text.tokenizing import _PLAIN_CHUNK, Tokenizer, _moses


def forms(text, language="de", vocabulary=()):
    return " ".join(token.form for token in Tokenizer(language, None, vocabulary).tokenize(parse(text)).tokens)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Die <b>PDF</b>-Datei, z. B. 3,5 MB.", "Die PDF @-@ Datei , z. B. 3,5 MB ."),
        ("Siehe Seite 5.", "Siehe Seite 5 ."),
        ("H<sub>2</sub>O und <u>D</u>atei", "H2O und Datei"),
        ("Haus<br/>und <key>Strg</key><key>C</key>", "Haus und Strg C"),
        ("A&amp;B &#228;h&nbsp;ja", "A & B äh ja"),
        ("Cafe\u0301 Bedienungs\u00adanleitung", "Café Bedienungsanleitung"),
        ("DOTMULTI a\x01b", "DOTMULTI a b"),
        ("gut👍🏽ja 👨‍👩‍👧", "gut 👍🏽 ja 👨‍👩‍👧"),
        ("%sx www.example.org.", "__placeholder__ x __url__ ."),
        ("%s-Datei, Unter-%s, %s -v", "__placeholder__ @-@ Datei , Unter @-@ __placeholder__ , __placeholder__ -v"),
        ("Don\\'t", "Don ' t"),
        ("ファイルを開く", "ファイル を 開 く"),
        ("नमस्ते दुनिया", "नमस्ते दुनिया"),
    ],
)
def test_forms(text, expected):
    assert forms(text) == expected


def test_the_vocabulary_tells_a_split_word_from_two_words():
    assert forms("Da<x/>tei") == "Da tei"
    assert forms("Da<x/>tei", vocabulary={"datei"}) == "Datei"


def test_offsets_count_entities_as_written():
    tokens = Tokenizer("en").tokenize(parse("<b>R&amp;D</b> isn't")).tokens
    assert tokens == (("R", 0, 1), ("&", 1, 6), ("D", 6, 7), ("isn", 8, 11), ("'t", 11, 13))


@settings(max_examples=400, derandomize=True, database=None, deadline=None)
@given(st.lists(st.text(max_size=4) | st.sampled_from(["<b>", "&amp;", "&#32;", "\u0301", ". ", "-", "\u00ad", "%s"])))
def test_tokens_are_ordered_words_that_leave_no_letter_out(pieces):
    segment = parse("".join(pieces))
    done, rest = 0, ""
    for form, start, end in Tokenizer("de").tokenize(segment).tokens:
        assert form.split() == [form]
        assert done <= start < end <= len(segment.text)
        rest, done = rest + segment.text[done:start], end
    assert not any(character.isalpha() for character in rest + segment.text[done:])


@pytest.mark.parametrize(
    ("language", "words", "expected"),
    [
        ("en", "It 's “ a @-@ b ” ( c ) , isn ’ t it ?", "It's “a@-@b” (c), isn’t it?"),
        ("de", "Er sagt „ ja “ .", "Er sagt „ja“."),
        ("fr-CA", "l' eau « ici » !", "l'eau « ici » !"),
        ("cs", "je - li", "je - li"),
        ("hi", "नमस \u094d ते दुनिया", "नमस्ते दुनिया"),
        ("ta", "அவன \u0bcd போனான \u0bcd", "அவன் போனான்"),
    ],
)
def test_spaces_follow_the_language(language, words, expected):
    words = words.split()
    assert "".join(map("".join, zip(spaces_before(words, language), words, strict=True))) == expected


def test_truecasing_lowers_a_first_word_only_if_it_is_usually_lower(tmp_path):
    sentences = ["Das Haus ist das Haus .", "Haus und Hof", "Sie sehen , was Sie und sie sehen"]
    Casings.learn(sentence.split() for sentence in sentences).save(tmp_path / "casings")
    casings = Casings.load(tmp_path / "casings")
    words = ["__xml__", "Das", "HAUS", ".", "Haus", "sie", "Sie", "Neu"]
    assert casings.truecase(words) == ["__xml__", "das", "Haus", ".", "Haus", "sie", "Sie", "Neu"]


@pytest.mark.parametrize("language", ["de", "en", "fr"])
@settings(max_examples=300, derandomize=True, deadline=None)
@given(chunk=st.from_regex(_PLAIN_CHUNK, fullmatch=True))
def test_the_shortcut_for_plain_words_agrees_with_sacremoses(language, chunk):
    expected = _moses(language).tokenize(f"{chunk} X", aggressive_dash_splits=True, escape=False)
    assert [token.form for token in Tokenizer(language).tokenize(Segment(f"{chunk} X")).tokens] == expected


@pytest.mark.parametrize("language", ["de", "en", "it", "cs"])
@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    words=st.lists(st.sampled_from(["is", "Öl", "3,5", "z.", "a-b", "__url__", "@-@", *"-.,:;?!()/→–'"]), max_size=8)
)
def test_the_shortcut_for_ordinary_spacing_agrees_with_sacremoses(language, words):
    assert spaces_before(words, language) == _by_sacremoses(words, language)
