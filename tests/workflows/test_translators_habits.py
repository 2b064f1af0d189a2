"""What people do to the markup of a catalog: that which works, their slips, and what only they can mend."""

import json
from pathlib import Path

import pytest

import mtrain_markup
from mtrain_markup.markup.parsing import parse
from mtrain_markup.placement.repair.landmarks import has_landmarks
from tests.workflows.test_gate import RUSSIAN, android, message, messages, plurals, po, saved, string  # noqa: F401 (a fixture)

LINK = 'Read <a href="/terms">the terms</a>'
ESCAPED = "&lt;a href={}&gt;A&lt;/a&gt;"
ROOMS = {"one": "One room", "other": "%(count)s rooms"}
RUSSIAN_ROOMS = ROOMS | {"few": "%(count)s", "many": "%(count)s"}
FOR_FRACTIONS = {"one": "%(count)s", "other": "комнаты"}
COUNTS = "".join(f'\n<string name="n{number}">%d</string>' for number in range(3))
FLAT = ["error changed-placeholder", "warning missing-form"]
CHOICE = "{a, select, other {A}}"
REPLIES = "{one: '%{names} replies', other: '%{names} reply'}"
ITEMS = {"a": "Show {v} new item|Show {v} new items"}
POSTS = {"a_one": "{{shownCount}} post", "a_other": "{{shownCount}} posts"}
WITH_FRACTIONS = RUSSIAN.replace("=3", "=4")
WITH_MILLIONS = WITH_FRACTIONS.replace("plural=", "plural=n==1000000?3:")
SEATS = ["%(who)s: %(n)s"] * 5
ONE_ROOM = ["In {n}1{/n} room", "In {n} rooms", "{n}1{/n} A", "{n} B", "{n} C", "{n} D"]


def catalog(source, target, above=""):
    return {"de.po": po(message(source, target, above))}


def plural_message(singular, general, *forms):
    translations = "".join(f"\nmsgstr[{number}] {json.dumps(form)}" for number, form in enumerate(forms))
    return f"msgid {json.dumps(singular)}\nmsgid_plural {json.dumps(general)}{translations}"


def plural(*texts):
    return {"de.po": po(plural_message(*texts))}


def russian(*texts, above="", rule=WITH_FRACTIONS):
    return {"ru.po": po(f"{above}\n{plural_message(*texts)}", language="ru", forms=rule)}


def compose(source, target):
    return {f"composeResources/{name}": text for name, text in android(string(source), string(target)).items()}


def page(source, target):
    return catalog(source, target, "#: views/main.html:1")


def extension(source, target, key="a", arguments=3):
    others = {f"n{number}": {"message": "$1"} for number in range(arguments)}
    sides = {"a": {"message": source}} | others, {key: {"message": target}} | others
    return messages(*sides, name="{}/messages.json")


def rails(source, target):
    return {f"{code}.yml": f"{code}:\n  {text}\n" for code, text in (("en", source), ("de", target))}


