"""What holds for every engine."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from mtrain_markup.alignment.links import Phrase
from mtrain_markup.engines.phrase_based.base import DecoderOutput, Forced, Request
from mtrain_markup.engines.phrase_based.moses_formats.output import parse_translation, unescaped
from mtrain_markup.errors import EngineError


def request(text, **options):
    return Request(tuple(text.split()), **options)


def test_gives_the_recorded_translations(engine, recorded):
    for source, output in zip(recorded("input.de"), recorded("output.en"), strict=True):
        assert engine.translate(request(source)) == unescaped(parse_translation(output))


def test_nothing_becomes_nothing(engine):
    assert engine.translate(Request(())) == DecoderOutput((), (), ())


@pytest.mark.parametrize("word", ["zebra", "a|b", "|||", "[x]", "<dlt", "<s>", "&amp;", '"', "|0-0|", "家"])
def test_unknown_words_are_copied_and_linked(engine, word):
    translation = engine.translate(Request(("das", word, "ist", "klein", ".")))
    assert translation.words == ("the", word, "is", "small", ".")
    assert (1, 1) in translation.alignment


def test_forced_words_are_one_phrase_without_links(engine):
    forced = (Forced(2, 4, ("<the>", '"user"', "guide")),)
    translation = engine.translate(request("ich habe das buch gelesen .", forced=forced))
    assert translation.words == ("i", "have", "<the>", '"user"', "guide", "gelesen", ".")
    assert Phrase(2, 4, 2, 5) in translation.phrases
    assert translation.alignment == ((0, 0), (1, 1), (4, 5), (5, 6))


def test_a_zone_is_finished_before_it_is_left(engine):
    source = "ich habe das fenster gesehen ."
    assert " ".join(engine.translate(request(source)).words) == "i have seen the window ."
    phrases = engine.translate(request(source, zones=((0, 4),))).phrases
    order = [word for phrase in phrases for word in range(phrase.source_start, phrase.source_end)]
    assert sorted(order[:4]) == [0, 1, 2, 3]


def test_threads_get_their_own_answers(engine, recorded):
    requests = [request(line) for line in recorded("input.de")] * 5
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(engine.translate, requests)) == list(map(engine.translate, requests))


def test_a_closed_engine_refuses_and_closes_again(open_decoder, tiny):
    engine = open_decoder(tiny / "moses.ini")
    engine.close()
    engine.close()
    with pytest.raises(EngineError, match="closed"):
        engine.translate(request("haus"))


def test_a_missing_model_is_named(open_decoder, tiny_copy):
    (tiny_copy / "phrase-table").unlink()
    with pytest.raises(EngineError, match="phrase-table"):
        open_decoder(tiny_copy / "moses.ini").translate(request("haus"))
