"""A word or a title that a language model gives back unchanged is doubted, unless it may be a name."""

import pytest

from mtrain_markup.engines.outside.answer_checks import Vetted
from mtrain_markup.engines.outside.wrong_language import with_language_checked


@pytest.mark.parametrize("language", ["de", "fr-CA", "ja", "pt"])
@pytest.mark.parametrize("text", ["Cards", "Cards:", "X1 Cards", "Green House"])
def test_a_word_that_has_a_translation_is_doubted(text, language):
    assert with_language_checked(text, Vetted(text), ("en", language)).problems


@pytest.mark.parametrize("text", ["Firefox", "Status", "Linux Mint", "PDF", "Name", "Google Drive", "X1"])
def test_a_name_or_a_loanword_passes(text):
    assert not with_language_checked(text, Vetted(text), ("en", "de")).problems


@pytest.mark.parametrize("languages", [("en", "en-GB"), ("en", "eu")])
def test_without_a_lexicon_for_the_two_languages_it_passes(languages):
    assert not with_language_checked("Cards", Vetted("Cards"), languages).problems
