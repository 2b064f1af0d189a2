"""What a language model and DeepL are told of a text. The sample texts and their Russian are model-written."""

import json
import re
import shutil
from dataclasses import replace

import pytest

import mtrain_markup
from mtrain_markup.cli.main import main
from mtrain_markup.engines.outside.briefing import sendable
from mtrain_markup.engines.outside.settings import EngineSettings
from mtrain_markup.markup.context import Context, Notes
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.unit import Unit
from tests.engines.outside.test_services import address, chat_by, items_of, server  # noqa: F401
from tests.support import ROOT

# ruff: noqa: F811

POT = ROOT / "tests/fixtures/context.pot"
CYRILLIC = str.maketrans("abcdefghijklmnopqrstuvwyz", "абцдефгхийклмнопщрстувшыз")
FILES = {"one": "X1 файл", "few": "X1 файла", "many": "X1 файлов", "other": "X1 файла"}


def russian(fields):
    if "form" in fields and fields["text"].startswith("X1 file"):
        return FILES[fields["form"].partition(":")[0]]
    return {"button": "Открыть", "ticket status": "Открыта"}.get(
        fields.get("meaning"), fields["text"].translate(CYRILLIC)
    )


@pytest.fixture
def translate(server, tmp_path):
    """Gives the output, the kinds of its problems, and the fields of each text as it was first sent."""
    server.reply = chat_by(russian)

    def translate(name, content, kind="openai", **choices):
        (tmp_path / name).write_text(content, "utf-8")
        (output := tmp_path / f"ru-{name}").unlink(missing_ok=True)
        server.calls.clear()
        with mtrain_markup.load(address(server, kind), languages=("en", "ru"), **choices) as translator:
            summary = mtrain_markup.translate_document(translator, tmp_path / name, output, overwrite=True)
        told = list(items_of(server.calls[0]).values()) if kind == "openai" and server.calls else []
        return output.read_text("utf-8"), [each.kind for unit in summary.results for each in unit.result.problems], told

    return translate


@pytest.mark.parametrize("options", [{}, {"batch": 1}])
def test_equal_texts_and_plural_forms_are_worded_by_their_context(translate, options):
    output, kinds, _ = translate("a.pot", POT.read_text("utf-8"), engine_options=options)
    assert output.index('"Открыть"') < output.index('"Открыта"') and kinds == []
    assert '[0] "%(count)d файл"\nmsgstr[1] "%(count)d файла"\nmsgstr[2] "%(count)d файлов"' in output


def test_the_guide_shows_the_request_as_it_is_sent(translate, server):
    translate("a.pot", POT.read_text("utf-8"))
    guide = (ROOT / "docs/guide/engines.md").read_text("utf-8")
    system, user = (message["content"] for message in server.calls[0].body["messages"])
    assert system in guide and user in guide.replace("\n", "")


XLIFF_1 = """<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2"><file source-language="en"
original="/home/ann/a" datatype="plaintext"><body><trans-unit id="7" resname="share" maxwidth="30" size-unit="char">
<source>By <x id="1" equiv-text="{{user}}"/></source><note>A label</note><note from="meaning">author</note>
<note from="mtrain-markup">Old doubt</note><context-group><context context-type="sourcefile">src/a.ts</context>
</context-group></trans-unit></body></file></xliff>"""
XLIFF_2 = """<xliff version="2.0" xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="en"><file id="f">
<unit id="share"><notes><note category="location">src/a.ts:1</note><note>A label</note></notes>
<segment><source>By <ph id="1" disp="{{user}}"/></source></segment></unit></file></xliff>"""
ANDROID = """<resources xmlns:xliff="urn:oasis:names:tc:xliff:document:1.2"><!-- A section -->

<!-- A label [CHAR LIMIT=30] -->
<string name="share">By <xliff:g id="user" example="Bob">%1$s</xliff:g></string> <!-- not the next one's -->
<string name="other">Other</string></resources>"""
DESCRIBED = {"description": "A label", "placeholders": {"user": {"content": "$1", "example": "Bob"}}}