@pytest.mark.parametrize(
    ("files", "problems"),
    [
        (catalog(LINK, "Lies <a href=/terms>dies</a> & das, < 5"), []),
        (catalog(LINK, 'Lies <a href="/terms?a&b">dies</a>'), ["warning changed-address"]),
        (catalog(LINK, 'Lies <a href="/terms" target="_blank">dies</a>'), ["warning changed-address"]),
        (catalog(LINK, 'Lies <em>bitte</em><br><a href="/terms">dies</a>'), ["warning added-style"]),
        (catalog(LINK, 'Lies <script>x</script><a href="/terms">dies</a>'), ["error invented"]),
        (catalog(LINK, 'Lies <a href="/terms">dies</a> <b mehr'), ["error ill-formed"]),
        (catalog("<b>A</b> and B", "<b>A</b> & B", "#: main.ui:1"), ["error ill-formed"]),
        (catalog("<b>A</b> and B", "<b>A</b> & B", "#: views/main.html:1"), []),
        (catalog("<b>A</b> B", "<b>A</b><br>B"), ["error invented"]),
        (catalog("<gui>A</gui><br/> and B", "<gui>A</gui><br/> & B"), ["error ill-formed"]),
        (catalog('<p style="color: red;">A</p><br>', '<p style="color:red">A</p><br>'), []),
        (catalog("<b>Save<b>", "<b>Speichern</b>"), ["warning broken-source"]),
        (catalog('See <a href="%s">this<a>', 'Siehe <a href="%s">dies</a>'), ["warning broken-source"]),
        (catalog('See <a href="%s">this<a>', "Siehe dies"), ["error missing"] * 3),
        (messages("<1>Add one<1>", "<1>Neu</1>"), ["warning broken-source"]),
        (page("<p>A</p> <p>B</p>", "<p>C <p>D</p>"), []),
        (page("<ul><li>A</li><li>B</li></ul>", "<ul><li>C<li>D</ul>"), []),
        (page("<ul><li>A</li><li>B</li></ul>", "<ul><li>C D</ul>"), ["error missing"] * 2),
        (page("<p>A</p><p>B</p>", "<p>C<p>D"), ["error missing"]),
        (page("<p>A</p> <p>B</p>", "<p>C< /p> <p>D</p>"), ["error mangled"]),
        (page("<p>A</p>", "<p>B<p>"), ["error missing", "error doubled"]),
        (catalog("<p>A</p><gui>B</gui><p>C</p>", "<p>D<gui>B</gui><p>E</p>"), ["error missing"]),
        (page("<b/>A</b>", "<b>B</b>"), ["warning broken-source"]),
        (page("A<br>B</br>C", "D<br>E<br>F"), []),
        (page('<a class="x y">A</a>', '<a class="y x">B</a>'), []),
        (messages("<0>A</0> B<1></1>C<2/>D", "<0>E</0 > F<1/>G<2></2>H"), []),
        (messages("<0>A</0> B", "<0/> C"), ["error missing", "error invented"]),
        (catalog("<0>A</0> B", "<0>C</0 > D"), ["error mangled"]),
        (russian(*SEATS, "D"), ["warning missing"] * 2),
        (russian(*SEATS, "%(who)s %(n)s %(x)s", above="#, python-format"), ["error refused", "warning invented"]),
        (russian(*SEATS, "D", rule=WITH_MILLIONS), ["error missing"] * 2),
        (russian(*ONE_ROOM), []),
        (compose("Open %1$s", 'Ouvre l\'eau "%1$s"'), []),
        (compose("Open", "Ouvre l\\'eau"), ["warning misread"]),
        (compose("Open %1$s", "Ouvre"), ["error missing"]),
        (catalog("Drop a stray { or } and {} here", "Lösche { oder } hier"), ["warning changed-code"] * 2),
        (catalog("Hi { name } of {team}", "Hallo { Name } von {team}"), ["error mangled"]),
        (catalog("Hi %{ name }", "Hallo"), ["error missing"]),
        (russian(*ONE_ROOM, above="#, python-brace-format"), ["error refused"]),
        (messages("<a>A</a> and B", "<a>A</a> & B"), []),
        (messages("<a>A</a> B", "<a>A</a> <em>B</em>"), ["warning added-style"]),
        (messages("<a>A</a> B", "<a>A</a> <hint>B</hint>"), ["error invented"]),
        (messages("$1 {{PLURAL:$1|file|files}}", "$1 件", "ja"), ["warning missing-form"]),
        (messages("$1 left", "$1 {{GENDER:$1|ушёл|ушла}}", "ru"), []),
        (messages("$1 {{PLURAL:$1|file|files}}", "$1 {{meervoud:$1|map|mappen}}"), ["error changed-placeholder"]),
        (android(string(ESCAPED.format('"/en"')), string(ESCAPED.format('\\"/de\\"'))), ["warning changed-address"]),
        (messages("Set %open%a key%close%", "Setze %open%einen Key%close%"), []),
        (messages("The first { } node", "Der erste {} Knoten"), []),
        (catalog("Run cd $path", "Starte cd $Pfad", "#: src/main.c:1"), ["warning changed-code"]),
        (catalog("Run cd $path", "Wechsle", "#: src/main.c:1\n#, sh-format"), ["error missing"]),
        (catalog("Play $title", "Spiele $Titel", "#: main.py:1"), ["error changed-placeholder"]),
        (catalog("%c of %s %mEOL: %t", "%c von %s %mfin: %t"), []),
        (catalog("%c of %s %mmode: %t", "%c von %s Modus: %t"), ["error missing"]),
        (catalog("<b>View</b>", '<span weight="bold">Ansicht</span>'), []),
        (catalog("50%", "%۵۰"), []),
        (messages("Drop %{name}? |||| Drop %{smart_count} items?", "删除 %{smart_count} 项%{name}？", "zh"), []),
        (catalog("Update %s albums", "<b>%s</b> Alben erneuern"), ["warning added-style"]),
        (catalog("Update %(n)s", "<b>%(n)s</b> erneuern", "#, python-format"), ["warning added-style"]),
        (catalog("Update %s albums", "<b>%s Alben</b> erneuern"), ["error invented"]),
        (catalog("Option :size is missing", "Die Option :Größe fehlt"), []),
        ({"de.po": po(message("A", "B", "#: a.html:1"), message("Q&amp;A", "F&A", "#: a.py:1"))}, []),
        ({"de.po": po(message("A", "B", "#: a.html:1"), message("Q&amp;A", "F&A", "#: a.ui:1"))}, ["error ill-formed"]),
        (messages(ITEMS, {"a": "Nichts Neues|Ein Eintrag|{v} Einträge"}), []),
        (messages(ITEMS | {"b": "In {n} days"}, ITEMS | {"b": "In {v} Tagen"}), ["warning changed-code"]),
        (messages(ITEMS | {"b": "By {who}"}, ITEMS | {"b": "Von {v}"}), ["error changed-placeholder"]),
        (messages("In {n} days", "In {v} Tagen"), ["error changed-placeholder"]),
        (messages("joe@example.com", "erika@beispiel.de"), []),
        (messages("Approved by <1></1>", "Von <1></1> genehmigt"), []),
        (messages("A</br>B", "A<br/>B"), []),
        (messages("Hi %(name)s", "Hi %%(name)s"), ["error mangled"]),
        (rails("a_html: Hi", "a_html: <em>Hallo</em>"), ["warning added-style"]),
        (rails("a: <strong>Hi</strong>", "a: <b>Hallo</b>"), ["warning added-style"]),
        (rails("a: <strong>Hi</strong>", "a: <b>Hallo</strong>"), ["error renamed"]),
        (rails(f"a: {REPLIES}", f"a: {REPLIES.replace('{one', '{zero: Niemand, one')}"), ["warning missing"]),
        (messages("<strong>Hi</strong>", "<b>Hallo</b>"), ["error renamed"]),
        (catalog("Hi", "<b>Hallo</b>"), ["error invented"]),
        (catalog("Hi", "<b>Hallo</b>", "#: views/main.html:1"), ["warning added-style"]),
        (plural("One host", "%{hosts} hosts", "%{hosts} Host", "%{hosts} Hosts"), []),
        (plural("{years} year", "{years} years", "Ein Jahr", "{years} Jahre"), []),
        (plural("{years} year", "{years} years", "Ein Jahr", "Jahre"), ["error missing"]),
        (plural("{who} added a file", "{who} added files", "Eine Datei", "{who}: Dateien"), ["error missing"]),
        (messages(POSTS, {"a_one": "{{count}} Beitrag", "a_other": "{{count}} Beiträge"}), []),
        (messages(POSTS, {"a_one": "{{shownCount}} Beitrag"}), ["warning missing-form"]),
        (messages(*["{n, plural, one {{file}} other {#}}", "{n, plural, one {{file}} other {# {file}}}"]), []),
        (messages({"a": ROOMS}, {"a": ROOMS}, "is"), ["warning hidden-number"]),
        (messages({"a": ROOMS}, {"a": RUSSIAN_ROOMS}, "ru"), ["error hidden-number"]),
        (messages({"a": ROOMS}, {"a": RUSSIAN_ROOMS | FOR_FRACTIONS}, "ru"), ["warning hidden-number"]),
        (messages({"a": ROOMS}, {"a": FOR_FRACTIONS}, "ru"), ["warning missing-form", "error hidden-number"]),
        (android(string("As in {{Field}}") + COUNTS, string("Wie {{Feld}}") + COUNTS), ["warning changed-code"]),
        (android(string("As in {{Field}}") + COUNTS, string("Wie hier") + COUNTS), ["error missing"]),
        (extension("At /ipns/{domain}", "Unter /ipns/{fqdn}"), ["warning changed-code"]),
        (extension("Hi {name}", "Hallo {Name}", arguments=0), ["error changed-placeholder"]),
        (extension("Hi $1", "Hallo $1", key="A"), []),
        (extension("Hi $1", "Hallo", key="A"), ["error refused", "warning changed-code"]),
        (android(string("Hi {name}"), string("Hallo {Name}")), ["error changed-placeholder"]),
        (android(string(ESCAPED.format('"%s"')), string(ESCAPED.format("\\'%s\\'"))), []),
        (android(string("A&lt;br/&gt;B"), string("A&lt;br/&gt;B&lt;br/&gt;C")), ["warning added-style"]),
        (rails("a: See %{url}", "a: Siehe <a href='%{url}'>dies</a>"), ["warning added-style"]),
        (rails("a: See this", "a: Siehe <a href='%{url}'>dies</a>"), ["error invented"] * 2),
        (rails("a: Thu", "a: N"), []),
        (catalog("No `%3Y` or '%' at the end", "Inget `%3Y`, '%' i slutet", "#, python-format"), []),
        (catalog("Write `%something%`", "Schreibe `%etwas%`"), []),
        (messages("Percent solved", "Ratkaistujen %-osuus"), []),
        (rails("errors: {messages: {odd: is odd}}", "errors: {messages: {odd: '%{attribute} ist ungerade'}}"), []),
        (rails("errors: {messages: {odd: is odd}}", "errors: {messages: {odd: '%{feld} ist so'}}"), ["error invented"]),
        (rails("notes: {messages: {odd: is odd}}", "notes: {messages: {odd: '%{attribute} ist'}}"), ["error invented"]),
        ({"de.po": po(message("A<br />B", "C<br />D"), message("E F", "G<br />H"))}, ["warning added-style"]),
        (android(string("Give the % if known"), string("Varsa %\\'sini belirtin")), []),
        (android(string("Give the % if known"), string("Gib %s an")), ["error invented"]),
        (android(plurals(other="%d days"), plurals(other="x5%dtage"), "ja"), []),
        (messages({"a": "Put it in '<head>…</head>'", "b": CHOICE}, {"a": "In den Kopf", "b": CHOICE}), []),
        (messages({"a": "Find '<b>it</b>'", "b": CHOICE}, {"a": "Finde es", "b": CHOICE}), ["error missing"]),
        (rails("a: Hi %{name}", "a: Hallo %{ name }"), ["error refused"]),
        ({"en.yml": "en:\n  a: Hi %{b}", "de_formal.yml": "de_formal:\n  a: Guten Tag"}, ["error missing"]),
        (catalog("Use E<lt>fileE<gt>", "Nutze E‹lt›DateiE<gt>"), ["error refused"]),
        (android(string("Hi %1$s"), string("Hallo %1s$")), ["error mangled"]),
        (android(string("Hi %1$s"), string("Hallo $1%s")), ["error mangled"]),
        (android(string("Pay $%1$s"), string("Zahle %1$s$")), []),
        (catalog("%1% done", "%%1 bitti"), []),
        (catalog("%1% done", "%1 % fait"), []),
        (catalog("Open %1% now", "Öffne %1 jetzt"), ["error missing"]),
        (messages("{n} apple | {n} apples", "{n} 个 ｜ {n} 个", "zh"), ["error mangled", "warning repeated"]),
        (rails("a: {one: A file, other: '%{count} files'}", "a: '%{n} Dateien'"), FLAT),
        (rails("a: '%{count} files'", "a: {one: Eine, other: '%{count} Dateien'}"), []),
        (rails("a: Files of %{who}", "a: {one: Eine, other: 'Dateien von %{who}'}"), ["error missing"]),
        (messages("{{count}} files", {"a_one": "{{n}} Datei", "a_other": "{{count}}"}), ["error changed-placeholder"]),
        ({"en.json": '{"a": "Hi {n}"}', "de.json": '{"a": "Hallo {n}", "a": "Tag"}'}, ["warning misread"]),
        ({"en.json": '{"a": "Hi {n}"}', "de.json": '{"a": "Hallo {n}", "a": "Hallo {n}"}'}, []),
        ({"en.md": "**Note:** a door", "zh.md": "<strong>注意：</strong>门"}, ["warning added-style"]),
        ({"en.md": "**Note:** a door", "zh.md": "<u>注意：</u>门"}, ["error renamed"]),
        ({"a.en": "Use I<a file>", "a.de": "Nutze I<eine Datei>"}, []),
        ({"a.en": "Use I<a file>", "a.de": "Nutze eine Datei"}, ["error missing"]),
    ],
)  # fmt: skip
def test_what_ships_and_works_is_no_error(saved, files, problems):  # noqa: F811
    checked = mtrain_markup.check_files(*saved(files))
    assert [f"{each.severity} {each.kind}" for segment in checked for each in segment.result.problems] == problems


