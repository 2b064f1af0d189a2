"""`check` and `repair` on the catalogs of programs, as a team runs them in its build."""

import json
from pathlib import Path

import pytest

import mtrain_markup
from mtrain_markup.cli.main import main

RUSSIAN = "nplurals=3; plural=n%10==1&&n%100!=11?0:n%10>=2&&n%10<=4&&(n%100<12||n%100>14)?1:2;"
FILES = "{n, plural, one {# file} other {# files}}"


def po(*messages, language="de", forms="nplurals=2; plural=n!=1;"):
    header = (
        f'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\nLanguage: {language}\\nPlural-Forms: {forms}\\n"'
    )
    return "\n\n".join([header, *messages]) + "\n"


def message(source, target, above=""):
    return f"{above}\nmsgid {json.dumps(source)}\nmsgstr {json.dumps(target, ensure_ascii=False)}".strip()


def android(source, target, language="de"):
    wrap = '<resources xmlns:xliff="urn:oasis:names:tc:xliff:document:1.2">\n{}\n</resources>'.format
    return {"values/strings.xml": wrap(source), f"values-{language}/strings.xml": wrap(target)}


def string(text):
    return f'<string name="a">{text}</string>'


def plurals(**forms):
    return '<plurals name="p">' + "".join(f'<item quantity="{k}">{v}</item>' for k, v in forms.items()) + "</plurals>"


def messages(source, target, language="de", name="{}.json"):
    sides = (("en", source), (language, target))
    return {
        name.format(code): json.dumps(each if isinstance(each, dict) else {"a": each}, indent=1) for code, each in sides
    }


def extension(source, target):
    return messages({"a": source}, {"a": target}, name="{}/messages.json")


def entry(text, **contents):
    return {"message": text, "placeholders": {name: {"content": each} for name, each in contents.items()}}


