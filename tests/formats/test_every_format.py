"""What every format in the table must do. A new one only adds a sample, and a row to HOLDERS."""

import codecs
import html
import json
import plistlib
import random
import re
from xml.etree.ElementTree import canonicalize

import pytest

import mtrain_markup
from benchmarks.office_judge import parts
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.po.catalog import quoted
from mtrain_markup.formats.table import FORMATS, format_of
from mtrain_markup.workflows.documents import tag_document, translate_document
from tests.faults.commands import run
from tests.formats.developer import SAMPLES, WORDS, complaints, engine, translation
from tests.formats.documents import Dictionary, proposal, saved, tmx, unit1, xliff1
from tests.formats.office.files import slides_with, word_with

FILES = sorted(SAMPLES.glob("*.*"))
ENGLISH = 'source-language="en" target-language="de"'
BOLD = "Open the <b>new file</b>"


def _po(texts, targets):
    messages = (f"msgid {quoted(text)}\nmsgstr {quoted(target)}\n" for text, target in zip(texts, targets, strict=True))
    return "\n".join(['msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\nLanguage: de\\n"\n', *messages])


def _xliff(texts, targets):
    units = (unit1(text, f"<target>{target}</target>") for text, target in zip(texts, targets, strict=True))
    return xliff1("\n".join(units), languages=ENGLISH).replace("<b>", '<g id="1">').replace("</b>", "</g>")


def _tmx(texts, targets):
    units = ({"en": text, "de": target} for text, target in zip(texts, targets, strict=True))
    return tmx(*units, source="en").replace("<b>", '<hi x="1">').replace("</b>", "</hi>")


def _android(texts):
    strings = (f'  <string name="s{number}">{text}</string>\n' for number, text in enumerate(texts))
    return f"<resources>\n{''.join(strings)}</resources>\n"


def _keyed(texts):
    return ((f"s{number}", text) for number, text in enumerate(texts))


def _xcstrings(texts, targets):
    units = ({"de": {"stringUnit": {"state": "translated", "value": target}}} for target in targets)
    strings = {text: {"localizations": unit} for text, unit in zip(texts, units, strict=True)}
    return json.dumps({"sourceLanguage": "en", "strings": strings}, ensure_ascii=False, indent=2)


def _resx(texts):
    strings = (f'<data name="{key}"><value>{html.escape(text)}</value></data>\n' for key, text in _keyed(texts))
    return f"<root>\n{''.join(strings)}</root>\n"


def _wrapped(name, texts):
    return "".join(f"<{name}>{text}</{name}>\n" for text in texts)


# For each format, a file that holds some texts. They spell their only tag <b>.
HOLDERS = {
    "XLIFF": _xliff,
    "TMX": _tmx,
    "PO": _po,
    "Android": _android,
    "JSON": lambda texts: json.dumps({f"s{number}": text for number, text in enumerate(texts)}, ensure_ascii=False),
    "YAML": lambda texts: "".join(f'{key}: "{text}"\n' for key, text in _keyed(texts)),
    "Strings": lambda texts: "".join(f'"{key}" = "{text}";\n' for key, text in _keyed(texts)),
    "Stringsdict": lambda texts: plistlib.dumps(dict(_keyed(texts))).decode(),
    "XCStrings": _xcstrings,
    "Properties": lambda texts: "".join(f"{key}={text}\n" for key, text in _keyed(texts)),
    "ResX": _resx,
    "HTML": lambda texts: "".join(f"<p>{text}</p>\n" for text in texts),
    "Markdown": lambda texts: "\n".join(re.sub("</?b>", "**", text) + "\n" for text in texts),
    "DITA": lambda texts: f'<topic id="t"><body>{_wrapped("p", texts)}</body></topic>',
    "DocBook": lambda texts: f"<chapter>{_wrapped('para', texts)}</chapter>",
    "XML": lambda texts: f'<doc xmlns:its="http://www.w3.org/2005/11/its">{_wrapped("line", texts)}</doc>',
    "DOCX": word_with,
    "PPTX": slides_with,
}
every_format = pytest.mark.parametrize("form", FORMATS, ids=lambda form: form.name)
every_sample = pytest.mark.parametrize("file", FILES, ids=lambda file: file.name)