BROKEN = {
    "<b>x</b>": ["<b>x<b/>", "<b>x<b>", "<b>x</ b>", "<b>x</strong>"],
    "<a href='/a'>x</a>": ["<a href='/a>x</a>", "<a href='/a' x</a>", "<ahref='/a'>x</a>", "<a href'/a'>x</a>"],
    "{{name}}": ["{{name}", "{name}}", "{{name"],
    "%{name}": ["%{name"],
    "%(name)s": ["%(name)"],
}


def in_cdata(source, target):
    return android(*(string(f"<![CDATA[{each}]]>".replace("'", '\\"')) for each in (source, target)))


@pytest.mark.parametrize("files", [page, messages, in_cdata])
@pytest.mark.parametrize(("whole", "broken"), [(whole, broken) for whole in BROKEN for broken in BROKEN[whole]])
def test_a_translation_may_copy_or_mend_a_fault_of_its_source(saved, files, whole, broken):  # noqa: F811
    def problems(markup):
        (segment,) = mtrain_markup.check_files(*saved(files(f"Invite {broken}, then go", f"Lade {markup}, dann geh")))
        return [each.kind for each in segment.result.problems if each.severity == "error" or "source" in each.kind]

    assert (problems(broken), problems(whole)) == ([], ["broken-source"])


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("Hi name", "Hallo {name}"),
        ("Hi {name}", "Hallo {{name}}"),
        ("Hi %(name)d", "Hallo %(name)s"),
        ("Hi {{name}", "Hallo {{user}}"),
        ("<a href='/a>Go</a> to %s", "<a href='/a'>Los</a>"),
        ("<b>Save<b/> <i>now</i>", "<b>Speichern</b> jetzt"),
        ("<b>Save<b/> now", "<b>Speichern jetzt"),
    ],
)
def test_a_fault_of_the_source_excuses_no_other(saved, source, target):  # noqa: F811
    (segment,) = mtrain_markup.check_files(*saved(page(source, target)))
    assert segment.result.problems[0].severity == "error"