SONGS = plurals(one="%d song", other="%d songs")
BOATS = {"boat": "{{count}} boat", "boat_plural": "{{count}} boats"}
CATALOGS = [
    (android(string("<xliff:g>%1$s</xliff:g> left"), string("%1$s ging")), []),
    (android(string("%d left"), string("Noch %s")), []),
    (android(string("%d left"), string("Noch <b>%d</b>")), ["added-style"]),
    (android(string("%d left"), string("Noch &lt;b&gt;%d&lt;/b&gt;")), ["invented"]),
    (android(string("%s left"), string("Noch %d")), ["changed-placeholder"]),
    (android(string("&lt;b&gt;A&lt;/b&gt;"), string("&lt;B&gt;A&lt;/B&gt;")), []),
    (android(string("%1$d of %2$d"), string("%d von %d")), ["refused"]),
    (android(string("%d of %d"), string("%d von %d")), ["refused"]),
    (android(string("Sure?"), string("?בטוח"), "iw"), ["refused"]),
    (android(string("Sure?"), string("\\?בטוח"), "iw"), []),
    (android(string("?attr/title"), string("?title")), []),
    (android(string("A"), string("\"l'a\" l\\'a")), []),
    (android(string("A"), string("A") + '<string name="old">l\'a</string>'), ["refused"]),
    (android(string("A"), string("A") * 2), ["refused"]),
    (android(string("A"), string("A") + ">"), ["refused"]),
    (android(SONGS, plurals(one="Ein Lied", other="%d Lieder")), []),
    (android(SONGS, plurals(one="Une chanson", many="%d de ch.", other="%d ch."), "fr"), []),
    (android(SONGS, plurals(one="%s ignored", other="%d 曲"), "ja"), []),
    (android(SONGS, plurals(one="Ein Lied", other="Lieder")), ["hidden-number"]),
    (android(SONGS, plurals(one="%d Lied")), ["missing"]),
    (android(SONGS, plurals(one="%d Lied, %d", other="%d Lieder")), ["invented"]),
    (android(SONGS, plurals(one="Ein Lied 100% laut", other="%d Lieder")), ["refused"]),
    (android(SONGS, plurals(eins="%d Lied", one="%d Lied", other="%d Lieder")), ["refused"]),
    (android(SONGS, plurals(one="Одна песня", other="%d песни"), "ru"), ["hidden-number", "missing-form"]),
    (messages(FILES, "{n}個", "ja"), []),
    (messages("{n} <unit>a per {d}</unit>", "<unit>每 {d}</unit>{n}<unit>部</unit>", "zh"), ["added-style"]),
    (messages(FILES, "{n} Dateien"), ["missing-form"]),
    (messages(FILES, "{n, plural, =1 {Eine} other {#}}"), []),
    (messages(FILES, "{n, plural, one {Один} few {#} many {#} other {#}}", "ru"), ["hidden-number"]),
    (messages(FILES, "{n, plural, =1 {Один} one {#} few {#} many {#} other {#}}", "ru"), []),
    (messages("By {user}", "{user } さん", "ja"), []),
    (messages("{a} pays ${sum} to {b}", "{a} zahlt {sum} Dollar an {b}"), []),
    (messages({"a": "Of {x}", "b": FILES}, {"a": "D'{x}", "b": FILES}), ["refused"]),
    (messages({"a": "Hi", "b": FILES}, {"a": "Hi {a b}", "b": FILES}), ["refused"]),
    (messages("To a{'@'}b.org", "An a@b.org"), ["refused"]),
    (messages("To {'@'} b", "An \\@ b"), []),
    (messages("To {'@'} b", "An {'\\@'} b"), ["refused"]),
    (messages("Delete the {kind}? | Delete the {count} items?", "删除 {count} 个{kind}？", "zh"), []),
    (messages("Delete the {kind}? | Delete the {count} items?", "删除 {count} 个{name}？", "zh"), ["invented"]),
    (messages("{0} file|{0} files", "{n} 個", "ja"), []),
    (messages("Press @:save", "Drücke Speichern"), ["changed-code"]),
    (messages({"a_one": "{{count}} a", "a_other": "{{count}} as"}, {"a_one": "Ein", "a_other": "{{count}}"}), []),
    (messages(BOATS, {"boat": "Ein Boot", "boat_plural": "{{count}} Boote"}), []),
    (messages(BOATS, BOATS, "ru"), ["missing-form"]),
    (messages(BOATS, {"boat_0": "Одна", "boat_1": "{{count}}", "boat_2": "{{count}}"}, "ru"), ["hidden-number"]),
    (extension(entry("To $who$", who="$1"), entry("An $WHO$", who="$1")), []),
    (extension(entry("To $who$", who="$1"), entry("An $WEN$", wen="$1")), []),
    (extension(entry("To $who$", who="$1"), {"message": "An $who$"}), ["refused"]),
    (extension(entry("To $who$", who="$1"), entry("An $who$", who="$2")), ["misread", "refused"]),
    (extension(entry("$b$A", b="<b>"), entry("$b$B", b="< b>")), ["misread"]),
    (extension(entry("On $day$", day="Monday"), entry("Am $day$", day="Montag")), []),
    ({"en/messages.json": '{"a": {"message": "A"}}', "de/messages.json": '{"a": /* b */ {"message": "//"}}'}, []),
    ({"en/messages.json": '{"a": {"message": "A"}}', "de/messages.json": '{"a": {"message": "B",}}'}, ["unreadable"]),
    (android(string("A"), string("B & C")), ["unreadable"]),
    (android(string("A"), string("B") + '<item quantity="one">C</item>'), ["refused"]),
    ({"de.po": po('#, c-format\nmsgid "A %s"\nmsgstr "B\\0 %s"')}, ["refused"]),
    (messages("H2O", "H<sub>2</sub>O"), []),
    (android(string("A"), string("B&#1;")), ["refused"]),
    (android(string("A"), '<string name="a" tools:ignore="Typos">B</string>'), ["refused"]),
    (android(string("A"), string('Sag "B" laut')), ["misread"]),
    (android(string("A\\nB"), string("C\\ nD")), ["mangled"]),
    (android(string("@string/title"), string("@string/titel")), ["misread"]),
    (android('<string name="a" translatable="false">dark</string>', string("dunkel")), ["misread"]),
    (android(SONGS, plurals()), ["empty", "empty", "missing"]),
    (android(*(f'<array name="a">{"<item>A</item>" * n}</array>' for n in (2, 1))), ["empty", "missing"]),
    (messages("h:mm a", "aK:mm", "ja"), []),
    (messages("MMM d, yyyy", "PPP"), []),
    (messages("See $t(help)", "参见 $t（help）", "zh"), ["mangled"]),
    (messages("Hi :name", "Hallo :Name"), []),
    (messages("F j, Y", "j \\d\\e F, Y年n月"), []),
    (messages("One file | {n} files", "Eine Datei {n} Dateien"), ["missing-form"]),
    ({"de.po": po('msgid "A"\nmsgstr "Sag "B" laut"')}, ["unreadable"]),
    ({"de.po": po('msgid "A"\nmsgstr "B" "C"', '#~ msgid "A"\n#~ msgstr ""\n#~ "D"')}, ["refused"]),
    ({"de.po": po(message("%(a)s", "%(a<!-- -->)s", "#, python-format"))}, ["refused"]),
    (extension(entry("To $who$"), entry("An $who$")), []),
    (messages({"a": entry("A")}, {"a": entry("B"), "old": entry("$X$")}, name="{}/messages.json"), ["refused"]),
    (messages({"a": entry("A")}, {"a": entry("B"), "@@bidi_dir": entry("C")}, name="{}/messages.json"), ["refused"]),
    (extension(entry("A"), {"mesage": "A"}), ["empty", "refused"]),
    (extension(entry("A"), {"message": "A", "placeholders": {"x": {}}}), ["refused"]),
    ({"de.po": po(message("%s of %s", "%2$s: %s", "#, php-format"))}, []),
    ({"de.po": po(message("Wait %1ms", "%1 ms warten", "#, qt-format"))}, []),
    ({"de.po": po(message("A<br>B", "A<BR/>B"))}, []),
    ({"de.po": po(message("Use B<bold> I<file>", "Nimm B<fett> I<Datei>"))}, []),
    ({"de.po": po(message("Use B<bold> I<file>", "Nimm B<fett> Datei"))}, ["missing"]),
    ({"de.po": po(message("A", "B"), message("A", "C"))}, ["refused"]),
    ({"de.po": po(message("translator-credits", "Kim\n"))}, ["refused"]),
    ({"de.po": po(message("A", "B"), forms="nplurals=2; plural=n;")}, ["refused"]),
    (
        {"ru.po": po('msgid "%d a"\nmsgid_plural "%d as"\nmsgstr[0] "%d"\nmsgstr[1] "%d"', forms=RUSSIAN)},
        ["empty", "refused"],
    ),
    ({"de.po": po(message("<b>A</b>", "A", "# mtrain-markup: ignore"), message("<i>A</i>", "A"))}, ["missing"]),
    ({"de.po": po(message("%s", "A", "# mtrain-markup: ignore[missing]\n#, c-format"))}, ["refused"]),
    (android("<!-- mtrain-markup: ignore -->\n" + string("<b>A</b>"), string("A")), []),
    (android(SONGS, "<!-- mtrain-markup: ignore -->\n" + plurals(one="Ein Lied", other="Lieder")), []),
    (messages("{x}", {"//a": "mtrain-markup: ignore[missing]", "a": "A"}), []),
]


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def saved(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text, "utf-8")
        return list(files)

    return saved


