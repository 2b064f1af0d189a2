"""What comes back from a memory, and what does not."""

import random
import threading
import unicodedata

import pytest

import mtrain_markup
from mtrain_markup.markup.checking.kinds import errors_in
from mtrain_markup.markup.parsing import parse
from mtrain_markup.memory import lookup
from tests.memory.support import corpus, kinds, looked_up, with_memory
from tests.support import CASES, SAMPLE

COPY = "Copy <b>3</b> files to %s.", "Kopieren Sie <b>3</b> Dateien nach %s."
OPEN = "Open the file.", "Öffnen Sie die Datei."
SAVE = "Save <b>all</b>.", "<b>Alles</b> speichern."


@pytest.mark.parametrize(
    ("source", "target", "score"),
    [
        (*COPY, 100),
        ('Copy <g id="1">3</g> files to %s.', 'Kopieren Sie <g id="1">3</g> Dateien nach %s.', 100),
        ("Copy <i>1,200</i> files to {name}.", "Kopieren Sie <i>1.200</i> Dateien nach {name}.", 99),
        ('Copy 3 files to <x id="1"/>.', 'Kopieren Sie 3 Dateien nach <x id="1"/>.', 99),
        (" Copy  3 files to %s. ", " Kopieren Sie 3 Dateien nach %s. ", 99),
        ("<p>Copy <b>3</b> files to %s.</p>", "<p>Kopieren Sie <b>3</b> Dateien nach %s.</p>", 99),
    ],
)
def test_a_match_gets_the_new_tags_placeholders_and_numbers(tmp_path, source, target, score):
    result = looked_up(tmp_path, [COPY], source)
    assert (result.text, result.origin, result.score) == (target, "memory", score)
    assert kinds(result) == ([] if "%s" in source else ["adapted"])
    assert result.source == source


@pytest.mark.parametrize(
    ("pair", "source", "target", "warnings"),
    [
        (("Move %1$s to %2$s", "Nach %2$s kommt %1$s"), "Move {a} to {b}", "Nach {b} kommt {a}", 1),
        (("Page 1 of 2", "Von 2 die 1"), "Page 10 of 20", "Von 20 die 10", 1),
        (("Costs $5.50", "Kostet 5,50 $"), "Costs $1,200.75", "Kostet 1.200,75 $", 1),
        (("Use version 2.5", "Version 2.5 nutzen"), "Use version 3.1.4", "Version 3.1.4 nutzen", 1),
        (("See <b>ls</b>(1)", "Siehe <b>ls</b>(1)"), "See ls(1)", "Siehe ls(1)", 0),
        (("Call sleep(1)", "Rufe sleep(1)"), "Call sleep(2.5)", "Rufe sleep(2.5)", 1),
        (("Click <img/> Alpha.", "Klicke <img/> Alpha."), "Click Alpha.", "Klicke Alpha.", 1),
        (("Click Alpha.", "Klicke Alpha."), "Click <img/> Alpha.", "Klicke <img/> Alpha.", 1),
        (("<b>A1</b> Beta.", "<b>A1</b> Beta!"), '<b>A1</b> <x id="1"/> Beta.', '<b>A1</b> <x id="1"/> Beta!', 1),
        (("Reload", "Neu laden"), "<img/> Reload", "<img/> Neu laden", 0),
        (("<img/> Reload", "<img/> Neu laden"), '<x id="1"/> Reload', '<x id="1"/> Neu laden', 0),
        (("A & B", "A & auch B"), "A &amp; B", "A &amp; auch B", 0),
        (('<a href="/en">Go</a>', '<a href="/de">Los</a>'), '<a href="/y">Go</a>', '<a href="/y">Los</a>', 1),
        (("{genre} books", "{genre}-Bücher"), "{count} books", "{count}-Bücher", 1),
        (("See section 4.1.", "Siehe Abschnitt 4.1."), "See section 4.125.", "Siehe Abschnitt 4.125.", 1),
        (("Add 2 MB now", "2 MB dazu"), "Add 1.5 MB now", "1,5 MB dazu", 1),
        (("Files: 3", "Dateien: 3"), "Files: 1", "Dateien: 1", 1),
        (("Ends at 11:30", "Endet um 11:30 Uhr"), "Ends at 11:45", "Endet um 11:45 Uhr", 1),
        (("Hello {name}", "Hallo {Name}"), "Hello {name}", "Hallo {name}", 1),
        (("Go <b>home</b>.", "Geh <b>heim."), "Go <i>home</i>.", "Geh <i>heim</i>.", 1),
        (("Hello you", "Hallo <b>du</b>"), "Hello you", "Hallo du", 1),
    ],
)
def test_an_adapted_match_says_where_it_is_in_doubt(tmp_path, pair, source, target, warnings):
    result = looked_up(tmp_path, [pair], source)
    assert (result.text, result.origin, kinds(result)) == (target, "memory", ["adapted"] * warnings)


