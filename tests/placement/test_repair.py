# ruff: noqa: E501
import random
import re

import pytest

import mtrain_markup
from benchmarks.damage import PLACEHOLDER_DAMAGE, TAG
from benchmarks.repairing import DAMAGE, has_error, repaired, words

SOURCE = "Klicken Sie auf <b>Speichern</b> und öffnen Sie die <i>Datei</i>."
TARGET = "Click <b>Save</b> and open the <i>file</i>."
FILES = "{n, plural, one {# <b>Datei</b>} other {# <b>Dateien</b>}}"


@pytest.fixture(scope="module")
def tagger(sample_engine):
    return mtrain_markup.Tagger(sample_engine)


@pytest.mark.parametrize(
    "damaged",
    [
        "Click <b>Save</b> and open the file.",
        "Click Save and open the file.",
        "Click <b>Save and open the <i>file</i>.",
        "Click Save</b> and open the <i>file</i>.",
        "<b>Click</b> <b>Save</b> and open the <i>file</i>.",
        "Click <b><b>Save</b> and open the <i>file</i></i>.",
        "Click <b>Save and open the <i></b>file</i>.",
        "Click Save</b> <b>and open the file</i><i>.",
        "Click <b>Save <i></b>and open the file</i>.",
        "Click </b>Save<b> and open the <i>file</i>.",
        "Click <b>Save</b> and <u>open</u> the <i>file</i>.",
        "Click <b>Save</b> and <u> open </u> the <i>file</i><x/>.",
        "Click <b>Save</b> and<br/>open the <i>file</i>.",
        "Click <strong>Save</strong> and open the <em>file</i>.",
        "Click < b >Save< / B > and open the ＜i＞file</i.",
        "Click < b > Save < / b > and open the < i > file < / i > .",
        "Click &lt;b&gt;Save&lt;/b&gt; and open the &amp;lt;i&amp;gt;file/i>.",
        "Click **Save** and open the *file*.",
        "Click `Save` and open the _file_.",
    ],
)
def test_each_kind_of_damage_is_undone(tagger, damaged):
    result = mtrain_markup.repair(SOURCE, damaged, tagger=tagger)
    assert (result.text, result.problems) == (TARGET, ())


