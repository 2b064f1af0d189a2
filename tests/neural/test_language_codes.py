import pytest

from mtrain_markup.neural.language_codes import own_code

NLLB = ["eng_Latn", "kor_Hang", "por_Latn", "zho_Hans", "zho_Hant", "pbt_Arab"]
OPUS = ["por", "pob", "spa"]


@pytest.mark.parametrize(
    ("language", "codes", "expected"),
    [
        ("ko", NLLB, "kor_Hang"),
        ("ko-KR", NLLB, "kor_Hang"),
        ("zh-TW", NLLB, "zho_Hant"),
        ("pt-BR", NLLB, "por_Latn"),
        ("it", NLLB, None),
        ("pt-BR", OPUS, "pob"),
        ("pt_BR", OPUS, "pob"),
        ("pt-PT", OPUS, "por"),
        ("pt", OPUS, "por"),
    ],
)
def test_a_language_gets_the_models_own_code(language, codes, expected):
    assert own_code(language, codes) == expected