def holding(folder, form, pairs):
    """The files to name in a command. The last one has the translations."""
    hold, sides = HOLDERS[form.name], list(zip(*pairs, strict=True))
    contents = [hold(side) for side in sides] if form.is_monolingual else [hold(*sides)]
    return [saved(folder, text, name + form.suffixes[0]) for text, name in zip(contents, ("en", "de"), strict=False)]


def content_of(file, form):
    """A file's bytes. For an archive, its parts as canonical XML."""
    if not form.is_archive:
        return file.read_bytes()
    return {name: canonicalize(data) for name, data in parts(file).items()}


def errors(*files):
    problems = (problem for each in mtrain_markup.check_files(*files) for problem in each.result.problems)
    return [problem.kind for problem in problems if problem.severity == "error"]


def with_source(file, output):
    return [file, output] if format_of(Input(file)).is_monolingual else [output]


@every_format
def test_transfer_adds_the_tags_and_changes_no_other_text(tmp_path, form):
    files = holding(tmp_path, form, [("Close", "Zu damit"), (BOLD, "Öffne die neue Datei")])
    output = tmp_path / f"out{form.suffixes[0]}"

    def place(job):
        ((source, target),) = job.pairs
        opening, closing = (tag.markup for tag in source.tags)
        yield proposal(source, f"{target.text[:10]}{opening}{target.text[10:]}{closing}", syntaxes=["markdown"])

    assert errors(*files)
    tag_document(files[0], output, place, translation=files[1] if form.is_monolingual else None)
    expected = holding(tmp_path / "right", form, [("Close", "Zu damit"), (BOLD, "Öffne die <b>neue Datei</b>")])
    assert content_of(output, form) == content_of(expected[-1], form)
    assert not errors(*files[:-1], output)


@every_format
def test_check_finds_a_damaged_placeholder_and_repair_mends_it(tmp_path, capsys, form):
    files = holding(tmp_path, form, [("Close", "Zu damit"), ("Open {name} now", "Öffne {Name} jetzt")])
    assert run("check", *files) == 3
    assert re.search(rf"{re.escape(files[-1].name)}:\d+: error", capsys.readouterr().out)
    assert run("repair", *files, "-o", files[-1]) == 0
    assert [each.result.text for each in mtrain_markup.check_files(*files)] == ["Zu damit", "Öffne {name} jetzt"]
    assert run("check", *files) == 0


@every_format
def test_repair_leaves_an_intact_file_as_it_is(tmp_path, form):
    files = holding(tmp_path, form, [(BOLD, "Öffne die <b>neue Datei</b>")])
    mtrain_markup.repair_files(*files, output=tmp_path / "out")
    assert (tmp_path / "out").read_bytes() == files[-1].read_bytes()


@every_format
def test_a_translated_file_serves_as_a_memory(tmp_path, sample_engine, form):
    files = holding(tmp_path, form, [("Shut the gate", "Tor zu"), ("Feed the cat", "Katze füttern")])
    with mtrain_markup.load(sample_engine, memories=files[-1]) as translator:
        result = translator.translate("Katze füttern")
    assert (result.text, result.origin) == ("Feed the cat", "memory")


@every_sample
def test_only_the_prose_changes_and_the_judge_accepts_it(tmp_path, file):
    assert translation(tmp_path, file.name, file.read_bytes()) == (SAMPLES / "de" / file.name).read_bytes()
    assert not errors(*with_source(file, tmp_path / "out" / file.name))
    assert not complaints(file, tmp_path / "out" / file.name)


@pytest.mark.parametrize("file", [each for each in FILES if each.suffix != ".pot"], ids=lambda file: file.name)
def test_an_engine_that_copies_gives_every_byte_back(tmp_path, file):
    for data in (file.read_bytes(), codecs.BOM_UTF8 + file.read_bytes().replace(b"\n", b"\r\n")):
        assert translation(tmp_path, file.name, data, using=engine(decoder=Dictionary(words={}))) == data


@every_sample
@pytest.mark.parametrize(
    "as_saved",
    [
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: codecs.BOM_UTF16_LE + text.encode("utf-16-le"),
        lambda text: text.rstrip("\n").encode(),
    ],
    ids=["BOM", "CRLF", "CR", "UTF-16", "no last line end"],
)
def test_a_file_saved_otherwise_gives_the_same_translation_saved_so(tmp_path, file, as_saved):
    source, expected = (as_saved(each.read_text("utf-8")) for each in (file, SAMPLES / "de" / file.name))
    assert translation(tmp_path, file.name, source) == expected