@pytest.fixture
def run(capfd):
    return lambda *arguments: (main(list(arguments)), *capfd.readouterr())


def test_each_translation_of_an_extension_has_its_own_placeholders(saved):
    files = extension(entry("To $who$", who="$1"), entry("An $who$", who="$1"))
    files["fr/messages.json"] = json.dumps({"a": {"message": "À $who$"}})
    found = [[each.kind for each in checked.result.problems] for checked in mtrain_markup.check_files(*saved(files))]
    assert found == [[], ["refused"]]


def test_an_unreadable_translation_always_fails_and_keeps_no_other_from_its_check(saved, run, tmp_path):
    files = saved(android(string("%s"), string("B")) | android(string("%s"), string("C"), "fr"))
    run("check", *files, "--baseline", "known.jsonl")
    known = (tmp_path / "known.jsonl").read_text("utf-8")
    saved(android(string("%s"), string("B & C")))
    status, out, _ = run("check", *files, "--ignore", "unreadable")
    assert status == 3 and "values-de/strings.xml:2: error: not well-formed" in out and "values-fr" in out
    assert run("check", *files, "--baseline", "known.jsonl", "--update-baseline")[0] == 3
    assert (tmp_path / "known.jsonl").read_text("utf-8") == known
    saved(android(string("A & B"), string("B")))
    assert run("check", *files)[0] == 2
    saved(android(string("A"), "") | {files[1]: ""})
    assert "is empty" in run("check", *files)[2]


@pytest.mark.parametrize(("files", "kinds"), CATALOGS)
def test_what_a_program_refuses_is_named_and_what_works_is_not(saved, files, kinds):
    checked = mtrain_markup.check_files(*saved(files))
    assert sorted(problem.kind for each in checked for problem in each.result.problems) == kinds


@pytest.mark.parametrize("files", [files for files, _ in CATALOGS])
def test_repair_passes_only_what_check_passes_then(saved, run, files):
    names = saved(files)
    status, (checked, out, _) = run("repair", *names, "-o", names[-1], "--threads", "1")[0], run("check", *names)
    assert status == (2 if "[unreadable]" in out else checked)


def test_a_fuzzy_entry_is_counted_apart(saved, run):
    (name,) = saved({"de.po": po(message("Loading", "Lade %s", "#, fuzzy"))})
    status, out, log = run("check", name, "--strict")
    assert (status, out) == (0, "") and "not shipped: 1, of which 1 with errors" in log
    assert run("check", name, "--fuzzy")[0] == 3