@pytest.mark.parametrize(
    ("pair", "source"),
    [
        (COPY, "copy 3 files to %s."),
        (COPY, "Copy 3 files to %s!"),
        (("Move %1$s to %2$s", "Nach %2$s kommt %1$s"), "Move %s to %s"),
        (("Take 2 tablets", "Zwei Tabletten nehmen"), "Take 3 tablets"),
        (("Walk 5 miles", "8 km gehen"), "Walk 7 miles"),
        (("Due on 2020-03-04", "Fällig am 04.03.2020"), "Due on 2021-05-06"),
        (("Call <img/> the rapist", "Ruf <img/> ihn"), "Call therapist"),
        (("Hello %s", "Hallo %s"), "Hello"),
        (("Use MP3", "MP3 nutzen"), "Use MP4"),
        (("Hello %d", "Hallo"), "Hello %d"),
        (("Run it", "Führe es aus"), '<span translate="no">Run</span> it'),
        (("See https://a.example/x", "Siehe https://a.example/x"), "See https://b.example/y"),
    ],
)
def test_a_translation_that_would_be_wrong_is_passed_over(tmp_path, pair, source):
    result = looked_up(tmp_path, [pair], source)
    assert (result.origin, result.score) == ("engine", None)


@pytest.mark.parametrize(
    ("languages", "pair", "source"),
    [
        ("en de", ("See section 4 for details.", "Siehe Abschnitt 4."), "See section 4.125 for details."),
        ("de en", ("Siehe Abschnitt 4.", "See section 4."), "Siehe Abschnitt 4.125."),
        ("en fr", ("Needs Python 3", "Requiert Python 3"), "Needs Python 3.12"),
        ("en de", ("You have 2 new messages.", "Sie haben 2 neue Nachrichten."), "You have 1 new messages."),
        ("en de", ("Page(s): <b>1</b>", "<b>1</b> „Seite“"), "Page(s): <b>3</b>"),
        ("en ru", ("Delete 3 files", "Удалить 3 файла"), "Delete 5 files"),
        ("de en", ("Es endet um 11:30 Uhr.", "It ends at 11:30 in the morning."), "Es endet um 19:30 Uhr."),
        ("de en", ("Es endet um 11 Uhr.", "It ends at 11."), "Es endet um 19 Uhr."),
        ("de en", ("Wir öffnen um 9.", "We open at 9 in the morning."), "Wir öffnen um 21."),
        ("fi en", ("Avaamme klo 9.30", "We open at 9.30"), "Avaamme klo 21.30"),
        ("en ja", ("Open from 9", "午前9時から"), "Open from 21"),
        ("en de", ("Due 04/04/2020", "Fällig 04/04/2020"), "Due 03/05/2020"),
        ("de en", ("Ein 8-Bit-Bild", "An 8-bit image"), "Ein 16-Bit-Bild"),
        ("en hu", ("Go to row 5", "Ugrás az 5. sorra"), "Go to row 6"),
        ("en ko", ("Press 3", "3을 누르세요"), "Press 2"),
    ],
)
def test_a_number_that_its_words_depend_on_is_not_exchanged(tmp_path, languages, pair, source):
    assert looked_up(tmp_path, [pair], source, tuple(languages.split())).origin == "engine"


