"""What the page is told, which must be what the commands say."""

import json
from types import SimpleNamespace

import pytest

from mtrain_markup import Result, check
from mtrain_markup.server.engines import Pair
from mtrain_markup.server.jobs import JobOutcome
from mtrain_markup.server.page_jobs import rows_of
from mtrain_markup.server.service import Service
from tests.faults.commands import run
from tests.server.support import KEY, SOURCE, XLIFF, until

AUTHORIZED = {"Authorization": f"Bearer {KEY}"}
DAMAGED = [
    ("%s hat %d Dateien.", "%d files has %s."),
    ("%1$s und %2$s", "%2$s and %1$s"),
    (SOURCE, "Open the file."),
    ("<b>Speichern</b> Sie die <i>Datei</i>", "Save the <em>file</em>"),
    ("Hallo {name}", "Hello {Name}"),
    ("Die Datei", ""),
]


def sent(server, name, content):
    reply = server.post("/page/files", files={"file": (name, content)}, headers=AUTHORIZED).json()
    route = f"/page/files/{reply['token']}"
    until(lambda: "counts" in (found := server.get(route).json()) or found["failure"])
    return reply | server.get(route).json() | {"rows": server.get(f"{route}/rows").json()}


@pytest.mark.parametrize("job", ["check", "repair"])
def test_the_page_gives_the_commands_result_on_a_batch(server, sample_engine, tmp_path, job):
    sources, targets = zip(*DAMAGED, strict=True)
    for name, lines in (("a.de", sources), ("a.en", targets)):
        (tmp_path / name).write_text("\n".join(lines) + "\n", "utf-8")
    more = ("--model", sample_engine, "-o", tmp_path / "out") if job == "repair" else ()
    run(job, tmp_path / "a.de", tmp_path / "a.en", "--report", tmp_path / "report", *more)
    records = list(map(json.loads, (tmp_path / "report").read_text("utf-8").splitlines()))
    body = {"source_language": "de", "target_language": "en", "sources": sources, "targets": targets}
    rows = server.post(f"/page/rows/{job}", json=body, headers=AUTHORIZED).json()
    assert [row["text"] for row in rows] == [each["target"] for each in records]
    found = [[message for severity, _, message in row["notes"] if severity != "note"] for row in rows]
    assert found == [[problem["message"] for problem in each["problems"]] for each in records]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", "ファイルを開いてから、設定を保存してください。", "a.txt seems to be in Japanese"),
        ("a.md", "Ouvrez le fichier, puis enregistrez tous vos réglages.", "a.md seems to be in French"),
        ("a.txt", "\n\n12\n", "a.txt has no text"),
        ("a.html", "<html><body><img src='a.png'></body></html>", "a.html has no text"),
    ],
)
def test_a_file_that_cannot_be_translated_gets_the_cause(server, sample_engine, tmp_path, capfd, name, content, cause):
    found = sent(server, name, content.encode())
    assert (found.get("caution") or found["failure"]).startswith(cause)
    (tmp_path / name).write_text(content, "utf-8")
    run("translate", sample_engine, "-i", tmp_path / name, "-o", tmp_path / f"out-{name}")
    assert cause in capfd.readouterr().err


def test_a_renamed_tag_is_told_from_a_missing_one():
    problems = check("<b>Save</b> the <i>file</i>", "Speichern Sie die <em>Datei</em>")
    assert {each.message for each in problems} == {"<b>…</b> is missing", "<i> has become <em>"}


def test_rows_have_the_syntaxes_that_the_engine_remembers():
    pair, outcome = Pair("en", "de"), JobOutcome(Result("**a**", source="**b**"))
    engines = SimpleNamespace(translators={pair: SimpleNamespace(syntaxes={"markdown"})})
    (row,) = rows_of(lambda _: [outcome], pair, engines)
    assert [each.kind for each in row["target"][::2]] == ["open", "close"]


def test_a_translated_file_shows_its_problems(server):
    found = sent(server, "done.xlf", XLIFF.replace(b"</source>", b"</source><target>Open the file.</target>"))
    assert found["counts"]["to look at"] == 1 and found["rows"][0]["notes"][0][:2] == ["error", "missing"]


@pytest.mark.parametrize("length", [60, 300])
def test_long_names_stay_apart(server, length):
    first, second = (sent(server, f"{start}{'ä' * length}.txt", SOURCE.encode())["name"] for start in "ab")
    assert (first[0], second[0], first[-7:]) == ("a", "b", ".en.txt")


def test_chinese_is_listed_as_weblate_knows_it():
    listed = Service([Pair("en", "zh-CN"), Pair("de", "zh_TW")], None, None).listed_pairs
    assert listed == [("en", "zh-CN"), ("en", "zh-Hans"), ("en", "zh"), ("de", "zh-TW"), ("de", "zh-Hant")]


def test_libretranslates_html_keeps_code(server):
    text = "Öffnen Sie die <code>Datei</code>."
    assert server.translate(text, format="html").json()["translatedText"] == "Open the <code>Datei</code>."
    assert server.translate(text).json()["translatedText"] == "Open the <code>file</code>."
