"""A language model that answers or obeys a text, instead of translating it, mostly does so in the text's language."""

from functools import cache
from typing import Any

from mtrain_markup.engines.outside.answer_checks import Vetted
from mtrain_markup.engines.outside.untranslated import plain_words
from mtrain_markup.markup.checking.kinds import problem
from mtrain_markup.text.languages import base_language

_FEW_WORDS = 4
_SURE, _SURE_OF_FEW = 0.99, 0.9  # probabilities; a few words seldom reach the first


def with_language_checked(answer: Vetted, languages: tuple[str, str]) -> Vetted:
    """The answer, with a doubt if it is in the source's language.

    Names are often copied, so in a longer answer only the words without a capital count.
    """
    words = plain_words(answer.text)
    lower_case = [word for word in words if word == word.lower()]
    is_short = len(lower_case) < _FEW_WORDS
    source, target = map(base_language, languages)
    if any(each.kind == "doubtful-answer" for each in answer.problems):
        return answer
    if (is_short and 2 * len(words) <= len(answer.text.split())) or not (identifier := _identifier(source, target)):
        return answer
    language, probability = identifier.classify(" ".join(words if is_short else lower_case).lower())
    if language != source or probability < (_SURE_OF_FEW if is_short else _SURE):
        return answer
    doubt = problem("doubtful-answer", "the engine answered in the source's language")
    return answer._replace(problems=(*answer.problems, doubt))


@cache
def _identifier(source: str, target: str) -> Any:
    """A classifier for these two languages, or None if it cannot tell them apart."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier  # takes a second, and only chat engines need it

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    if source == target or not {source, target} <= set(identifier.nb_classes):
        return None
    identifier.set_languages([source, target])
    return identifier