SLIPS = {
    "%(name)s": "(name)s %name)s (%name)s %(names %{name}s $(name)s s(name)% %s(name) %(name)% %(name}s",
    "{{name}}": "((name)) {{name]] {{name name}} }}name{{",
    "%{name}": "%.{name} {name} ％{name} %(name)",
    "%s": "% %с",
    "<b>x</b>": "<b>x<b> <b>x<b/> <b>x<\\b> <b>x>/b>",
    "<1>x</1>": "<1>x<1> <1>x<1/>",
}


@pytest.mark.parametrize(("markup", "slip"), [(markup, slip) for markup in SLIPS for slip in SLIPS[markup].split()])
def test_a_slip_is_respelled_and_leaves_nothing_behind(markup, slip):
    source = f"Invite {markup} now"
    result = mtrain_markup.repair(source, f"Lade {slip} ein")
    assert (result.text, result.problems) == (f"Lade {markup} ein", ())
    assert mtrain_markup.repair(source, f"Lade ({slip}) ein").text in (f"Lade ({markup}) ein", f"Lade ({slip}) ein")


def test_a_space_that_an_engine_has_moved_goes_back():
    assert mtrain_markup.repair("List of %s.", "Lista de% s.").text == "Lista de %s."


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("Remove the %{type} now", "Quita los % conflictivos{type} ya"),
        ("Equal to %{count}", "Egal cu {count}}"),
        ("Invite %(name)s now", "Lade %(name))s ein"),
        ("Invite %(name)s now", "Lade %(name)en ein"),
        ("%d edits by %s", "由 %d 編輯 %d"),
        ("Sent by %{site}. Stop it here", "Von Mosaik gesendet.  Hier abbestellen"),
        ("It is <b>public</b>.", "Es ist @@PH0@@ public @@PH1@@."),
        ("<b>Status</b> pending", "1Status1 offen"),
        ("Until {{end || 'Now'}}", "Bis {{end || 'Jetzt}}"),
        ("Next &raquo;", "Weiter & raquo; 1;"),
        ("In {parent.title}", "In {{documentName}}"),
        ("Keep at most {{input}} pages for each tab", 'ab "{{Quelle}}"'),
        ("The engine <b>%1$s</b> lacks <b>%2$s</b>", "Modul b&gt;%1$s&lt;/b&gt; ohne &lt;b&gt;%2$s&lt;/b&gt;"),
        ("Key created %{value} ago", " Der  Schlüssel ist von"),
        ("{n, plural, one {A} other {As}}", "{n, plural, un {B} alte {Bs}}}"),
        ("To <em>{{name}}</em>.", "An <em>{{name}}{{name}}__T."),
        ("Ask on %{libera} (irc.libera.chat)", "Frag auf %{freenode} (irc.freenode.net)"),
        ("Done: %s", "Zu 50 % fertig"),
        ("<1>Log in</1> or <2>Register</2>", "<1>Log in oder Register</1>"),
        ("Just <b>check this</b> for an answer", "Bunu kontrol et</b> bir cevap <b>bulmak için"),
        ("We could not save your settings for %s", "Wir  konnten die Werte für die Seite leider nicht sichern"),
    ],
)  # fmt: skip
def test_a_repair_that_would_only_hide_the_fault_is_not_made(source, target):
    result = mtrain_markup.repair(source, target)
    assert result.text == target and result.problems[0].severity == "error"


