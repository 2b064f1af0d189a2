"""No output replaces an input or someone else's edit, and a segment that failed never passes for a translation."""

import json
import os

import pytest

import mtrain_markup
from mtrain_markup import InputError, check_files, load, translate_document
from mtrain_markup.errors import ChangedOutputError
from mtrain_markup.workflows.documents import tag_document
from tests.faults.commands import contents, run
from tests.formats.documents import proposal, saved, seg, targets, tmx, unit1, unit2, xliff1, xliff2
from tests.support import SAMPLE

GOOD, BAD = "Open the file", "Delete your whole account"
ENGLISH = 'source-language="en" target-language="de"'


def engine(fails_on="\0", meanwhile=lambda: None, **options):
    def translate(texts):
        meanwhile()
        return ["" if fails_on in text else text.replace("e", "é") for text in texts]

    return load(translate, languages=("en", "de"), **options)


@pytest.fixture
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {"in.txt": "Datei\n", "in.md": "Datei\n", "c.de": "Haus\n", "c.en": "house\n", "links": "0-0\n"}
    for name, content in (files | {"terms.csv": "de,en\nDatei,file\n"}).items():
        saved(tmp_path, content, name)
    mtrain_markup.remember("m.sqlite", "c", languages=("de", "en"))
    return tmp_path


@pytest.mark.parametrize("link", [None, os.symlink, os.link], ids=["name", "symbolic link", "hard link"])
@pytest.mark.parametrize(
    ("command", "victim"),
    [
        ("translate ENGINE -i in.txt -o", "in.txt"),
        ("translate ENGINE -i in.md --overwrite -o", "in.md"),
        ("translate ENGINE -i in.txt --html", "in.txt"),
        ("translate ENGINE -i in.txt --memory m.sqlite -o", "m.sqlite"),
        ("translate ENGINE -i in.txt --memory c -o", "c.en"),
        ("translate ENGINE -i in.txt --memory c --report", "c.de"),
        ("translate ENGINE -i in.txt --terms terms.csv -o", "terms.csv"),
        ("transfer c.de c.en -o", "c.de"),
        ("transfer c.de c.en --report", "c.en"),
        ("transfer c.de c.en --aligner links -o", "links"),
        ("repair c.de c.en -o", "c.de"),
        ("check c.de c.en --html", "c.en"),
    ],
)
def test_no_output_replaces_an_input(inputs, sample_engine, capsys, command, victim, link):
    if link:
        link(victim, victim := "link")
    before = contents(inputs)
    assert run(*(sample_engine if word == "ENGINE" else word for word in command.split()), victim) == 2
    assert "which this run reads" in capsys.readouterr().err
    assert contents(inputs) == before


def test_no_output_replaces_a_file_of_the_engine(inputs, sample_engine, capsys):
    for name in ("engine.json", "model/moses.ini"):
        (inputs / "link").symlink_to(sample_engine / name)
        for arguments in (
            ("translate", sample_engine, "-i", "in.txt", "-o"),
            ("transfer", "c.de", "c.en", "--model", sample_engine, "-o"),
            ("repair", "c.de", "c.en", "--model", sample_engine, "--report"),
            ("prepare", "--engine", sample_engine, "--save"),
        ):
            assert run(*arguments, "link") == 2
            assert "which this run reads" in capsys.readouterr().err
        (inputs / "link").unlink()


def test_a_folder_is_not_translated_onto_itself(inputs, sample_engine):
    before = contents(inputs)
    assert run("translate", sample_engine, "-i", ".", "-o", ".", "--overwrite") == 2
    assert contents(inputs) == before


def test_the_python_functions_have_the_same_rule(inputs):
    with engine(memories=["c"], terms="terms.csv", answers="answers.jsonl") as translator:
        before = contents(inputs)
        for victim in ("in.txt", "c.de", "terms.csv", "answers.jsonl"):
            with pytest.raises(InputError, match="which this run reads"):
                translate_document(translator, "in.txt", victim)
    with pytest.raises(InputError, match="which this run reads"):
        mtrain_markup.repair_files("c.de", "c.en", output="c.de")
    assert contents(inputs) == before