@pytest.mark.parametrize(
    ("name", "content", "placeholder", "more"),
    [
        ("a.xlf", XLIFF_1, "{{user}}", {"meaning": "author", "max_length": 30}),
        ("a.xlf", XLIFF_2, "{{user}}", {}),
        ("strings.xml", ANDROID, "%1$s, user, e.g. Bob", {"max_length": 30}),
        ("a.arb", json.dumps({"share": "By {user}", "@share": DESCRIBED}), "{user}, e.g. Bob", {}),
        (
            "messages.json",
            json.dumps({"share": {"message": "By $USER$"} | DESCRIBED}),
            "$USER$, e.g. Bob",
            {"key": "share.message"},
        ),
        ("a.json", json.dumps({"share": "By {{user}}", "_share.comment": "A label"}), "{{user}}", {}),
    ],
)
def test_each_format_tells_what_it_knows(translate, name, content, placeholder, more):
    first, *others = translate(name, content)[2]
    expected = {"text": "By X1", "key": "share", "comment": "A label", "X1": placeholder} | more
    assert {key: value for key, value in first.items() if key != "id"} == expected
    assert not any("comment" in each for each in others)


def test_a_page_goes_in_order_under_its_title_and_headings_without_its_code(translate, server):
    page = "# Tickets\n\n## States\n\nOpen\n\nRun `/home/ann/secret` at <b translate='no'>Zed</b> now.\n"
    told = translate("a.md", page)[2]
    assert [(each["text"], each.get("title"), each.get("heading")) for each in told] == [
        ("Tickets", "Tickets", None),
        ("States", None, "Tickets"),
        ("Open", None, "States"),
        ("Run X1 at X2 now.", None, None),
    ]
    translate("a.md", page, engine_options={"batch": 1, "concurrency": 1})
    alone = items_of(server.calls[2])[None]
    assert (alone["before"], alone["text"], alone["after"]) == ("States", "Open", "Run … at … now.")
    assert not [call for call in server.calls if "secret" in str(call.body) or "Zed" in str(call.body)]


def test_an_icu_plural_comes_back_with_each_form_worded(translate):
    output, kinds, told = translate("a.arb", '{"n": "{n, plural, one {# file} other {# files}}"}')
    assert json.loads(output)["n"] == "{n, plural, one {# файл} few {# файла} many {# файлов} other {# файла}}"
    assert kinds == [] and told[1]["form"] == "few: 2, 3, 4, 22"


def test_plural_forms_that_come_back_alike_are_flagged(translate, server):
    server.reply = chat_by(lambda fields: "X1 файлы")
    assert translate("a.json", '{"n_one": "{{count}} file", "n_other": "{{count}} files"}')[1] == ["plural-form"] * 3


def test_a_translation_past_its_limit_is_asked_for_again(translate, server):
    server.reply = chat_by(lambda fields: "Далее" if "may have 6" in fields.get("problem", "") else "Продолжить")
    assert 'msgstr "Далее"' in translate("a.pot", '#, max-length:6\nmsgid "Next"\nmsgstr ""\n')[0]


def test_saved_answers_are_keyed_by_what_was_told(translate, server, tmp_path):
    template = POT.read_text("utf-8")
    for content, sent in ((template, 7), (template, 0), (template.replace("a verb", "an order"), 1)):
        assert len(translate("a.pot", content, answers=tmp_path / "answers")[2]) == sent


