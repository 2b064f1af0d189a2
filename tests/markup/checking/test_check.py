import random

import pytest

from mtrain_markup import check
from mtrain_markup.markup import checking
from mtrain_markup.markup.checking.kinds import KINDS
from mtrain_markup.markup.parsing import parse
from tests.support import CASES

PLURAL = "{n, plural, one {<b>#</b> file in {dir}} other {<b>#</b> files in {dir}}}"
SELECT = "{who, select, female {She} male {He} other {They}} left."

HARMLESS = [
    ("Click <b>Save</b> and <i>go</i>.", "<i>Los</i> und <b>Speichern</b>."),
    ('<a href="/x" title="Help">it</a>', "<a title='Hilfe' href='/x' lang=\"de\">es</a>"),
    ("<b>Save</b> icon <img/> now.", "Jetzt <b>Speichern</b> <img/>."),
    ("<b>Press <img/> now</b>", "<b>Jetzt auf <img/></b>"),
    ('a <ph id="1"/>', '<ph id="2" copyOf="1"/> b <ph id="1"/>'),
    ('Use <a rel="x" …> here', 'Nutze <a rel="x" ...> hier'),
    ("One<br>two", "Eins<br />zwei"),
    ("<b><i>both</i></b>", "<i><b>beide</b></i>"),
    ("%s of %d", "%2$d von %1$s"),
    ("%1$s of %2$i", "%s von %d"),
    ("{} of {}", "{1} von {0}"),
    ("%-10s %.1f", "%-14s %.2f"),
    ("{{ name }} at {0:MM/dd}", "{{name}} am {0:dd.MM.}"),
    ("%b %d, %Y", "%e. %B %Y"),
    ("%limin", "%li min"),
    ("%dpx wide", "%d px breit"),
    ("%dpixels wide", "%d Pixel breit"),
    ("See the %shelp page%s.", "Siehe %s Hilfeseite %s."),
    ("See the %shelp page%s.", "%sヘルプ%sを参照"),
    ("Usage: cp [options] <file> <folder>", "Aufruf: cp [Optionen] <Datei> <Ordner>"),
    ("Usage: cp FILE", "Aufruf: cp <Datei>"),
    ("git mv <source> <base>", "git mv <Quelle> <Basis>"),
    ("<bad size = %d>", "<Größe falsch = %d>"),
    ("one of {a,b,c}", "a, b oder c"),
    ("`%s' to `%s'", "`%s'から`%s'へ"),
    ('<a href="%s">%s</a>', '%2$s: <a href="%1$s">hier</a>'),
    ("Open file.txt", "datei.txt öffnen"),
    ("Use #general", "#generalを使う"),
    ("100%% of %d", "100 %% von %d"),
    ("50% off", "50 % Rabatt"),
    ("1,000.5 items, 3 left", "1.000,5 Stück, drei übrig"),
    ("Page 25", "صفحة ٢٥"),
    ('[caption title="Cat"]x[/caption]', '[caption title="Katze"]x[/caption]'),
    ('<g id="1" ctype="bold">a</g><ph id="2">&lt;br&gt;</ph>', '<g id="1">a</g><ph id="2">{2}</ph>'),
    ('<pc id="1">a</pc>', '<sc id="1"/>a<ec startRef="1"/>'),
    ('<bpt i="1">{b</bpt>a<ept i="1">}</ept>', '<bpt i="4">{B</bpt>a<ept i="4">}</ept>'),
    ('a <ph id="1">&lt;br&gt;</ph>', 'b <ph id="5">&lt;br&gt;</ph>'),
    ("a b", 'c <mrk mtype="term">d</mrk>'),
    (PLURAL, "{n, plural, other {{dir}: <b>#</b>}}"),
    (PLURAL, "{dir}: {n, plural, one {<b>eine</b>} few {<b>{n}</b>} other {<b>#</b>}}"),
    (PLURAL, "{dir}: <b>{n}</b>"),
    ("{n, plural, one {A file} other {<b>#</b> files}}", "{n, plural, one {<b>#</b> файл} other {<b>#</b> файла}}"),
    ("{n} files", "{n, plural, one {Eine Datei} other {# Dateien}}"),
    ("%d file|%d files", "%d plik|%d pliki|%d plików"),
    ("%d file|%d files", "%d 個のファイル"),
    ("%d 個のファイル", "One file|%d files"),
    ("<b>{n}</b> file | <b>{n}</b> files", "<b>{n}</b> plik | <b>{n}</b> pliki | <b>{n}</b> plików"),
    ("{{PLURAL:$1|one file|$1 files}}", "{{PLURAL:$1|eine Datei|$1 Dateien}}"),
    ("{{GENDER:$1|He|She}} left", "{{GENDER:$1|Er|Sie}} ging"),
    ('Hi {{name|default:"friend"}}', 'Hallo {{name|default:"Freund"}}'),
    ("${n === 1 ? 'file' : 'files'}", "${n === 1 ? 'Datei' : 'Dateien'}"),
    ("{0,choice,1#one file|1<{0} files}", "{0,choice,1#plik|1<{0} pliki|4<{0} plików}"),
    ('<meta name="description" content="Open">', '<meta name="description" content="Öffnen">'),
    ('[button text="Open" url="/a"]', '[button text="Öffnen" url="/a"]'),
    ("Get { -brand-name }", 'Hole { -brand-name(case: "acc") }'),
    ("Discount of 5%", "%5 indirim"),
    ("Up to 50% off %1", "%1 için %50'ye varan indirim"),
    ("%50 indirim", "50% off"),
    ("$5 for 5 MB", "5 USD pour 5 Mo"),
    ("Run `git push`", "Starte „git push“"),
    ("Tom & Jerry", "Tom & Jerry; neu"),
    ('<ph id="1">%s</ph> of <ph id="2">%d</ph>', '<ph id="2">%2$d</ph> von <ph id="1">%1$s</ph>'),
    (PLURAL, PLURAL.replace("in {dir}", "d''{dir}")),
    ("{n, plural, =1 {a} other {b}}", "{n, plural, one {a} other {b}}"),
    ("Ticket #{{id}} closed", "チケット {{id}} 終了"),
    ("Ticket #{id} closed", "チケット {id} 終了"),
    ("{n}% done", "%{n} tamam"),
    ("{n} dollars", "${n}"),
    ("Pay ${amount}", "{amount} $ zahlen"),
    ("{n, plural, one {day} other {days}}", "日"),
    ("Press Enter to <b>save</b>", "Zum <b>Speichern</b> <Eingabetaste> drücken"),
    ("Pointers in C++", 'اشاره‌گر در <span dir="ltr">C++</span>'),
    ('<span class="a">%s</span> in C++', '<bdi>C++</bdi> <span class="a"><span dir="ltr">%s</span></span>&rlm;'),
    ("MMMM d, yyyy", "d. MMMM yyyy"),
    ("EEE, MMM d 'at' h:mm a", "M月d日(EEE) H:mm"),
    ("MMMM yyyy", "LLLL 'de' y"),
    ("%a", "%A"),
    ("Write to help{'@'}example.org", "Schreibe an help{'@'}example.org {'|'} danke"),
    ('$t(hi, {"name": "Kim (guest)"})', '$t(hi, {"name": "Kim (Gast)"})'),
    ("{{day, datetime(month: long)}}", "{{day, datetime(month: short)}}"),
    ("", ""),
]
DAMAGED = [
    ("<b>a</b> <i>b</i>", "<b>a</b> b", "missing"),
    ("<b>a</b>", "<b>a", "missing"),
    ("%s and %s", "%s", "missing"),
    ("Run `make %s`", "Starte `make`", "missing"),
    ("<unknown type %d>", "<unbekannter Typ>", "missing"),
    ("<0>a</0>", "a", "missing"),
    ("Press <Enter> or <b>OK</b>", "<Eingabe> oder OK", "missing"),
    ("<b>a</b> b", "<b>a</b> <b>b</b>", "doubled"),
    ("{{#a}}x{{/a}}", "{{#a}}{{#a}}x{{/a}}", "doubled"),
    ("a", "<u>a</u>", "invented"),
    ("%s", "%s %s", "invented"),
    ("%d%% done", "%d%Beendet", "invented"),
    ("%count files", "Dateien", "missing"),
    ("<b>a</b>", "<strong>a</strong>", "renamed"),
    ("[b]a[/b]", "[i]a[/i]", "renamed"),
    ('<g id="1">a</g>', '<g id="7">a</g>', "renumbered"),
    ("<0>a</0>", "<1>a</1>", "renumbered"),
    ('<span class="menu">a</span>', '<span class="Menü">a</span>', "changed-attribute"),
    ("<b>a</b>", "&lt;b&gt;a&lt;/b&gt;", "escaped"),
    ("&lt;b&gt;a&lt;/b&gt;", "<b>a</b>", "escaped"),
    ("<b>a</b>", "<b>a< / b>", "mangled"),
    ("<b>a</b>", "＜b＞a＜/b＞", "mangled"),
    ('<g id="1">a</g>', "<g id=1>a</g>", "mangled"),
    ('<a href="/x">a</a>', "<a href=„/x“>a</a>", "mangled"),
    ("Hello %(name)s", "Hallo % (name) s", "mangled"),
    ("<b>a</b> <i>b</i>", "<b>a <i>b</b> c</i>", "ill-formed"),
    ("a<br/>b", "a<br>b", "ill-formed"),
    ("<b>a</b> &amp; b", "<b>a</b> & b", "ill-formed"),
    ("%d%% done", "%d % fertig", "ill-formed"),
    ("{a}", "{a}}", "ill-formed"),
    ("<b>a</b>", "</b>a<b>", "reversed"),
    ("<0>a</0>", "</0>a<0>", "reversed"),
    ("%d files", "%s Dateien", "changed-placeholder"),
    ("in {folder}", "in {Ordner}", "changed-placeholder"),
    ('<a href="{url}">a</a>', '<a href="{Adresse}">a</a>', "changed-placeholder"),
    ("%s of %d", "%2$s von %1$d", "changed-placeholder"),
    ("%s of %d", "%s von %2$d", "changed-placeholder"),
    ("%s has %d", "%d hat %s", "swapped-arguments"),
    (PLURAL, PLURAL[:-1], "broken-icu"),
    (PLURAL, PLURAL.replace("other", "andere"), "broken-icu"),
    (PLURAL, PLURAL.replace("plural", "Plural"), "broken-icu"),
    (PLURAL, PLURAL.replace("{n,", "{z,"), "broken-icu"),
    (SELECT, SELECT.replace("female", "weiblich"), "broken-icu"),
    (PLURAL, PLURAL.replace("<b>#</b> file ", "eine Datei "), "missing"),
    (PLURAL, PLURAL.replace("#</b> files", "viele</b>"), "missing"),
    ('<span translate="no">Save</span>', '<span translate="no">Speichern</span>', "changed-copy"),
    ("<script>go()</script> a", "<script>go(); los()</script> a", "changed-copy"),
    ("a", "<b/>" * 5001, "too-large"),
    (PLURAL, PLURAL + "%s" * 500, "too-large"),
    ("<b>a</b>", "", "empty"),
    ("<b>a</b> <i>b</i>", "<b>a <i>b</i></b>", "nesting"),
    ("<b>a</b> b", "<b>a </b>b", "spacing"),
    ("<b>a</b>.", "<b>a</b> .", "spacing"),
    ("a\\n", "a", "spacing"),
    ("<b>a</b> b", "<b></b>a b", "emptied"),
    ('<g id="1">a</g> b', '<g id="1"/>a b', "emptied"),
    ("{name}", "{name}, {name}", "repeated"),
    ("Wait 30 days", "Warte 3 Tage", "changed-number"),
    ("See https://example.org/en", "Siehe https://example.org/de", "changed-address"),
    ('<a href="/en">a</a>', '<a href="/de">a</a>', "changed-address"),
    ("Hello :name", "Hallo", "changed-code"),
    ("Hello :name", "Hallo :Vorname", "changed-placeholder"),
    ("{n, number, percent}", "{n, number, Prozent}", "changed-placeholder"),
    ("On {{d, datetime}}", "Am {{d, Datum}}", "changed-code"),
    ("%d file|%d files", "%d plik|%d pliki|plików", "missing"),
    ("%d file|%d files", "%s plik|%d pliki|%d plików", "changed-placeholder"),
    ("Name: %s | Size: %s", "Name: %s", "missing"),
    ("{{PLURAL:$1|a|b}}", "{{PLURAL:$2|a|b}}", "changed-placeholder"),
    ("${a === 'x' ? 'b' : 'c'}", "${a === 'y' ? 'b' : 'c'}", "changed-placeholder"),
    ("{{ 'key' | translate }}", "{{ 'Taste' | translate }}", "changed-placeholder"),
    ("{0,choice,1#{1}|1<{0} in {1}}", "{0,choice,1#eine|1<{0}}", "missing"),
    ('<meta name="robots" content="none">', '<meta name="robots" content="keine">', "changed-attribute"),
    ("Discount", "%5 indirim", "invented"),
    ('<ph id="1">%s</ph> of <ph id="2">%d</ph>', '<ph id="2">%d</ph> von <ph id="1">%s</ph>', "swapped-arguments"),
    ('<x id="1" equiv-text="%s"/> a <x id="2" equiv-text="%d"/>', '<x id="2"/> b <x id="1"/>', "swapped-arguments"),
    ('<ph id="1" canReorder="firstNo"/>a<ph id="2" canReorder="no"/>', '<ph id="2"/>b<ph id="1"/>', "reordered"),
    ("$1 sent $2 to you", "Gesendet an Sie", "changed-code"),
    ("%1$s in %2$s", "%2s in %1s", "mangled"),
    ("Hi __name__", "Hallo __Name__", "changed-code"),
    ("Open\\nClose", "Öffnen\\ nSchließen", "mangled"),
    ("Open&nbsp;it", "Öffne& nbsp;es", "mangled"),
    (PLURAL.replace("plural,", "plural, offset:1"), PLURAL, "broken-icu"),
    (PLURAL, PLURAL.replace("in {dir}", "d'{dir}"), "broken-icu"),
    (SELECT, SELECT.replace("female {She} ", ""), "lost-branch"),
    ("{n, plural, =0 {a} other {b}}", "{n, plural, other {b}}", "lost-branch"),
    ("{% if a %}b{% else %}c{% endif %}", "{% if a %}b{% endif %}c{% else %}", "ill-formed"),
    ("$1,299.50", "1.299,50 €", "changed-number"),
    ("5 GB", "5 MB", "changed-number"),
    ("Run `git push`", "Starte `git drücken`", "changed-code"),
    ("Set user_name", "Setze Benutzer_Name", "changed-code"),
    ("MMMM yyyy", "MMMM jjjj", "broken-date"),
    ("d MMM, HH:mm", "d MMM 'um HH:mm", "broken-date"),
    ("DD/MM/YYYY", "TT.MM.JJJJ", "changed-code"),
    ("MMMM d, yyyy", "d de MMMM de yyyy", "broken-date"),
    ("MMMM yyyy", "MMMM aaaa", "broken-date"),
    ("F j, Y", "j de F de Y", "changed-code"),
    ("%B %d, %Y", "%d %B %A", "changed-code"),
    ("%B %Y", "%B %J", "broken-date"),
    ("%d files, shared: %b", "%d Dateien, geteilt", "missing"),
    ("Page %1 of %2", "עמוד 1% מתוך %2", "missing"),
    ("%{n} files", "{n}% Dateien", "missing"),
    ('$t(save, {"a": "(b)"})', '$t(sichern, {"a": "(b)"})', "changed-placeholder"),
    (PLURAL, PLURAL.replace("files in", "files </ in"), "broken-icu"),
    ("{n, plural, other {# files}}", "Dateien", "missing"),
    ("Use --dry-run", "Nutze --probelauf", "changed-code"),
]