def test_a_baseline_accepts_known_problems_also_after_lines_have_moved(saved, run):
    known, new = message("<b>A</b>", "A"), message("<b>B</b>", "B")
    arguments = "check", *saved({"de.po": po(known)}), "--baseline", "known.jsonl"
    assert [run(*arguments)[0], run(*arguments)[0]] == [3, 0]
    saved({"de.po": po(new, known)})
    status, out, _ = run(*arguments)
    assert status == 3 and "<b>B" in out and "<b>A" not in out
    assert [run(*arguments, "--update-baseline")[0], run(*arguments)[0]] == [0, 0]
    saved({"de.po": po(new)})
    assert "1 of its problems are gone" in run(*arguments)[2]
    assert run("check", "de.po", "--baseline", *saved({"other.json": "{}"}))[0] == 2


def test_problems_are_written_for_a_code_host_and_summed_up_by_language(saved, run, tmp_path):
    names = saved(messages("A", "A") | messages({"a": "A", "b": "5% of {x}"}, {"a": "A", "b": "B"}, "fr"))
    status, out, log = run("check", *names, "--github", "--sarif", "out.sarif", "--ignore", "empty")
    assert (status, out) == (
        3,
        "::error file=fr.json,line=3,title=missing::b: {x} is missing%0Asource: 5%25 of {x}%0Atarget: B\n",
    )
    assert [line.split() for line in log.splitlines()[1:3]] == [["de", "2", "0", "0"], ["fr", "2", "1", "0"]]
    (result,) = json.loads((tmp_path / "out.sarif").read_text())["runs"][0]["results"]
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "fr.json"},
        "region": {"startLine": 3},
    }


def test_workers_find_what_one_process_finds(saved, monkeypatch):
    names = saved(messages(FILES, FILES) | messages(FILES, FILES, "ru"))
    monkeypatch.setattr("mtrain_markup.workflows.check._LEAST_FOR_WORKERS", 0)
    assert list(mtrain_markup.check_files(*names, threads=2)) == list(mtrain_markup.check_files(*names))


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (android(string("A"), string('l\'a "b"')), 'l\\\'a "b"'),
        (android(string("%1$d of %2$d"), string("%d von %d")), "%1$d von %2$d"),
        (android(string("Sure?"), string("?Sicher")), ">\\?Sicher<"),
        (android(string("%d percent"), string("%d % laut")), "%d %% laut"),
        ({"de.po": po(message("Done\n", "Fertig"))}, 'msgstr "Fertig\\n"'),
        ({"de.po": po(message("%s http://a.b/c", "%s http://a.b/%C3%B6", "#, python-format"))}, "/%%C3%%B6"),
        (messages("In {folder}", "Im {Ordner}"), "Im {folder}"),
        (messages("In {0} s", "In {0] s"), "In {0} s"),
    ],
)
def test_repair_mends_what_it_can_know(saved, run, files, expected):
    status, out, _ = run("repair", *saved(files), "--threads", "1")
    assert status == 0 and expected in out


@pytest.mark.parametrize(
    "files",
    [
        messages("Listen on {service}", "Auf Radiola anhören"),
        messages("Copy {file} to {folder}", "In den {Ordner} die {Datei}"),
        messages({"a": "Hi {user}", "b": "{count} left"}, {"a": "Noch {count}", "b": "Noch {count}"}),
        messages("Save it", "<hint>Jetzt</hint> speichern"),
        messages("Template: <q>{name}</q>", "Vorlage: „{name}“"),
    ],
)
def test_repair_leaves_what_it_could_only_guess(saved, run, files):
    status, out, log = run("repair", *saved(files), "--threads", "1")
    assert (status, out) == (3, files["de.json"]) and "repair left it: " in log


@pytest.mark.parametrize(
    ("names", "languages", "checked"),
    [
        ("cs.json en.json ru.json", None, "cs.json ru.json"),
        ("en.json cs.json en.json ru.json", None, "cs.json ru.json"),
        ("ar/app.json en-GB/app.json en/app.json", None, "ar/app.json en-GB/app.json"),
        ("values-af/app.json values-sk/app.json values/app.json", None, "values-af/app.json values-sk/app.json"),
        ("cs.json de.json en.json", ("de", "cs"), "cs.json en.json"),
        ("de.json en.json ru.json", ("de", "en"), "en.json ru.json"),
        ("de.json cs.json en.json", None, "cs.json en.json"),
        ("de.json en.json", None, "en.json"),
    ],
)
def test_the_source_is_found_among_the_files_of_a_pattern(saved, names, languages, checked):
    saved(dict.fromkeys(names.split(), '{"a": "A"}'))
    found = mtrain_markup.check_files(*names.split(), languages=languages)
    assert [Path(each.file).as_posix() for each in found] == checked.split()


def test_a_broken_neighbour_does_not_keep_an_android_file_from_its_check(saved):
    files = saved(android(string("Hi %s"), string("Hallo")))
    Path("values-de/other.xml").write_text('<resources><string name="b">A<br></string></resources>', "utf-8")
    (checked,) = mtrain_markup.check_files(*files)
    assert [each.kind for each in checked.result.problems] == ["missing"]
