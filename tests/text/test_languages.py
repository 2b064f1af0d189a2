import json
import shutil

import pytest

import mtrain_markup
from mtrain_markup.engines.phrase_based.engine_folder import read_manifest
from mtrain_markup.engines.phrase_based.preparation import load_preparer, load_strategy
from mtrain_markup.markup.parsing import parse
from mtrain_markup.placement.finishing.finish import Handling
from mtrain_markup.text.languages import LANGUAGES, Language, base_language, closeness, rules_of

ODD = ["src", "trg", "x-foo", "x-bar", "german", "und", "", "-", "@", "l1", "日本語", "left_own_side"]


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("deu", "de", 3),
        ("ger", "de-DE", 2),
        ("iw", "he", 3),
        ("no", "nb", 2),
        ("nob", "no-NO", 2),
        ("nb", "nn", 0),
        ("zh-TW", "zh-Hant", 2),
        ("zho_TW", "zh-CN", 0),
        ("zh-Hans", "zh-Hant", 0),
        ("zh-CHS", "zh-CHT", 0),
        ("zh", "zh-TW", 0),
        ("zh", "zh-HK", 0),
        ("zh", "zh-CN", 2),
        ("zh", "zh-Hans", 2),
        ("zh-HK", "zh-TW", 1),
        ("sr", "sr-Latn", 0),
        ("sr-RS", "sr@latin", 0),
        ("sr", "sr-Cyrl-RS", 2),
        ("sr-ME", "sr-Latn", 2),
        ("uz", "uz@cyrillic", 0),
        ("pa", "pa-PK", 0),
        ("hi", "hi-Latn", 0),
        ("ko", "kor_Hang", 2),
        ("de", "de-Latn-CH", 2),
        ("qaa", "qaa-Cyrl", 2),
        ("en_US.UTF-8", "en-US", 3),
        ("de_DE@euro", "de-DE", 3),
        ("sr@latin", "sr-Latn", 3),
        ("sr@latin", "sr-Cyrl", 0),
        ("pt_BR_ourownvariant", "pt-PT", 1),
    ],
)
def test_codes_for_one_language_match(one, other, expected):
    assert closeness(one, other) == closeness(other, one) == expected


@pytest.mark.parametrize("code", ODD)
def test_an_odd_code_is_a_plain_name(code):
    assert [other for other in [*ODD, *LANGUAGES] if closeness(code, other.upper())] == [code]
    assert rules_of(code) == Language()


@pytest.mark.parametrize("key", LANGUAGES)
def test_each_row_of_the_table_is_reached(key):
    assert rules_of(f"{key}-x-ours") is LANGUAGES[key]
    assert base_language(key) == key.partition("-")[0]
    assert len(LANGUAGES[key].quotes) == len(LANGUAGES[key].inner_quotes) == 2


@pytest.mark.parametrize(
    ("code", "quotes"), [("deu", "„“"), ("nb-NO", "«»"), ("zh-CN", "“”"), ("zh_TW", "「」"), ("pt-PT", "«»")]
)
def test_quotation_marks_follow_script_and_region(code, quotes):
    assert rules_of(code).quotes == quotes


def test_an_engine_released_with_a_long_code_keeps_its_tokens(sample_engine, tmp_path):
    folder = shutil.copytree(sample_engine, tmp_path / "engine")
    manifest = json.loads((folder / "engine.json").read_bytes()) | {"source_language": "deu", "target_language": "eng"}

    def tokens():
        (folder / "engine.json").write_text(json.dumps(manifest))
        options = read_manifest(folder)
        preparer = load_preparer(folder, options, load_strategy(folder, options.strategy, Handling(), False))
        return [token.form for token in preparer.tokenizer.tokenize(parse("am 3. Mai")).tokens]

    assert tokens() == ["am", "3.", "Mai"]
    del manifest["options"]["standard_codes"]
    assert tokens() == ["am", "3", ".", "Mai"]
    with mtrain_markup.load(folder) as translator:
        assert translator.translate("Öffnen Sie die <b>Datei</b>.").text == "Open the <b>file</b>."


def test_a_code_that_cannot_name_its_script_fits_any():
    assert [closeness("zh", other, any_script=True) for other in ("zh-TW", "ja")] == [2, 0]