@pytest.mark.parametrize(
    "files",
    [
        catalog("<b>A<b> %s", "<b>A %S"),
        catalog("<b>Size</b>", "1"),
        compose("Open", "Ouvre l'eau"),
        catalog("Drop a stray { or } here", "Lösche { oder } hier"),
        android(
            string('Load <xliff:g id="n">%d</xliff:g> more'),
            string('&lt;Xliff lade: g id="n"&gt;%d&lt;/xliff: g&gt; mehr'),
        ),
        page('<a href="/a>Go</a>', '<a href="/a">Los</a>'),
        messages("Hi {{name} and {{guest}}", "Hallo {{name}} und {{Gast}}"),
        android(string("&lt;b&gt;Save&lt;b&gt; %1$s"), string("&lt;b&gt;Sichern&lt;b&gt; s$1%")),
        messages("Use <0>DNSCrypt</0>", "Nutze <a href='https://example.org'>DNSCrypt</a>"),
        android(string(ESCAPED.format('\\"%1$s\\"')), string(ESCAPED.format('\\"https://example.org/de\\"'))),
    ],
)
def test_repair_neither_copies_a_fault_of_the_source_nor_drops_an_address(saved, files):  # noqa: F811
    (segment,) = mtrain_markup.repair_files(*saved(files), output="out")
    assert not segment.mended


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (rails("a: Hi %{name}", "a: Hallo %{ name }"), "Hallo %{name}"),
        (catalog("Use E<lt>fileE<gt> or I<this>", "E‹lt›DateiE‹gt› oder I«dies»"), "E<lt>DateiE<gt> oder I<dies>"),
        ({"en.html": "<p>A <b>b</b></p>", "de.html": "<p>C<br>d <strong>e</strong></p>"}, "C<br>d <b>e</b>"),
        (catalog("Start %{kind} %{name} now", "Starte %{kind}{name} jetzt"), "Starte %{kind} %{name} jetzt"),
        (catalog("Number: ", "Nummer:\n"), "Nummer: "),
        (catalog(" and more", "\nund mehr"), " und mehr"),
        ({"en.md": "A pull request", "fr.md": "Une demande (*PR*)"}, "Une demande (*PR*)"),
        (rails("a: {one: A, other: '%{count} As'}", "a: '%{Anzahl} B'"), "%{count} B"),
        (
            catalog("%(a)s http://a.org/b", "%(a)s http://a.org/%C3%B6", "#, python-format"),
            "%(a)s http://a.org/%%C3%%B6",
        ),
        ({"en.md": "Open it now", "de.md": "Öffne es<br>jetzt"}, "Öffne es<br>jetzt"),
        ({"en.md": "A pull request", "fr.md": 'Une <i lang="en">PR</i>'}, 'Une <i lang="en">PR</i>'),
    ],
)
def test_a_repair_mends_the_slip_and_keeps_what_the_translator_added(saved, files, expected):  # noqa: F811
    (segment,) = mtrain_markup.repair_files(*saved(files), output="out")
    assert segment.result.text == expected
    assert expected in Path("out").read_text("utf-8")
    assert all(each.severity == "warning" for each in segment.result.problems)