@pytest.mark.parametrize(
    ("source", "damaged", "mended"),
    [
        ('<a href="/h" title="Hilfe">x</a>', '&lt;a href="/h" title="Help"&gt;x</a>', '<a href="/h" title="Help">x</a>'),
        ('<img id="a" alt="Hund"/> x', '<img id="b" alt="dog"/> x', '<img id="a" alt="dog"/> x'),
        ('<a href="%s">x</a>', '<a href="%d">x</a>', '<a href="%s">x</a>'),
        ('<g id="1">A</g> <g id="2">B</g>', '<g id="1">A</g> <g id="1">B</g>', '<g id="1">A</g> <g id="2">B</g>'),
        ('<g id="1">A <g id="2">B</g> C</g>', '<g id="1">A <g id="2">B C</g>', '<g id="1">A <g id="2">B</g> C</g>'),
        ('<g id="1">A <g id="2">B</g> C</g>', '<g id="1">A <g id="2">B</g></g> C</g>', '<g id="1">A <g id="2">B</g> C</g>'),
        ("Nimm <code>&lt;b&gt;</code> <b>nie</b>", "Use <code>&lt;b&gt;</code> never</b>", "Use <code>&lt;b&gt;</code> <b>never</b>"),
        ("Datei öffnen<br/>Fenster <b>x</b>", "Open file<br/>Window x", "Open file<br/>Window <b>x</b>"),
        ("Nimm <datei> <b>x</b>", "Take <file> <b>x", "Take <file> <b>x</b>"),
        ("<b>A</b>", "<bold>A</bold>", "<b>A</b>"),
        ("Datei>Neu <i>X1</i>", "Datei>New Datei> X1</i>", "Datei>New Datei> <i>X1</i>"),
        ("{name}: A", "{filename}: A", "{name}: A"),
        ("Datei öffnen<br/>Fenster schließen", "Open fileClose window", "Open file<br/>Close window"),
        ("<p>Datei öffnen.</p><p>Fenster schließen.</p>", "<p>Open file.Close window.</p>", "<p>Open file.</p><p>Close window.</p>"),
        ("<b><i>A</i></b> B", "***A*** B", "<b><i>A</i></b> B"),
        ("{{name}} und %(n)s", "{name} and %(n)", "{{name}} and %(n)s"),
        ('A <x id="1"/> <2/>', 'A <x id="1"> <2>', 'A <x id="1"/> <2/>'),
        ("A_B C <i>_</i>", "A_B C _", "A_B C <i>_</i>"),
        ("<b>{!Ort}</b> ist da <i>X1</i>", "<b>{!Location} is there for <i></b>X1</i>", "<b>{!Location}</b> is there for <i>X1</i>"),
        ("{{#a}}Datei{{/a}} öffnen", "Open {{#a}}file", "Open {{#a}}file{{/a}}"),
        ("<b>A</b> &amp; B", "<b>A</b> & B < 3", "<b>A</b> &amp; B &lt; 3"),
        ("%d Dateien in {folder}", "%s files in {Ordner}", "%d files in {folder}"),
        ("%d von %s", "%s of %s", "%d of %s"),
        ("Öffne %s und {name}", "Open % s and { name }", "Open %s and {name}"),
        ("Seite %1 von %2", "עמוד 1% מתוך %2", "עמוד %1 מתוך %2"),
        ("%1$s von %2$d", "s$1% of %d$2", "%1$s of %2$d"),
        ("{name} ging", "{\u200fname} left", "{name} left"),
        ("{userName} in {folderName}", "{username} in {foldername}", "{userName} in {folderName}"),
        ("Mit {method}", "{तरीकॆ} से", "{method} से"),
        ("<b>%s</b> ging", "<b></b> left", "<b>%s</b> left"),
        ("<b>C++</b> hier", '< b>C++</b> <span dir="ltr">here</span>', '<b>C++</b> <span dir="ltr">here</span>'),
        ("Datei „%s“ öffnen", "Open file “”", "Open file “%s”"),
        ("%@ hat %d", "%d belong to %@", "%2$d belong to %1$@"),
        ("%s: %d%%", "%s: %d%", "%s: %d%%"),
        ('Nimm <span translate="no">Haus</span>', 'Use <span translate="no">house</span>', 'Use <span translate="no">Haus</span>'),
        (FILES, "{Zahl, Plural, eins {# <b>file</b>} andere {# <b>files</b>}", "{n, plural, one {# <b>file</b>} other {# <b>files</b>}}"),
        (FILES, "{n, plural, one {# <b>file</b>} few {# <b>files} other {# files</b>}}", "{n, plural, one {# <b>file</b>} few {# <b>files</b>} other {# <b>files</b>}}"),
    ],
)  # fmt: skip
def test_repairs(tagger, source, damaged, mended):
    result = mtrain_markup.repair(source, damaged, tagger=tagger)
    assert result.text == mended
    assert not has_error(result.problems)


def test_half_of_a_markdown_pair_is_completed(tagger):
    result = mtrain_markup.repair("Die **Datei** öffnen", "Open the **file", tagger=tagger, syntaxes=["markdown"])
    assert result.text == "Open the **file**"


@pytest.mark.parametrize(
    ("source", "target", "kinds"),
    [
        (SOURCE, "Click <b> Save </b> and  open <i>the file</i>", ["spacing", "spacing"]),
        (SOURCE, "", ["empty"]),
        ('Nimm <i translate="no">Datei</i>', "Use file", ["missing", "changed-copy"]),
        (SOURCE, "<b></b>", ["missing", "empty"]),
        ("%s hat %d", "%d belong to %s", ["swapped-arguments"]),  # Python's % knows no numbers
        ("Den Ordner öffnen", "Open {folder}", ["invented", "guessed"]),  # without it, a word would be lacking
        ("Öffne %s", "Open %s %d", ["invented", "guessed"]),
        ("Listen on {service}", "Auf Radiola anhören", ["missing", "guessed"]),
        ('Auf <x id="1"/> hören', "Listen on Radiola", ["missing", "guessed"]),
        ("Die Datei %s öffnen", "Open the file", ["missing", "guessed"]),
        ("<b>Auf</b> {service} hören", "< b>Listen</b> on Radiola", ["mangled", "missing", "guessed"]),
        ("Added by %1$s", "Von %2$s", ["changed-placeholder", "guessed"]),
        ("{n} of 20 files", "{count} von 50 Dateien", ["changed-placeholder", "changed-number", "guessed"]),
        (
            "Hi {name}",
            "Hallo {user}, deine Bestellung ist unterwegs und kommt bald",
            ["changed-placeholder", "guessed"],
        ),
    ],
)
def test_what_is_not_to_be_mended_stays_and_is_reported(tagger, source, target, kinds):
    result = mtrain_markup.repair(source, target, tagger=tagger)
    assert (result.text, [each.kind for each in result.problems]) == (target, kinds)