def test_a_number_of_the_same_plural_category_is_exchanged_and_marked(tmp_path):
    result = looked_up(tmp_path, [("Delete 3 files", "Удалить 3 файла")], "Delete 24 files", ("en", "ru"))
    assert (result.text, result.score) == ("Удалить 24 файла", 99)
    assert [each.message for each in result.problems] == [
        "the approved source had 3 for 24; check that its translation still fits"
    ]


@pytest.mark.parametrize("stored", ["NFC", "NFD"])
@pytest.mark.parametrize(
    ("source", "score"),
    [
        ("Größe für <b>Café</b> 3 ändern", 100),
        ("Größe für <i>Café</i> 4 ändern", 99),
        ("Menü2 öffnen", 100),
        ("Menü3 öffnen", None),
        ("Menü2 öffnen. Größe für Café 3 ändern", None),
        ("Größe für Café 3 prüfen", None),
    ],
)
def test_decomposed_accents_make_no_difference(tmp_path, stored, source, score):
    pairs = [("Größe für <b>Café</b> 3 ändern", "Resize <b>cafe</b> 3"), ("Menü2 öffnen", "Open menu2")]
    pairs = [(unicodedata.normalize(stored, source), target) for source, target in pairs]
    outcomes = []
    for form in ("NFC", "NFD"):
        result = looked_up(tmp_path, pairs, unicodedata.normalize(form, source), ("de", "en"))
        near = [(each.target, each.score) for each in result.near_matches]
        outcomes.append((result.score, unicodedata.normalize("NFC", result.text), kinds(result), near))
    assert outcomes[0] == outcomes[1]
    assert outcomes[0][0] == score


@pytest.mark.parametrize(
    ("pair", "source", "target"),
    [
        (("&Save file", "Datei &speichern"), "S&ave file", "Datei &speichern"),
        (("&Save file", "Datei &speichern"), "Save file", "Datei speichern"),
        (("Save <b>file</b>", "<b>Datei</b> speichern"), "Save **file**", "**Datei** speichern"),
    ],
)
def test_markup_of_other_syntaxes(tmp_path, pair, source, target):
    assert looked_up(tmp_path, [pair], source, syntaxes=["accelerators", "markdown"]).text == target


def test_equal_tags_that_traded_places_get_the_right_successors(tmp_path):
    pairs = [("Save <b>Alpha</b> and <b>Omega</b>", "<b>Omega</b> und <b>Alpha</b> speichern")]
    result = looked_up(tmp_path, pairs, 'Save <g id="1">Alpha</g> and <g id="2">Omega</g>')
    assert result.text == '<g id="2">Omega</g> und <g id="1">Alpha</g> speichern'


def test_new_tags_are_placed_by_the_engines_model_or_by_the_memorys_own_words(sample_engine, monkeypatch):
    monkeypatch.setattr(lookup, "FEWEST_TO_ALIGN", 100)
    source = "Möchten Sie das große <u>Projekt</u> bearbeiten?"
    with (
        mtrain_markup.load(sample_engine, memories=SAMPLE) as own,
        with_memory(SAMPLE, languages=("de", "en")) as other,
    ):
        for result in (own.translate(source), other.translate(source)):
            assert (result.text, result.score) == ("Do you want to edit the large <u>project</u>?", 99)
            assert all(0 < tag.confidence < 1 for tag in result.tags)


@pytest.mark.parametrize(
    ("source", "target", "origin"),
    [
        ("Open the file. Save <i>all</i>.", "Öffnen Sie die Datei. <i>Alles</i> speichern.", "memory"),
        ("<u>Open the file. Save all.</u>", "<u>Öffnen Sie die Datei. Alles speichern.</u>", "memory"),
        ("<li>Open the file.</li><li>42</li>", "<li>Öffnen Sie die Datei.</li><li>42</li>", "memory"),
        (r"Open the file.\nSave all.", r"Öffnen Sie die Datei.\nAlles speichern.", "memory"),
        ("Open the file. Go. Go on. Save all.", "Öffnen Sie die Datei. MT Go. Go on. Alles speichern.", "engine"),
        (
            'Save all. <b translate="no">Stop. Open the file.</b>',
            'Alles speichern. <b translate="no">Stop. Open the file.</b>',
            "engine",
        ),
    ],
)
def test_a_paragraph_gets_its_approved_sentences(tmp_path, source, target, origin):
    with with_memory(corpus(tmp_path, OPEN, SAVE)) as translator:
        for result in (translator.translate(source), *translator.translate_all([source] * 2)):
            assert (result.text, result.origin, result.problems) == (target, origin, ())
            assert result.score == (99 if origin == "memory" else None)
            assert [parse(source).tags[tag.source_index].markup for tag in result.tags] == [t.tag for t in result.tags]


