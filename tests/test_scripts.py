"""Which scripts put spaces between words."""

import pytest

from mtrain_markup.markup.spacing.neighbours import would_join
from mtrain_markup.scripts import has_unspaced, is_spaced_letter, is_unspaced, may_cling

SPACED = ["open", "ứng", "ở", "ფაილი", "ፋይል", "ᏣᎳᎩ", "ἀρχή", "ᱥᱟᱱ", "파일", "файл", "फ़ाइल"]
UNSPACED = ["文件", "ひらがな", "カタカナ", "ー", "ｶﾀｶﾅ", "ไฟล์", "ໄຟລ໌", "ឯកសារ", "ဖိုင်", "ཡིག་ཆ", "𠮷"]


@pytest.mark.parametrize("word", SPACED)
def test_a_script_with_spaces_is_one_wherever_unicode_has_put_it(word):
    assert not is_unspaced(word) and not has_unspaced(word) and is_spaced_letter(word[0])
    assert would_join(word[0], word[0])
    assert may_cling(word[0]) == (word == "파일")


@pytest.mark.parametrize("word", UNSPACED)
def test_a_script_without_spaces(word):
    assert is_unspaced(word) and has_unspaced(f"a {word}") and may_cling(word[0])
    assert not would_join(word[-1], word[0])


def test_nothing_is_no_script():
    assert not is_unspaced("") and not may_cling("") and not is_spaced_letter("")