def kinds(source, target, **options):
    return {problem.kind for problem in check(source, target, **options)}


@pytest.mark.parametrize(("source", "target"), HARMLESS)
def test_what_a_translator_may_do_is_no_problem(source, target):
    assert check(source, target) == []


@pytest.mark.parametrize(("source", "target", "kind"), DAMAGED, ids=lambda value: value[:40])
def test_damage_is_named(source, target, kind):
    assert kinds(source, target) == {kind}


def test_every_kind_that_needs_no_option_has_an_example():
    assert {kind for _, _, kind in DAMAGED} == KINDS.keys() - {
        *("term", "term-form", "adapted", "ambiguous", "chatter", "doubtful-answer", "lost-value"),
        "accelerator",
        "broken-source",
        "too-long",
        "misread",
        "unreadable",
        "unpaired",
        "plural-form",
        "wider-style",
        "untranslated",
        "guessed",
        "misplaced",
        *("refused", "hidden-number", "missing-form", "added-style", "dead-link"),  # these take a format or a language
    }


def test_a_copy_of_the_source_has_no_problem():
    sources = [case["source"] for case in CASES] + [text for row in HARMLESS + DAMAGED for text in row[:2]]
    assert [source for source in sources if kinds(source, source) - {"too-large"}] == []


def test_a_message_shows_where_long_tags_differ():
    (problem,) = check(*(f'<a href="/{"x" * 100}/{language}">a</a>' for language in ("en", "de")))
    assert '/en"> has become …' in problem.message and problem.message.endswith('/de">')