def test_sentences_are_spaced_as_the_target_language_does(tmp_path):
    pairs = [("Open it.", "開きます。"), ("Save it.", "保存します。")]
    assert looked_up(tmp_path, pairs, "Open it. Save it.", ("en", "ja")).text == "開きます。保存します。"
    backwards = [pair[::-1] for pair in pairs]
    assert (
        looked_up(tmp_path, backwards, "<b>開きます。</b>保存します。", ("ja", "en")).text == "<b>Open it.</b> Save it."
    )


def test_a_paragraph_is_kept_whole_if_the_engine_fails_on_its_rest(tmp_path):
    with with_memory(corpus(tmp_path, OPEN), engine=lambda texts: [""] * len(texts)) as translator:
        failed, match = translator.translate_all(["Open the file. Go on.", OPEN[0]])
    assert (failed.text, failed.error, match.text) == ("Open the file. Go on.", "the engine's answer is empty", OPEN[1])


def test_the_engine_sees_only_what_has_no_match(tmp_path):
    seen = []

    def engine(texts):
        seen.extend(texts)
        return [text.upper() for text in texts]

    with with_memory(corpus(tmp_path, OPEN), engine=engine) as translator:
        results = translator.translate_all([OPEN[0], "one", "", OPEN[0], "two", OPEN[0]])
        assert [result.text for result in results] == [OPEN[1], "ONE", "", OPEN[1], "TWO", OPEN[1]]
    assert seen == ["one", "two"]


def test_a_match_does_not_wait_for_the_next_line(tmp_path):
    answered, ended = threading.Event(), threading.Event()

    def pipe():
        yield OPEN[0]
        answered.wait(60)  # The limit only keeps a failure from hanging.
        ended.set()

    with with_memory(corpus(tmp_path, OPEN)) as translator:
        results = translator.translate_all(pipe())
        assert next(results).text == OPEN[1]
        assert not ended.is_set()
        answered.set()
        assert list(results) == []


def test_near_matches_come_with_their_scores(tmp_path):
    sources = ["one two three four five", "one two three four six", "one two three seven eight", "One, two three four"]
    result = looked_up(tmp_path, [(source, source.upper()) for source in sources], "one two three <b>four</b>")
    assert result.origin == "engine"
    found = [(each.source, each.target, each.score) for each in result.near_matches]
    assert found == [(sources[at], sources[at].upper(), score) for at, score in ((3, 98), (1, 80), (0, 80))]


def test_whatever_tags_a_hard_case_loses_or_gains_a_match_is_intact(tmp_path):
    chance, matches = random.Random(1), 0
    pairs = [(case["source"], case["expected"]) for case in CASES if case["expected"] and "\n" not in case["source"]]
    with with_memory(corpus(tmp_path, *pairs)) as translator:
        for source, _ in pairs:
            segment = parse(source)
            words = segment.text.split(" ")
            at = chance.randrange(len(words))
            with_pair = " ".join([*words[:at], f"<u>{words[at]}</u>", *words[at + 1 :]])
            for changed in (source, segment.text, with_pair, f"{source} {source}"):
                (result,) = translator.translate_all([changed])
                if result.origin == "memory":
                    matches += 1
                    assert errors_in(mtrain_markup.check(changed, result.text)) == [], changed
    assert matches > 3 * len(pairs)


def test_a_match_whose_new_placeholder_would_be_read_as_another_is_passed_over(tmp_path):
    pairs = [("Open {name} folder", "{name}s Ordner öffnen")]
    assert looked_up(tmp_path, pairs, "Open %(user)s folder").text == "%(user)ss Ordner öffnen"
    assert looked_up(tmp_path, pairs, "Open $user folder").origin == "engine"
