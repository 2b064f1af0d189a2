"""The cases are model-written. With MOSES_HOME set, tokenizer.perl confirms them."""

import os
import random
import subprocess
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mtrain_markup.compat.bare_system import Conventions
from mtrain_markup.engines.phrase_based.engine_folder import EngineOptions
from mtrain_markup.engines.phrase_based.preparation import load_strategy
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.segment import Segment
from mtrain_markup.placement.finishing.finish import Handling
from mtrain_markup.text.detokenizing import spaces_before
from mtrain_markup.text.moses_tokenizing import MosesTokenizer

SCRIPT = Path(os.environ.get("MOSES_HOME", ""), "scripts", "tokenizer", "tokenizer.perl")
CASES = [
    ("de", "Es sind max. zehn, z. B. am 3. Mai.", "Es sind max. zehn , z. B. am 3. Mai ."),
    ("de", "Die PDF-Datei hat 3,5 MB... Gut!", "Die PDF-Datei hat 3,5 MB ... Gut !"),
    ("en", "No. 5 isn't the 1990's. No. It is Mr. Li's.", "No. 5 isn 't the 1990 's . No . It is Mr. Li 's ."),
    ("fr", "Voici l'eau d'ici.", "Voici l' eau d' ici ."),
    ("it", "Ecco l'acqua dell'anno.", "Ecco l' acqua dell' anno ."),
    ("ca", "La col·lecció d'art.", "La col·lecció d' art ."),
    ("fi", "Huom: EU:n rajat.", "Huom : EU:n rajat ."),
    ("sv", "Se USA:s karta: den är ny.", "Se USA:s karta : den är ny ."),
    ("zh", "打开 这个 文件。", "打开 这个 文件 。"),
    ("ja", "ファイル を 開く。", "ファイル を 開く 。"),
    ("hi", "नमस्ते दुनिया", "नमस ् ते दुनिया"),
]


def forms(text, language="de", split_hyphens=False):
    tokens = MosesTokenizer(language, split_hyphens=split_hyphens).tokenize(parse(text)).tokens
    return " ".join(token.form for token in tokens)


@pytest.mark.parametrize(("language", "text", "expected"), CASES)
def test_a_bare_system_gets_moses_s_tokens(language, text, expected):
    strategy = load_strategy(None, "hybrid-reinsertion", Handling(), False)
    preparer = Conventions().preparer(EngineOptions(language, "trg"), strategy, None)
    assert " ".join(preparer.prepare(parse(text))[1].request.words) == expected


@pytest.mark.parametrize(("language", "text", "tokens"), [case for case in CASES if case[0] not in ("zh", "ja", "hi")])
def test_its_tokens_become_text_again(language, text, tokens):
    words = tokens.split()
    assert "".join(map("".join, zip(spaces_before(words, language), words, strict=True))) == text


def test_a_finnish_ending_stays_on_a_placeholder():
    assert spaces_before(forms("Avaa %s:n tiedot", "fi").split(), "fi") == ["", " ", "", " "]


@pytest.mark.skipif(not SCRIPT.is_file(), reason="needs tokenizer.perl; set MOSES_HOME")
@pytest.mark.parametrize("language", ["de", "en", "fr", "it", "ca", "fi", "sv", "so", "zh", "ja", "hi"])
@pytest.mark.parametrize("flags", [(), ("-a",)])
def test_the_script_agrees(language, flags):
    chance, pieces = random.Random(1), [*"aAs1²é字.,'`-:·() ", " ", ". ", "..", "Nr", "No"]
    lines = [text for _, text, _ in CASES] + ["".join(chance.choices(pieces, k=8)) for _ in range(300)]
    command = ["perl", SCRIPT, "-q", "-no-escape", "-l", language, *flags]
    output = subprocess.run(command, input="\n".join(lines), capture_output=True, encoding="utf-8", check=True).stdout
    # The lines are not parsed, since `a` and :name are markup, which the script does not know.
    tokenized = (MosesTokenizer(language, split_hyphens=bool(flags)).tokenize(Segment(line)) for line in lines)
    assert [[token.form for token in each.tokens] for each in tokenized] == list(map(str.split, output.splitlines()))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("max. <b>zehn</b> H<sub>2</sub>O<br/>Eis", "max. zehn H2O Eis"),
        (
            "<b>PDF</b>-Datei, %s-Datei, Unter-%s",
            "PDF @-@ Datei , __placeholder__ @-@ Datei , Unter @-@ __placeholder__",
        ),
        ("A&amp;B &#228;h&nbsp;ja www.example.org.", "A & B äh ja __url__ ."),
        ("Cafe\u0301 Bedienungs\u00adanleitung 👨‍👩‍👧 a\u200bb", "Café Bedienungsanleitung 👨‍👩‍👧 a b"),
    ],
)
def test_tags_protected_text_and_entities_are_read_as_for_any_engine(text, expected):
    assert forms(text, split_hyphens=True) == expected


def test_offsets_count_entities_as_written():
    tokens = MosesTokenizer("en").tokenize(parse("<b>R&amp;D</b>  isn&apos;t")).tokens
    assert tokens == (("R", 0, 1), ("&", 1, 6), ("D", 6, 7), ("isn", 9, 12), ("'t", 12, 19))


@settings(max_examples=300, derandomize=True, database=None, deadline=None)
@given(
    st.lists(st.text(max_size=4) | st.sampled_from(["<b>", "&#32;", "&#9;", "\u0301", "..", "-", "\u00ad", "%s", "'"])),
    st.booleans(),
)
def test_tokens_are_ordered_words_that_leave_no_letter_out(pieces, split_hyphens):
    segment = parse("".join(pieces))
    done, rest = 0, ""
    for form, start, end in MosesTokenizer("fr", split_hyphens=split_hyphens).tokenize(segment).tokens:
        assert form.split() == [form]
        assert done <= start < end <= len(segment.text)
        rest, done = rest + segment.text[done:start], end
    assert not any(character.isalpha() for character in rest + segment.text[done:])