def test_errors_come_first():
    problems = check("<b>a</b> 30 {n}", "<b>a</b> {n} {n} <i>b</i>")
    assert [problem.severity for problem in problems] == ["error", "warning", "warning"]


def test_an_accelerator_may_move_or_be_appended():
    options = {"syntaxes": ["accelerators"]}
    assert kinds("&Open", "Ö&ffnen", **options) == kinds("&Open", "開く(&O)", **options) == set()
    assert kinds("&Open", "Öffnen", **options) == {"accelerator"}


def test_markdown_is_checked_where_it_is_turned_on():
    assert kinds("**a** [b](/en)", "a [b](/de)") == set()
    assert kinds("**a** [b](/en)", "a [b](/de)", syntaxes=["markdown"]) == {"missing", "changed-address"}


def test_patterns_and_elements_say_what_must_be_copied():
    assert kinds("See AB-x", "Siehe AB-y", patterns={"ticket": "AB-[a-z]"}) == {"changed-copy"}
    assert kinds("<code>make</code>", "<code>machen</code>", copy_elements=["code"]) == {"changed-copy"}
    assert kinds("<code>make</code>", "make", copy_elements=["code"]) == {"missing"}


@pytest.mark.parametrize(
    ("source", "target", "is_allowed"),
    [
        ("%d files", "Eine Datei", True),
        ("%s: %d files", "%s: eine", True),
        ("%d files in %s", "Eine in %s", False),
        ("One file", "%d Datei", True),
        ("{n} in {dir}", "{n}", False),
    ],
)
def test_a_plural_form_may_leave_out_a_number_that_no_argument_follows(source, target, is_allowed):
    assert (checking.check(parse(source), parse(target), is_plural_form=True) == []) == is_allowed


def test_any_pair_of_texts_is_checked_and_equal_ones_have_no_error():
    chance = random.Random(1)
    pieces = [text[start : start + 9] for row in HARMLESS + DAMAGED[:50] for text in row[:2] for start in (0, 9, 18)]
    pieces += [PLURAL, SELECT, "<b>", "</b>", "%s", " "] * 20
    for _ in range(1500):
        source, target = ("".join(chance.choices(pieces, k=4)) for _ in range(2))
        assert kinds(source, target, syntaxes=["markdown", "accelerators"]) <= KINDS.keys()
        assert check(source, source) == [], source
