import pytest

from tests.support import ScriptedDecoder, translator


@pytest.mark.parametrize("space", ["\u00a0", "\u202f", "&nbsp;", "&#160;"])
def test_a_no_break_space_stays_between_words_that_change_places(space):
    decoder = ScriptedDecoder("voir |0-0| maison |2-2| rouge |1-1| ||| 0-0 2-1 1-2")
    result = translator(decoder, source="en", target="fr").translate(f"see red{space}house")
    assert result.text == f"voir maison{space}rouge"


def test_an_escaped_apostrophe_is_read_as_one_and_new_ones_are_escaped_too():
    decoder = ScriptedDecoder("n' |0-1| ouvrez |2-2| ||| 0-0 1-0 2-1")
    result = translator(decoder, source="en", target="fr").translate("don\\'t open")
    assert decoder.requests[0].words == ("don", "'t", "open")
    assert result.text == "n\\'ouvrez"