def test_lines_do_not_replace_a_memory(inputs):
    memory = saved(inputs, tmx({"de": "Haus", "en": "house"}), "old.tmx")
    with pytest.raises(InputError, match="holds translations"):
        translate_document(engine(), "in.txt", memory)


@pytest.mark.parametrize("existing", ['{"a": "alt"}', None], ids=["an edit", "another run"])
def test_a_file_that_changes_during_a_run_keeps_the_edit_and_gains_the_rest(tmp_path, existing):
    source, output = saved(tmp_path, '{"a": "Open", "b": "New"}', "en.json"), tmp_path / "de.json"
    if existing:
        output.write_text(existing)
    translate_document(engine(meanwhile=lambda: output.write_text('{"a": "CORRECTED"}')), source, output)
    assert json.loads(output.read_bytes()) == {"a": "CORRECTED", "b": "Néw"}
    assert not list(tmp_path.glob("*.unmerged"))


def test_lines_that_change_during_a_run_stay_and_the_result_is_beside_them(tmp_path):
    source, output = saved(tmp_path, "New\n", "en.txt"), tmp_path / "de.txt"
    earlier = saved(tmp_path, "an earlier result", "de.txt.unmerged")
    with pytest.raises(ChangedOutputError, match=r"de\.txt\.unmerged2"):
        translate_document(engine(meanwhile=lambda: output.write_text("CORRECTED")), source, output)
    assert (output.read_text(), earlier.read_text()) == ("CORRECTED", "an earlier result")
    assert (tmp_path / "de.txt.unmerged2").read_text("utf-8") == "Néw\n"


def test_tagging_in_place_keeps_an_edit(tmp_path):
    file = saved(tmp_path, xliff1(unit1('<g id="1">Haus</g>', "<target>house</target>")))

    def place(job):
        file.write_text("edited")
        return [proposal(job.pairs[0][0], '<g id="1">house</g>')]

    with pytest.raises(ChangedOutputError):
        tag_document(file, file, place)
    assert file.read_text() == "edited"


def test_saving_a_file_unchanged_is_no_edit(tmp_path):
    source, output = saved(tmp_path, '{"a": "Open", "b": "New"}', "en.json"), saved(tmp_path, '{"a": "x"}', "de.json")
    translate_document(engine(meanwhile=lambda: output.write_text('{"a": "x"}')), source, output)
    assert json.loads(output.read_bytes()) == {"a": "x", "b": "Néw"}


def _android(body):
    return f"<resources>\n  {body}\n</resources>\n"


