import pytest

import mtrain_markup
from mtrain_markup import InputError
from mtrain_markup.formats.corpus import open_corpus
from tests.formats.developer import complaints, engine, translation
from tests.formats.documents import saved

PLURAL = '#, c-format\nmsgid "Close the window"\nmsgid_plural "Close %d windows"\nmsgstr[0] ""\nmsgstr[1] ""\n'


def po(*messages, language="de", charset="UTF-8", more=""):
    header = f'msgid ""\nmsgstr ""\n"Language: {language}\\n"\n"Content-Type: text/plain; charset={charset}\\n"\n{more}'
    return "\n".join([header, *messages])


def message(source, target="", before=""):
    return f'{before}msgid "{source}"\nmsgstr "{target}"\n'


@pytest.mark.parametrize(
    ("flag", "source", "words", "target"),
    [
        ("c-format", "Open %sfile", {}, "Öffne %sDatei"),
        ("c-format", "Open %s now", {"now": "%"}, "Öffne %s%%"),
        ("c-format", "Open %<PRIu64> windows", {}, "Öffne %<PRIu64> Türen"),
        ("gcc-internal-format", "Open %qs and %<new file%>", {}, "Öffne %qs und %<new file%>"),
        ("scheme-format", "Open ~a and ~s", {"a": "ein"}, "Öffne ~a und ~s"),
        ("no-c-format", "Open 5% now", {}, "Öffne 5% now"),
        ("python-brace-format", "Open {0} now", {}, "Öffne {0} now"),
        ("java-format", "Open {0} now", {"now": "l'eau"}, "Öffne {0} l''eau"),
        ("markdown-text", "Open the **new file**", {}, "Öffne die **neue Datei**"),
        ("no-wrap", "Open\\tthe file\\n", {}, "Öffne\\tdie Datei\\n"),
        ("no-wrap", "Open and close", {"and": "&"}, "Öffne & schließe"),
    ],
)
def test_the_flags_say_what_is_syntax(tmp_path, flag, source, words, target):
    found = translation(tmp_path, "a.po", po(message(source, before=f"#, {flag}\n")), using=engine(**words))
    assert found == po(message(source, target, f"#, fuzzy, {flag}\n"))


@pytest.mark.parametrize(
    ("header", "source", "target"),
    [
        ("", "_Close", "S_chließe"),
        ("", "Close the &Window", "Schließe die &Tür"),
        ('"X-Accelerator-Marker: ~\\n"\n', "~close", "s~chließe"),
        ("", "Close the user_id", "Schließe die user_id"),
    ],
)
def test_access_keys_are_recognized_without_a_flag(tmp_path, header, source, target):
    found = translation(tmp_path, "a.po", po(message(source), more=header), using=engine(Window="Tür"))
    assert f'msgstr "{target}"' in found


@pytest.mark.parametrize(
    ("language", "forms"),
    [
        ("de", ["die Tür", "%d Türen"]),
        ("ja", ["%d Türen"]),
        ("ru", ["%d Türen"] * 3),
        ("pl", ["die Tür", *["%d Türen"] * 2]),
    ],
)
def test_a_template_gets_the_plural_forms_of_the_target_language(tmp_path, language, forms):
    found = translation(tmp_path, "a.pot", po(PLURAL, language=""), using=engine(language))
    assert f"nplurals={len(forms)};" in found and f"Language: {language}" in found
    written = [line.replace(" ", "") for line in found.splitlines() if line.startswith("msgstr[")]
    assert written == [f'msgstr[{number}]"Schließe{form}"'.replace(" ", "") for number, form in enumerate(forms)]
    assert not complaints(tmp_path / "a.pot", tmp_path / "out" / "a.pot")


def test_a_translation_that_would_break_the_program_is_not_written(tmp_path, caplog):
    content = po(message("Open {0} now", before="#, python-brace-format\n"))
    assert translation(tmp_path, "a.po", content, using=engine(now="a{1}b")) == content
    assert "(line 7): the translation would damage the markup" in caplog.text


def test_fuzzy_finished_and_obsolete_messages_stay(tmp_path):
    content = po(message("Open", "Auf", "#, fuzzy\n"), message("Close", "Zu"), '#~ msgid "new"\n#~ msgstr ""\n')
    assert translation(tmp_path, "a.po", content) == content
    assert 'msgstr "Schließe"' in translation(tmp_path, "a.po", content, overwrite=True)


def test_a_doubt_becomes_a_comment(tmp_path):
    content = po(message("Open <b>the</b> file", before="# Ann's note\n#: a.c:1\n"))
    found = translation(tmp_path, "a.po", content, using=engine(threshold=1.0))
    assert "# Ann's note\n# mtrain-markup: Check the place of <b>.\n#: a.c:1\n#, fuzzy\n" in found


def test_a_template_updates_the_file_that_exists(tmp_path):
    template = po(message("Open"), message("Close"), message("file"), message("window"), language="")
    kept, gone = message("Open", "Auf", "# Ann's note\n"), message("Quit", "Ende")
    existing = po(kept, message("Close"), gone, '#~ msgid "window"\n#~ msgstr "Fenster"\n')
    new = [message(*pair, "#, fuzzy\n") for pair in (("Close", "Schließe"), ("file", "Datei"))]
    assert translation(tmp_path, "a.pot", template, existing) == po(
        kept, *new, message("window", "Fenster"), '#~ msgid "Quit"\n#~ msgstr "Ende"\n'
    )


def test_a_file_in_another_language_is_refused(tmp_path):
    with pytest.raises(InputError, match="the translation is in fr"):
        translation(tmp_path, "a.po", po(message("Open"), language="fr"))


def test_a_charset_that_cannot_hold_the_translation_gives_way_to_utf_8(tmp_path, caplog):
    found = translation(
        tmp_path, "a.po", po(message("café"), charset="ISO-8859-1").encode("latin-1"), using=engine(café="кафе")
    )
    assert found.decode() == po(message("café", "кафе", "#, fuzzy\n"))
    assert "The output is UTF-8" in caplog.text


def test_a_singular_may_spell_out_its_number(tmp_path):
    plural = '#, c-format\nmsgid "%d file"\nmsgid_plural "%d files"\nmsgstr[0] "Eine Datei"\nmsgstr[1] "%s Dateien"\n'
    singular, other, header = mtrain_markup.check_files(saved(tmp_path, po(plural), "de.po"))
    assert "Plural-Forms" in header.result.problems[0].message
    assert not singular.result.problems and other.result.problems[0].severity == "error"


def test_only_approved_translations_are_a_corpus(tmp_path):
    saved(tmp_path, po(message("Open", "Auf", "#, fuzzy\n"), message("Close", "Zu"), message("file")), "de.po")
    saved(tmp_path, po(message("Close", "Fermer"), language="fr"), "fr.po")
    assert [(a.text, b.text) for a, b in open_corpus(tmp_path, "en", "de").pairs()] == [("Close", "Zu")]
    assert [(a.text, b.text) for a, b in open_corpus(tmp_path, "de", "en").pairs()] == [("Zu", "Close")]
