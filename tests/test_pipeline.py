"""What the pipeline does for any engine, shown with one that only satisfies the protocol."""

from itertools import count, islice

import pytest

from mtrain_markup import Translator, load_terms
from mtrain_markup.engines.interface import Profile
from mtrain_markup.errors import SegmentError
from mtrain_markup.markup.context import Context
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.unit import Unit
from mtrain_markup.pipeline import Options, Pipeline
from mtrain_markup.placement.bitext import Proposal
from mtrain_markup.placement.drafts import Draft
from mtrain_markup.placement.placer import Placer


class Scripted:
    """`answer` gives a part's draft, its text or its failure."""

    def __init__(self, answer, **traits):
        self.profile, self._answer, self.batches = Profile(("en", "de"), "reinsertion", **traits), answer, []

    def translate(self, parts):
        self.batches.append(list(parts))
        for part in parts:
            answer = self._answer(part)
            yield Draft(part.segment, parse(answer), asks_placer=True) if isinstance(answer, str) else answer

    def close(self):
        pass


def translator(engine, **options):
    return Translator(Pipeline(engine, Options(**options), Placer()))


def test_an_engine_gets_the_parts_of_a_window_at_once_each_with_its_context():
    engine = Scripted(lambda part: part.segment.text.upper(), window=2)
    units = [Unit(parse(text), Context(key)) for key, text in (("a", "<p>One</p><p>two</p>"), ("b", "Go"), ("c", "Go"))]
    targets = Pipeline(engine, Options()).translate(units)
    assert [target.render() for target in targets] == ["<p>ONE</p><p>TWO</p>", "GO", "GO"]
    assert [[part.unit.context.name for part in batch] for batch in engine.batches] == [["a", "a", "b"], ["c"]]


def test_an_endless_stream_is_answered_as_it_comes():
    engine = Scripted(lambda part: "Zeile")
    results = translator(engine).translate_all("Line" for _ in count())
    assert [result.text for result in islice(results, 3)] == ["Zeile"] * 3
    assert len(engine.batches) == 3


def test_an_answer_that_would_damage_the_markup_is_refused():
    careless = translator(Scripted(lambda part: "Hallo"))
    lost, fine = careless.translate_all(["Hello {name}", "Hello"])
    assert (lost.text, fine.text, fine.error) == ("Hello {name}", "Hallo", None)
    assert "would damage the markup" in lost.error
    with pytest.raises(SegmentError, match="would damage the markup"):
        careless.translate("Hello {name}")


def test_a_part_that_fails_costs_only_its_own_segment():
    engine = Scripted(lambda part: SegmentError("no luck") if "bad" in part.segment.text else "gut", window=9)
    results = translator(engine).translate_all(["<p>bad</p><p>good</p>", "good"])
    assert [(each.text, each.error) for each in results] == [("<p>bad</p><p>good</p>", "no luck"), ("gut", None)]


def test_a_source_with_broken_syntax_comes_back_and_reaches_no_engine():
    engine = Scripted(lambda part: "Hallo")
    result = translator(engine).translate("Hello {name")
    assert (result.text, result.error, engine.batches) == ("Hello {name", "a { is never closed", [])


def test_a_hinted_term_that_is_not_used_is_forced_on_a_second_try(tmp_path):
    (tmp_path / "terms.csv").write_text("en;de\nfolder;Mappe\n", encoding="utf-8")
    engine = Scripted(lambda part: "Die Mappe" if part.forced_terms else "Der Ordner", takes_hints=True)
    terms = load_terms(tmp_path / "terms.csv", ("en", "de"))
    assert translator(engine, terms=terms).translate("The folder").text == "Die Mappe"
    assert [(len(part.hinted_terms), len(part.forced_terms)) for (part,) in engine.batches] == [(1, 0), (0, 1)]


def test_a_text_that_comes_back_unchanged_keeps_its_tags_where_they_were():
    source = "a <b>a</b> a <x/>a <i>a a</i> a"
    result = translator(Scripted(lambda part: part.segment.text)).translate(source)
    assert (result.text, {tag.confidence for tag in result.tags}) == (source, {1.0})


def test_a_range_that_crosses_other_pairs_starts_before_it_ends():
    def reversed_words(part):
        offsets = {0: 5, 1: 9, 2: 9, 3: 0, 4: 0, 5: 4}
        return Draft(part.segment, parse("Auto rote"), proposals={at: Proposal(to, 0.9) for at, to in offsets.items()})

    result = translator(Scripted(reversed_words)).translate('<b>red<sc id="1"/></b> <i><ec startRef="1"/>car</i>')
    assert result.text.index("<sc") < result.text.index("<ec")
    assert {tag.status for tag in result.tags if tag.tag.startswith(("<sc", "<ec"))} == {"guessed"}