_SEGMENTS = seg(1, GOOD) + seg(2, BAD)
FILES = {
    "first.json": json.dumps({"b": BAD, "c": BAD, "a": GOOD}, indent=2),
    "last.json": json.dumps({"a": GOOD, "group": {"b": BAD}}),
    "only.json": json.dumps({"b": BAD}),
    "list.json": json.dumps({"steps": [BAD, GOOD]}),
    "objects.json": json.dumps({"b": {"message": BAD, "description": "x"}, "a": {"message": GOOD}}),
    "plural.json": json.dumps({"a": GOOD, "n_one": "{{count}} file", "n_other": "{{count}}: " + BAD}),
    "strings.xml": _android(f'<string name="b">{BAD}</string>\n  <string name="a">{GOOD}</string>'),
    "array.xml": _android(f'<string-array name="a"><item>{GOOD}</item><item>{BAD}</item></string-array>'),
    "page.md": f"# {GOOD}\n\n{BAD}\n\nThe end\n",
    "page.html": f'<p>{GOOD}</p>\r\n<p>{BAD}</p>\r\n<p><img alt="{BAD} now"></p>\r\n',
    "a.po": f'msgid "{GOOD}"\nmsgstr ""\n\nmsgid "{BAD}"\nmsgstr ""\n',
    "two.xlf": xliff2(unit2(GOOD) + unit2(BAD).replace('"1"', '"2"'), 'srcLang="en" trgLang="de"'),
    "copies.xlf": xliff1(
        unit1(GOOD + BAD, f'<seg-source>{_SEGMENTS}</seg-source><target state="new">{_SEGMENTS}</target>'),
        languages=ENGLISH,
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_a_failed_entry_is_missing_for_check_and_the_next_run_translates_it(tmp_path, name):
    source, output, clean = saved(tmp_path, FILES[name], name), tmp_path / "de" / name, tmp_path / "clean" / name
    for _ in range(2):
        assert any(each.result.error for each in translate_document(engine("Delete"), source, output).results)
    checked = check_files(*([output] if name.endswith((".po", ".xlf")) else [source, output]))
    assert "empty" in [problem.kind for each in checked for problem in each.result.problems]
    translate_document(engine(), source, output)
    translate_document(engine(), source, clean)
    assert "Délété" in output.read_text("utf-8")
    if name.endswith(".json"):
        assert json.loads(output.read_bytes()) == json.loads(clean.read_bytes())
    else:
        assert output.read_bytes() == clean.read_bytes()


def test_a_failed_block_that_a_person_then_translates_is_theirs(tmp_path):
    source, output = saved(tmp_path, FILES["page.md"], "en.md"), tmp_path / "de.md"
    translate_document(engine("Delete"), source, output)
    assert output.read_text("utf-8") == f"# Opén thé filé\n\n{BAD}\n\nThé énd\n"
    output.write_bytes(output.read_bytes().replace(BAD.encode(), b"Konto entfernen"))
    translate_document(engine(), source, output)
    assert output.read_text("utf-8") == "# Opén thé filé\n\nKonto entfernen\n\nThé énd\n"


@pytest.mark.parametrize(
    ("name", "content"), [("a.txt", "Datei\n{n, plural, one {x\n"), ("a.json", '["{n, plural, one {x"]')]
)
def test_a_failed_segment_gives_status_3(tmp_path, sample_engine, name, content):
    source = saved(tmp_path, content, name)
    for output in (tmp_path / "out", f"{tmp_path}/folder/"):
        assert run("translate", sample_engine, "-i", source, "-o", output) == 3


def test_lines_that_exist_in_a_folder_are_left_and_named(tmp_path, sample_engine, capsys):
    saved(tmp_path, "Datei\n", "docs/b.txt")
    reviewed = saved(tmp_path, "REVIEWED\n", "out/b.txt")
    arguments = "translate", sample_engine, "-i", tmp_path / "docs", "-o", tmp_path / "out"
    assert (run(*arguments), reviewed.read_text()) == (3, "REVIEWED\n")
    assert "b.txt exists and cannot be updated" in capsys.readouterr().err
    assert run(*arguments, "--overwrite") == 0 and reviewed.read_text() != "REVIEWED\n"


def test_near_matches_go_into_a_file_only_on_request(tmp_path):
    pair = {"en": "We will buy the company Zorblax in March.", "de": "Wir kaufen die Firma Zorblax im März."}
    source = saved(tmp_path, xliff1(unit1(pair["en"].replace("Zorblax", "Acme")), languages=ENGLISH))
    with engine(memories=saved(tmp_path, tmx(pair), "m.tmx")) as translator:
        translate_document(translator, source, tmp_path / "sent.xlf")
        translate_document(translator, source, tmp_path / "own.xlf", near_matches=True)
    assert b"Zorblax" not in (tmp_path / "sent.xlf").read_bytes()
    assert targets((tmp_path / "own.xlf").read_text("utf-8"))[-1] == pair["de"]


def test_a_forced_comparison_does_not_replace_the_test_set_that_it_reads(inputs, capsys):
    files = [saved(inputs, "Haus\n", f"runs/test.{language}") for language in ("de", "en")]
    assert run("compare", SAMPLE, "de", "en", "--test", "runs/test", "-o", "runs", "--force") == 2
    assert "which this run reads" in capsys.readouterr().err and all(file.exists() for file in files)


def test_the_decoder_does_not_write_over_its_input(inputs, sample_engine):
    ini = sample_engine / "model" / "moses.ini"
    assert run("decode", "-f", ini, "-i", "in.txt", "-n-best-list", "in.txt", "2") == 2
    assert (inputs / "in.txt").read_text() == "Datei\n"