def test_a_projects_instructions_and_peoples_translations_are_told(server):
    server.reply = chat_by(russian)
    pairs = [(parse(source), parse(target)) for source, target in (("Keep it", "Оставить"), ("Cart", "Корзина"))]
    context = Context(notes=Notes("drop"), instructions="Be informal.", previous=pairs[0], nearby=(pairs[1],))
    units = [Unit(parse("Drop it"), context), Unit(parse("Pay"), replace(context, previous=None))]
    with mtrain_markup.load(address(server, "openai"), languages=("en", "ru")) as translator:
        workload = translator.pipeline.estimate(units)
        assert (workload.segments, workload.characters, workload.usage.requests, server.calls) == (2, 10, 1, [])
        list(translator.pipeline.translate(units))
        assert translator.pipeline.estimate(units).usage.requests == 0
    system, user = (message["content"] for message in server.calls[0].body["messages"])
    assert "Be informal." in system and json.loads(user)["approved"] == [["Cart", "Корзина"]]
    assert [each.get("previous") for each in items_of(server.calls[0]).values()] == [["Keep it", "Оставить"], None]


def test_deepl_gets_each_comment_with_its_own_text_alone(translate, server):
    server.reply = lambda call: (
        200,
        {"translations": [{"text": each.translate(CYRILLIC)} for each in call.body["text"]]},
    )
    translate("a.pot", POT.read_text("utf-8"), "deepl")
    assert [(call.body["text"], call.body["context"]) for call in server.calls[:2]] == [
        (["Open"], '"Open": button; Button: a verb, at most 8 letters'),
        (["Open"], '"Open": ticket status; State of a ticket: an adjective'),
    ]
    translate("a.json", '{"menu": {"save": "Save", "quit": "Quit"}}', "deepl")
    assert [call.body["context"] for call in server.calls] == ['"Save": menu.save\n"Quit": menu.quit']


@pytest.mark.parametrize(
    ("note", "sent"),
    [
        ("See /home/ann/app/menu.py:12.", "See menu.py:12."),
        (r"i18n: file: C:\Users\Ann Lee\app\menu.ui", "i18n: file: menu.ui"),
        ("In (/Users/ann) and file:///home/ann/x.ui, or ~/work/app", "In (…) and x.ui, or …"),
        ("Yes/No and/or km/h, <b>a</b> <i>b</i>, %d/%d/%d, https://example.org/a/b", None),
    ],
)
def test_no_absolute_path_is_sent(note, sent):
    assert sendable(note) == (sent or note)


def test_released_answers_hold_unless_someone_says_how_a_text_is_meant(server, tmp_path, monkeypatch):
    identity = ["openai", "http://127.0.0.1:18529/v1", ["en", "de"], {}]  # of the stand-in that gave them
    monkeypatch.setattr(EngineSettings, "identity", json.dumps(identity))
    answers = shutil.copy(ROOT / "tests/fixtures/answers/version-1-chat.jsonl", tmp_path)
    server.reply = chat_by(lambda fields: "Offen")
    notes = [("Open", Notes()), ("Save %s now.", Notes("save")), ("Open", Notes(comment="An adjective"))]
    with mtrain_markup.load(address(server, "openai"), languages=("en", "de"), answers=answers) as translator:
        targets = translator.pipeline.translate([Unit(parse(text), Context(notes=own)) for text, own in notes])
        assert [each.render() for each in targets] == ["Öffnen", "%s jetzt speichern.", "Offen"]


@pytest.mark.parametrize(("name", "segments"), [("a.pot", 7), ("a.txt", 2)])
def test_a_dry_run_estimates_and_neither_sends_nor_writes(server, tmp_path, capfd, name, segments):
    (folder := tmp_path / "in").mkdir()
    (folder / name).write_text(POT.read_text("utf-8") if name == "a.pot" else "One\nTwo\n", "utf-8")
    before = set(tmp_path.rglob("*"))
    command = ["translate", address(server, "openai"), "--langs", "en", "ru", "--dry-run", "-i", str(folder / name)]
    assert main([*command, "-o", str(tmp_path / "out" / name), "--answers", str(tmp_path / "answers")]) == 0
    assert re.match(rf"It would send {segments} segments .* in 1 request, about \d+ input", capfd.readouterr().out)
    assert (server.calls, set(tmp_path.rglob("*"))) == ([], before)
