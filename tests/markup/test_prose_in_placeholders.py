import pytest

import mtrain_markup
from tests.support import ScriptedDecoder, translator

WITH_PROSE = [
    '{{name|default:"friend"}}',
    "${n > 1 ? 'files' : 'file'}",
]
WITHOUT_PROSE = ["{{name}}", "{{GENDER:$1|$2}}", "{{GRAMMAR:genitive|{{SITENAME}}}}", '{{n|default:"0"}}', "%s"]


@pytest.mark.parametrize("placeholder", WITH_PROSE + WITHOUT_PROSE)
def test_words_that_an_engine_never_saw_are_reported(placeholder):
    source = f"Open {placeholder} now"
    with mtrain_markup.load(lambda texts: [text.upper() for text in texts], languages=("en", "de")) as outside:
        results = [outside.translate(source), translator(ScriptedDecoder()).translate(source)]
    for result in results:
        assert placeholder in result.text
        assert [problem.kind for problem in result.problems] == ["untranslated"] * (placeholder in WITH_PROSE)


def test_a_translation_that_is_not_the_engines_gets_no_such_warning():
    assert not mtrain_markup.check(f"Open {WITH_PROSE[0]}", f"Öffne {WITH_PROSE[0]}")
