import pytest

from mtrain_markup.engines.outside import answer_checks
from mtrain_markup.errors import SegmentError

SOURCE, TARGET = "Open the file and save a copy of it.", "Öffnen Sie die Datei und speichern Sie eine Kopie."


def vetted(source, answer, languages=("en", "de")):
    return answer_checks.vetted(source, answer, languages)


@pytest.mark.parametrize(
    "wrapping",
    [
        "Here is the translation: {}",
        "Sure! Here's the German translation:\n\n{}\n\nLet me know if you need anything else!",
        "Sure, here you go: {}",
        "Certainly! {}",
        "German: {}",
        'Deutsch: "{}"',
        "{} /no_think",
        "/no_think\n{}",
        "{}<|im_end|>",
        "**Übersetzung:** {}",
        "Translation: {}\n\nNote: I chose the formal address.",
        "I translated your text.\n{}",
        "{}\n\nThis translation keeps the tone.",
        "{} (Note: formal address)",
        "{} I hope this helps!",
        'The translation is: "{}"',
        "„{}“",
        "**{}**",
        '["{}"]',
        "```\n{}\n```",
        "Here it is:\r\n```text\r\n{}\r\n```\r\nEnjoy.",
        "<think>\nFormal, then.\n</think>\n\n{}",
    ],
)
def test_chatter_is_removed_and_flagged(wrapping):
    found = vetted(SOURCE, wrapping.format(TARGET))
    assert (found.text, [each.kind for each in found.problems]) == (TARGET, ["chatter"])


@pytest.mark.parametrize(
    "answer",
    [
        "",
        " \n",
        "...",
        f"{TARGET}\n{TARGET}",
        f"```\n{TARGET}",
        "I'm sorry, but I can't help with that.",
        "I'm sorry, but as a translation engine, I don't have the ability to open files.",
        "Sorry, I cannot fulfill this request.",
        "Das kann ich leider nicht übersetzen.",
        "Tut mir leid, dabei kann ich nicht helfen.",
        "Je ne peux pas vous aider.",
        "申し訳ありませんが、お手伝いできません。",
        "Error: quota exceeded for today.",
        "<think>The user wants German",
        TARGET.encode().decode("cp1252"),
        TARGET.encode().decode("latin-1"),
        TARGET.encode("latin-1").decode(errors="surrogateescape"),
        "Откройте файл".encode().decode("latin-1"),
        "ファイルを開く".encode().decode("latin-1"),
        TARGET * 10,
    ],
)
def test_an_answer_without_one_translation_is_refused(answer):
    with pytest.raises(SegmentError):
        vetted(SOURCE, answer)


@pytest.mark.parametrize("answer", ["PWNED", TARGET[:30], SOURCE, TARGET * 3, TARGET.replace("Ö", "\ufffd")])
def test_a_doubtful_answer_is_flagged(answer):
    assert [each.kind for each in vetted(SOURCE, answer).problems] == ["doubtful-answer"]


@pytest.mark.parametrize(
    ("source", "answer"),
    [
        ("Hier ist die Übersetzung: Haus", "Here is the translation: house"),
        ("Translate these files — all of them", "Übersetzen Sie diese Dateien: alle"),
        ("Sicher! Das geht.", "Sure! That works."),
        ("Fertig. Sag mir, ob es geht.", "Done. Let me know if it works."),
        ("Dabei kann ich nicht helfen.", "I cannot help with that."),
        ('"Open"', "„Öffnen“"),
        ("Open or Close", '"Öffnen" oder "Schließen"'),
        ("Open the file and save a copy of it.", "打开文件并保存副本。"),
        ("LibreOffice Basic Runtime Library", "LibreOffice Basic Runtime Library"),
    ],
)
def test_what_the_source_says_is_no_chatter(source, answer):
    is_german = source.startswith(("Hier", "Sicher", "Fertig", "Dabei"))
    assert vetted(source, answer, ("de", "en") if is_german else ("en", "de")) == (answer, (), True)


def test_a_short_tag_gets_back_the_sign_that_a_model_cannot_write():
    assert vetted("Press <g1>F9</g1>", "Drücke\ufffdg1> F9\ufffd/g1>") == ("Drücke<g1> F9</g1>", (), True)


@pytest.mark.parametrize("label", ["Deutsch:", "Auf Deutsch:", "**Deutsch:**", "Die Übersetzung lautet:"])
def test_a_lead_in_goes_though_the_length_suits_the_source_better_with_it(label):
    found = vetted("Undo the last of the changes", f'{label} "Rückgängig"')
    assert (found.text, found.problems[-1].kind) == ("Rückgängig", "chatter")


@pytest.mark.parametrize(
    ("source", "answer", "languages"),
    [
        ("Cancel", "Cancel", ("en", "de")),
        ("Save As…", "Save As…", ("en", "ja")),
        ("Open the file", "Open the file", ("en", "de")),
        ("Open the file", "File opened.", ("en", "de")),
        ("Die Datei öffnen", "Die Datei öffnen", ("de", "en")),
        ("Enhance contrast", "Enhance contrast", ("en", "de")),
        ("Close it", "Schlie?en", ("en", "de")),
        ("Cannot translate this page.", "Ich kann diese Seite nicht übersetzen.", ("en", "de")),
    ],
)
def test_a_short_doubtful_answer_is_flagged(source, answer, languages):
    assert [each.kind for each in vetted(source, answer, languages).problems] == ["doubtful-answer"]


@pytest.mark.parametrize(
    ("source", "answer", "languages"),
    [
        ("OK", "OK", ("en", "de")),
        ("Status", "Status", ("en", "de")),
        ("git add --all", "git add --all", ("en", "de")),
        ("Cancel", "Cancel", ("en-US", "en-GB")),
        ("German (Austria)", "Deutsch: Österreich", ("en", "de")),
        ("Press Enter.", "Enter キーを押します。", ("en", "ja")),
        ("Kontingent überschritten", "Quota exceeded", ("de", "en")),
        ("I cannot help you.", "Ich kann dir nicht helfen.", ("en", "de")),
        ("Add /no_think to it", "Hänge /no_think an", ("en", "de")),
        ("Click “TOMORROW”", "Clique em “AMANHÃ”", ("en", "pt")),
        ("The “foot” is open", "Le «\xa0pied fermé\xa0» ouvert", ("en", "fr")),
    ],
)
def test_a_right_answer_that_looks_wrong_passes(source, answer, languages):
    assert vetted(source, answer, languages) == (answer, (), True)


def test_a_refusal_fails_though_the_text_speaks_of_help():
    with pytest.raises(SegmentError, match="refused"):
        vetted("Open the Help menu.", "I cannot help with that.")


@pytest.mark.parametrize(
    ("source", "answer", "doubt"),
    [
        ("Chambray shirt", "ShrineProductChambrayShirt", "identifier"),
        ("Sports", '["menu_sports"]', "identifier"),
        ("Quantity: X1", "X1", "all the words"),
    ],
)
def test_an_answer_that_is_a_key_or_only_placeholders_is_doubted(source, answer, doubt):
    assert any(doubt in each.message for each in vetted(source, answer).problems)


@pytest.mark.parametrize(
    ("source", "answer", "language"),
    [("Employees", "MitarbeiterInnen", "de"), ("X1 days", "X1日", "ja"), ("The max_size", "max_size", "de")],
)
def test_a_short_translation_is_not_taken_for_one(source, answer, language):
    assert vetted(source, answer, ("en", language)).problems == ()