def test_arguments_are_numbered_where_the_file_shows_that_its_program_allows_it(tagger):
    segments = repaired([("%s hat %d", "%d belong to %s"), ("%1$s und %2$s", "%1$s and %2$s")], tagger)
    assert segments[0].result.text == "%2$d belong to %1$s"


def test_only_repaired_tags_say_so(tagger):
    result = mtrain_markup.repair(SOURCE, "<x/>Click <b>Save</b> and open the &lt;i>file</i>.", tagger=tagger)
    assert [(tag.tag, tag.status, tag.offset, tag.confidence > 0.5) for tag in result.tags] == [
        ("<b>", "placed", 6, True),
        ("</b>", "placed", 10, True),
        ("<i>", "repaired", 24, True),
        ("</i>", "placed", 28, True),
        ("<x/>", "repaired", None, True),
    ]


def test_swapped_pairs_are_mended_on_request_and_with_a_model(tagger):
    swapped = "Click <i>Save</i> and open the <b>file</b>."
    assert mtrain_markup.repair(SOURCE, swapped, tagger=tagger).text == swapped
    assert mtrain_markup.repair(SOURCE, swapped, tagger=tagger, swapped_pairs=True).text == TARGET
    with pytest.raises(mtrain_markup.InputError, match="takes a model"):
        mtrain_markup.repair(SOURCE, swapped, swapped_pairs=True)


def damaged_pairs(pairs, ways, times):
    chance = random.Random(times)
    for source, target in pairs:
        for way in chance.choices(list(ways.values()), k=times):
            target = way(target, chance)
        yield source, target


@pytest.mark.parametrize("times", [1, 3])
def test_any_damage_is_mended_or_reported_and_once_is_enough(tagger, sample_pairs, times):
    pairs = [pair for pair in sample_pairs if TAG.search(pair[1])][:200]
    results = [each.result for each in repaired(list(damaged_pairs(pairs, DAMAGE, times)), tagger)]
    again = repaired([(each.source, each.text) for each in results], tagger)
    assert [each.result.text for each in again] == [each.text for each in results]
    for (source, target), result in zip(pairs, results, strict=True):
        assert [each for each in result.problems if each.kind != "guessed"] == mtrain_markup.check(source, result.text)
        if times == 1:  # a tag that is damaged twice over may be past recognition
            assert words(result.text) == words(target)
        remaining = iter(words(result.text))
        assert all(character in remaining for character in words(target))
    assert times > 1 or sum(has_error(each.problems) for each in results) <= 0.05 * len(results)


def test_a_file_that_has_lost_all_its_tags_is_tagged_also_where_their_place_is_in_doubt():
    pairs = [(f"<b>Wort{letter}</b> und mehr", "qqq www eee") for letter in "abc"]
    assert not any(has_error(each.result.problems) for each in repaired(pairs, mtrain_markup.Tagger()))
    assert has_error(mtrain_markup.repair(*pairs[0]).problems)


def test_damage_to_a_placeholder_is_undone_or_left(tagger):
    pairs = [("%d Dateien in {folder} mit %s öffnen", "Open %d files in {folder} with %s")] * 40
    ways = {name: way for name, way in PLACEHOLDER_DAMAGE.items() if name != "arguments swapped"}
    for each in repaired(list(damaged_pairs(pairs, ways, 1)), tagger):
        assert (each.result.text, has_error(each.result.problems)) in ((pairs[0][1], False), (each.original, True))


@pytest.mark.parametrize(
    ("source", "damaged", "mended"),
    [
        ("Open <b>it</b>", "Öffne & lt;b& gt;es& lt;/b& gt;", "Öffne <b>es</b>"),
        ("A &amp; B", "A & amp; B", "A &amp; B"),
        ("Open&nbsp;it", "Öffne& nbsp;es", "Öffne&nbsp;es"),
        ("Open\\nClose", "Öffnen\\ nSchließen", "Öffnen\\nSchließen"),
        ("<b>Discount</b> of 5%", "%5 <strong>indirim</strong>", "%5 <b>indirim</b>"),
        ('{{n|default:"you"}} <b>won</b>', '{{n|default:"du"}} <i>gewinnst</i>', '{{n|default:"du"}} <b>gewinnst</b>'),
    ],
)
def test_spaced_escapes_are_joined_and_what_is_right_stays(source, damaged, mended):
    result = mtrain_markup.repair(source, damaged)
    assert (result.text, result.problems) == (mended, ())