def test_the_name_in_a_singular_is_not_taken_for_the_number(saved):  # noqa: F811
    forms = "".join(f'\nmsgstr[{form}] "{{{name}}} weg?"' for form, name in enumerate(["file", "count", "count"]))
    catalog = po(f'msgid "Drop {{file}}?"\nmsgid_plural "Drop {{count}} files?"{forms}', language="ru", forms=RUSSIAN)
    first, *_ = mtrain_markup.repair_files(*saved({"ru.po": catalog}), output="out")
    assert (first.result.text, first.result.problems[0].severity) == ("{file} weg?", "error")


@pytest.mark.parametrize(
    ("source", "target", "is_plain"),
    [
        ("<b>Note:</b> it is gone", "<b>Wichtiger Hinweis:</b> es ist weg", True),
        ("Find <b>{name}</b> in the list", "Suche <b>{name}</b> in der Liste", True),
        ("Use a <b>DHCP server</b> here", "Nutze <b>DHCP-Server</b> hier", True),
        ("Track the status <b>here</b>", "Verfolgen Sie den <b>Status</b>", False),
        ("Ranges or <b>ClientIDs</b>. Try it", "Bereiche oder <b>IP-Adressen</b>. Los", False),
        ("Tell the tracker. <b>Needs an account</b>", "Dem Tracker <b>melden. Braucht ein Konto</b>", False),
    ],
)
def test_a_lost_pair_of_a_catalog_goes_back_only_by_landmarks(source, target, is_plain):
    assert has_landmarks(parse(source), 0, parse(target), 0) is is_plain


@pytest.mark.parametrize(("source", "expected"), [("Cannot delete %B", "%s fehlt"), ("Cannot delete %d", "%d fehlt")])
def test_a_rare_type_is_not_restored_over_that_of_another_source(saved, source, expected):  # noqa: F811
    files = {"de.po": po(message(source, "%s fehlt"), message("%s is missing", "%s fehlt"))}
    assert mtrain_markup.repair_files(*saved(files), output="out")[0].result.text == expected