@pytest.mark.parametrize("name", ["messages.pot", "strings.xml", "page.html"])
def test_a_declared_encoding_is_read_and_written(tmp_path, name):
    source, expected = (
        re.sub("utf-8|UTF-8|CHARSET", "ISO-8859-15", (folder / name).read_text("utf-8")).encode("iso-8859-15")
        for folder in (SAMPLES, SAMPLES / "de")
    )
    assert translation(tmp_path, name, source) == expected


@every_sample
def test_a_second_run_translates_nothing(tmp_path, file):
    done = (SAMPLES / "de" / file.name).read_bytes()
    output = saved(tmp_path, done, file.name)
    assert translate_document(engine(file="falsch"), file, output).results == ()
    assert output.read_bytes() == done


@every_sample
def test_no_answer_of_an_engine_turns_into_syntax(tmp_path, file):
    signs = [*"\"'\\%{}<>&*_`[]|#@?-:~!$", "1.", "%s", "<b>", "]]>", "-->", "&amp;", "---", "**", "{x}", "](x)", "\\n"]
    dice, filled = random.Random(1), 0
    for seed in range(16):
        words = {word: dice.choice([*signs, *[word] * 20]) for word in WORDS}
        decoder = Dictionary(reverse=seed % 2, words=words)
        output = tmp_path / f"{seed}{file.suffix}"
        results = translate_document(engine(decoder=decoder), file, output).results
        filled += sum(not each.result.error for each in results)
        # An entry that failed is left out, with the other forms of its plural. In a list it is empty.
        step = 0 if file.suffix == ".stringsdict" else -1  # There a message goes whole.
        failed = [each.unit.removesuffix("other").split(".")[step] for each in results if each.result.error]
        # A page lists its failed blocks in a comment.
        output.write_bytes(re.sub(rb"\s<!-- mtrain-markup: blocks.*\s+", b"", output.read_bytes()))
        missing = [each for each in complaints(file, output) if each.endswith(("is lost", ": "))]
        assert all(any(key in each for key in failed) for each in missing)
        left = [each for each in complaints(file, output) if each not in missing]
        assert not left, output.read_text("utf-8")
    assert filled > 16


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.po", 'msgid "a"\nmsgstr ""\n\nmsgid "b\nmsgstr ""\n', "line 4: not valid PO"),
        ("a.po", 'msgid "a"\nmsgstr ""\n\nmsgid "b"\n', "line 4: not valid PO"),
        ("a.json", '{\n"a": "b",\n}', r"line [23], column \d+: not valid JSON"),
        ("a.json", '{"a": "b', "ends too early"),
        ("a.json", "[" * 5000, "deeper than the limit"),
        ("strings.xml", '<resources>\n<string name="a">b & c</string></resources>', "line 2"),
        ("a.md", b"Fine\n\nCaf\xe9\n", "line 3.*--encoding"),
        ("a.html", b"<meta charset=utf-8>\nCaf\xe9\n", "line 2.*charset"),
        ("a.png", b"\x89PNG\0\0", "not text"),
        ("layout.xml", '<?xml version="1.0"?>\n<LinearLayout/>', "Convert it to XLIFF"),
        *((name, "a: b\n", "Convert it to XLIFF") for name in ("a.odt", "a.TOML", "a.srt")),
    ],
)
def test_a_file_that_cannot_be_read_is_refused(tmp_path, name, content, cause):
    with pytest.raises(mtrain_markup.InputError, match=f"{re.escape(name)}.*{cause}"):
        translation(tmp_path, name, content)
    assert not (tmp_path / "out" / name).exists()


@pytest.mark.parametrize("name", ["a.yml", "a.json", "a.md", "a.po", "a.html"])
def test_anything_can_be_read_as_lines(tmp_path, name):
    (tmp_path / "out").mkdir()
    assert translation(tmp_path, name, "the file\nthe window\n", format="lines") == "die Datei\ndie Tür\n"


@every_sample
def test_a_stated_format_needs_no_suffix(tmp_path, file):
    stated = format_of(Input(file)).name.lower()
    assert translation(tmp_path, "a.txt", file.read_bytes(), format=stated) == (SAMPLES / "de" / file.name).read_bytes()