def test_damage_in_another_number_of_plural_forms_is_reported_and_left():
    damaged = "%d plik|%d pliki|plików"
    result = mtrain_markup.repair("%d file|%d files", damaged)
    assert (result.text, [each.kind for each in result.problems]) == (damaged, ["missing"])


@pytest.mark.parametrize(
    ("source", "damaged", "kinds"),
    [
        (
            "Copy {file} to {folder}.",
            "Kopiere in den {Ordner} die {Datei}.",
            ["changed-placeholder", "changed-placeholder", "guessed"],
        ),
        ("Copy {file} to {folder}.", "Kopiere in den {Ordner} die {file}.", []),
        (
            "{g, select, male {He} female {She} other {It}}",
            "{g, select, weiblich {Sie} männlich {Er} other {Es}}",
            ["broken-icu", "guessed"],
        ),
    ],
)
def test_names_that_only_their_order_would_tell_apart_are_left(source, damaged, kinds):
    assert [each.kind for each in mtrain_markup.repair(source, damaged).problems] == kinds


@pytest.mark.parametrize(
    ("left", "right"), [("mở", "ứng"), ("ფაილი", "გახსნა"), ("ፋይል", "ክፈት"), ("파일", "열기"), ("Datei", "öffnen")]
)
def test_words_that_only_a_removed_line_break_kept_apart_get_a_space(left, right):
    assert mtrain_markup.repair("<b>Open</b> it", f"<b>A</b> {left}<br/>{right}").text == f"<b>A</b> {left} {right}"


def test_a_script_without_spaces_gets_none():
    assert mtrain_markup.repair("<b>Open</b> it", "<b>A</b> 打开<br/>文件").text == "<b>A</b> 打开文件"


@pytest.mark.parametrize(
    ("source", "damaged", "mended"),
    [
        ("Die %s-Taste drücken", "Press the  key", "Press the %s key"),
        ("Klicken Sie auf <b>Speichern</b>", "Click <u> <b>Save</b></u>", "Click <b>Save</b>"),
    ],
)
def test_a_repair_leaves_one_space_between_words(tagger, source, damaged, mended):
    assert mtrain_markup.repair(source, damaged, tagger=tagger).text == mended


@pytest.mark.parametrize(
    ("added", "syntaxes"),
    [
        ('<a href="/de/handbuch">the manual</a>', []),
        ('<a name="oben">top</a>', []),
        ('<img src="forum-de.png" alt="Forum">', []),
        ('<abbr title="zum Beispiel">z. B.</abbr>', []),
        ("<!-- ask the lawyers -->", []),
        ("[the manual](https://example.org/de)", ["markdown"]),
        ("![Forum](forum-de.png)", ["markdown"]),
    ],
)
def test_what_a_translator_added_with_its_own_content_stays_and_is_named(tagger, added, syntaxes):
    for damaged in (TARGET, TARGET.replace("<i>file</i>", "file"), TARGET.replace("<b>", "< b>")):
        result = mtrain_markup.repair(SOURCE, f"{added} {damaged}", tagger=tagger, syntaxes=syntaxes)
        assert result.text == f"{added} {TARGET}"
        assert "invented" in [each.kind for each in result.problems]


@pytest.mark.parametrize(
    ("source", "target", "syntaxes"),
    [
        (SOURCE, "Click <b>Save</b> and open the [file](https://example.org).", []),
        ("Die [Datei](a.md) öffnen", "[Read](b.md) and open the [file](a.md)", ["markdown"]),
    ],
)
def test_an_added_link_is_not_taken_for_a_tag_of_the_source(tagger, source, target, syntaxes):
    result = mtrain_markup.repair(source, target, tagger=tagger, syntaxes=syntaxes)
    assert all(link in result.text for link in re.findall(r"\]\(.*?\)", target))
    assert has_error(result.problems)


def test_a_respelled_link_keeps_its_localized_address():
    result = mtrain_markup.repair('<a class="x" href="/en">A</a>', '<a class="y" href="/de">A</a>')
    assert result.text == '<a class="x" href="/de">A</a>'


@pytest.mark.parametrize("word", ["<Enter>", "<no file>", "x<y and y>z"])
def test_a_word_in_angle_brackets_is_not_taken_for_a_lost_start_tag(tagger, word):
    result = mtrain_markup.repair(SOURCE, f"{word} Click Save</b> and open the <i>file</i>.", tagger=tagger)
    assert word in result.text
