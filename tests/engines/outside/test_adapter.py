"""What an engine is shown, and what becomes of its answers."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import mtrain_markup
from mtrain_markup import EngineError, InputError
from mtrain_markup.engines.outside import engine as adapter
from mtrain_markup.placement.rates import OUTSIDE_VALUES


class Engine:
    """Gives its answers in turn, and then the last one again. Without any, it writes capitals."""

    def __init__(self, *answers):
        self.answers, self.batches = list(answers), []

    def __call__(self, texts):
        self.batches.append(texts)
        if not self.answers:
            return [text.upper() for text in texts]
        return [self.answers.pop(0) if len(self.answers) > 1 else self.answers[0] for _ in texts]

    @property
    def seen(self):
        return [text for batch in self.batches for text in batch]


def load(engine, **options):
    return mtrain_markup.load(engine, languages=("en", "de"), **options)


def translated(source, engine, **options):
    return load(engine, **options).translate(source)


def kinds(result):
    return [problem.kind for problem in result.problems]


@pytest.mark.parametrize(
    ("strategy", "shown", "expected"),
    [
        ("reinsertion", "Open X1 & go X2", 'OPEN <b class="a">%s &amp; GO</b> <x id="7"/>'),
        ("masking", "Open X1 X2 & go X3 X4", 'OPEN <b class="a">%s &amp; GO</b> <x id="7"/>'),
        ("repair", "Open <g1>X1 &amp; go</g1> X2", 'OPEN <b class="a">%s &amp; GO</b> <x id="7"/>'),
        ("strip", "Open X1 & go", "OPEN %s &amp; GO"),
        (
            "pass-through",
            'Open <b class="a">X1 &amp; go</b> <x id="7"/>',
            'OPEN <B CLASS="A">%s &AMP; GO</B> <X ID="7"/>',
        ),
    ],
)
def test_each_strategy_shows_the_engine_its_own_view(strategy, shown, expected):
    engine = Engine()
    result = translated('Open <b class="a">%s &amp; go</b> <x id="7"/>', engine, strategy=strategy)
    assert (engine.seen, result.text.strip(), result.origin) == ([shown], expected, "engine")


def test_pass_through_keeps_the_tags_inside_a_value():
    assert translated("Drink H<sub>2</sub>O", Engine(), strategy="pass-through").text == "DRINK H<sub>2</sub>O"


def test_only_prose_is_sent_and_each_block_by_itself():
    engine = Engine()
    sources = ["<p>One</p><p> Two\n</p>", "", "%s: 42", '<i translate="no">Name</i>', "{n, plural, one {a} other {b}}"]
    results = [result.text for result in load(engine).translate_all(sources)]
    assert engine.seen == ["One", "Two", "a", "b"]
    assert results == ["<p>ONE</p><p> TWO\n</p>", *sources[1:4], "{n, plural, one {A} other {B}}"]


def test_a_stand_in_is_never_a_word_of_the_text():
    engine = Engine()
    assert translated("Start X1 with {name}", engine).text == "START X1 WITH {name}"
    assert engine.seen == ["Start X1 with X2"]


def test_a_lost_stand_in_is_tried_in_another_form():
    engine = Engine("Hallo", "Hallo [1]")
    result = translated("Hello {name}", engine)
    assert (result.text, result.problems, engine.seen) == ("Hallo {name}", (), ["Hello X1", "Hello [1]"])


def test_a_form_that_the_engine_loses_is_given_up_after_a_few_sentences():
    seen = []

    def transliterating(texts):
        seen.extend(texts)
        return [text.replace("X", "\u0425") for text in texts]

    sources = [f"File {number} of %s" for number in range(100)]
    assert [result.text for result in load(transliterating).translate_all(sources)] == sources
    assert len(seen) == 120


def test_a_value_that_stays_lost_is_put_back_and_flagged():
    result = translated('Berlin <x id="1"/> Paris', Engine("Berlin Paris"))
    assert (result.text, kinds(result)) == ('Berlin <x id="1"/> Paris', ["lost-value"])
    assert (result.tags[0].status, result.tags[0].doubtful) == ("repaired", True)


def test_arguments_that_had_to_swap_back_are_probably_wrong():
    first, second, third = (f'<x id="{number}" equiv-text="%s"/>' for number in range(3))
    result = translated(f"Copy {first} from {second} to {third}", Engine("X1 nach X3 von X2 kopieren"))
    assert result.text == f"{first} nach {second} von {third} kopieren"
    assert [(tag.status, tag.confidence < 0.5) for tag in result.tags] == [("placed", False), *[("repaired", True)] * 2]


@pytest.mark.parametrize(
    ("answer", "rate"),
    [("Datei: X1", "alone"), ("(„X1“) öffnen", "alone"), ("„X1“ öffnen", "leading"), ("Öffne „X1“.", "among_words")],
)
def test_a_value_is_rated_by_the_words_beside_it(answer, rate):
    result = translated('<li>Open <x id="1"/></li>', Engine(answer))
    assert [tag.confidence for tag in result.tags] == [1, getattr(OUTSIDE_VALUES, rate), 1]


@pytest.mark.parametrize(
    ("source", "answer", "expected", "flags"),
    [
        ("{a} before {b}", "X2 nach X1", "{b} nach {a}", []),
        ("%s has %d files", "X2 Dateien hat X1", "%s Dateien hat %d", ["lost-value"]),
        ("Hello {a}", "Hallo X1 X1", "Hallo {a}", ["lost-value"]),
        ("Hello {a}", "Hallo *x1", "Hallo {a}", []),
        ("Hello you", "Hallo <b>du</b> %s", "Hallo du", ["chatter"]),
        ("Salt and pepper", "Salz & Pfeffer", "Salz &amp; Pfeffer", []),
        ("Type &lt;your name&gt; here", "Hier <Ihr Name> tippen", "Hier &lt;Ihr Name&gt; tippen", []),
        ("%d percent done", "X1 % fertig", "%d %% fertig", []),
        ("&#160;Jump to: &nbsp;", "Gehe zu:", "&#160;Gehe zu: &nbsp;", []),
        ("The position", "Der #Platz", "Der #Platz", []),
        ('  Hello \\"you\\" ', 'Hallo "du"', '  Hallo \\"du\\" ', []),
    ],
)
def test_an_answer_is_written_as_the_source_is(source, answer, expected, flags):
    result = translated(source, Engine(answer))
    assert (result.text, kinds(result)) == (expected, flags)


def test_repair_mends_the_short_tags_and_says_so():
    result = translated("Open <b>Berlin</b> now", Engine("Jetzt < g1 >Berlin öffnen"), strategy="repair")
    assert result.text == "Jetzt <b>Berlin</b> öffnen"
    assert "repaired" in {tag.status for tag in result.tags}


def test_a_model_places_the_tags(sample_engine):
    with mtrain_markup.load(Engine("Open the file."), languages=("de", "en"), model=sample_engine) as translator:
        assert translator.translate("Die <b>Datei</b> öffnen.").text == "Open the <b>file</b>."
    with pytest.raises(InputError, match="from de to en"):
        load(Engine(), model=sample_engine)


def test_equal_texts_are_sent_once_whatever_their_tags_and_threads(monkeypatch):
    monkeypatch.setattr(adapter, "_WINDOW", 3)
    engine = Engine()
    translator = load(engine)
    sources = ["Save %s", "Close", "Save {name}", "<i>Close</i>", "Close"]
    with ThreadPoolExecutor(4) as pool:
        runs = list(pool.map(lambda _: [each.text for each in translator.translate_all(sources)], range(4)))
    assert runs == [["SAVE %s", "CLOSE", "SAVE {name}", "<i>CLOSE</i>", "CLOSE"]] * 4
    assert sorted(engine.seen) == ["Close", "Save X1"]


def test_a_wrong_number_of_answers_costs_only_the_text_that_causes_it():
    def dropping(texts):
        return [text.upper() for text in texts if text != "bad"]

    results = list(load(dropping).translate_all(["one", "two", "bad", "three", "four"]))
    assert [result.text for result in results] == ["ONE", "TWO", "bad", "THREE", "FOUR"]
    assert [result.error for result in results if result.error] == ["the engine gave 0 answers for 1"]


@pytest.mark.parametrize(
    ("function", "message"),
    [(lambda texts: [], "0 answers for 1"), (lambda texts: "text", "list of texts"), (lambda texts: 1 / 0, "Zero")],
)
def test_a_broken_function_ends_the_run(function, message):
    with pytest.raises(EngineError, match=message):
        list(load(function).translate_all(["one", "two"]))


def test_a_failure_spoils_no_later_call():
    outcomes = iter([None, ["Eins"]])
    translator = load(lambda texts: next(outcomes))
    with pytest.raises(EngineError):
        translator.translate("One")
    assert translator.translate("One").text == "Eins"


def test_a_file_of_answers_outlasts_a_run_and_a_torn_line(tmp_path):
    first, second, path = Engine(), Engine(), tmp_path / "answers"
    with load(first, answers=path) as translator:
        list(translator.translate_all(["one", "two"]))
    path.write_bytes(path.read_bytes()[:-4])
    with load(second, answers=path) as translator:
        assert [each.text for each in translator.translate_all(["one", "two"])] == ["ONE", "TWO"]
    with load(second, answers=path) as translator:
        translator.translate("two")
    assert second.seen == ["two"]


def test_another_file_is_not_taken_for_answers(tmp_path):
    (path := tmp_path / "notes").write_text("mine")
    with pytest.raises(InputError, match="not a file of answers"):
        load(Engine(), answers=path)
    assert path.read_text() == "mine"


@pytest.mark.parametrize(
    ("engine", "options", "message"),
    [
        ("command:cat", {"languages": None}, "--langs"),
        ("google:x", {}, "no kind of engine 'google'"),
        ("deepl:", {}, "deepl:URL"),
        ("deepl:localhost:80", {}, "http://"),
        ("command:cat | cat", {}, "without a shell"),
        ("command:cat 'a", {}, "closing quotation"),
        ("deepl:http://127.0.0.1", {"engine_options": {"api_key": "x"}}, "comes from DEEPL_AUTH_KEY"),
        (list, {"engine_options": {"batch": "0"}}, "at least 1"),
        (list, {"engine_options": {"stand-in": "X"}}, "N is the number"),
        (list, {"strategy": "hybrid-reinsertion"}, "no strategy"),
        (list, {"backend": "moses"}, "phrase-based"),
    ],
)
def test_a_mistake_is_named(engine, options, message):
    with pytest.raises(InputError, match=message):
        mtrain_markup.load(engine, **{"languages": ("en", "de"), **options})
