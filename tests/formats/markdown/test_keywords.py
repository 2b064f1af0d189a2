"""What `check` finds in the syntax around a page's texts, and what `repair` restores of it."""

import pytest

import mtrain_markup
from tests.formats.accenting import findings
from tests.formats.documents import saved


@pytest.mark.parametrize(
    ("page", "ours", "theirs", "kind"),
    [
        ("---\ntitle: A\nlayout: {}\n---\n", "post", "Beitrag", "changed-code"),
        (":::tip[A{}\nB\n:::\n", "]", "", "renamed"),
        ('<TabItem value="{}" label="A">\n\nB\n\n</TabItem>\n', "apple", "Apfel", "changed-code"),
        ("import {} from './a';\n\nB\n", "Tabs", "Reiter", "changed-code"),
        ("B\n{{: .{} }}\n", "warning", "Warnung", "changed-code"),
        ("$$\n{} = m\n$$\n\nB\n", "force", "Kraft", "changed-code"),
        ("## A {{#{}}}\n", "start", "anfang", "changed-address"),
        ('{{{{< clip title="{}" >}}}}\n', "Beans", 'Die "Bohnen"', "invented"),
        ("$$\n\\text{{{}}} = m\n$$\n\nB\n", "force", "Kraft", None),
        ("import Tabs from '{}/a';\n\nB\n", ".", "..", None),
        ('{{{{< figure src={0}.png link="{0}" >}}}}\n\nB\n', "pier", "steg", None),
    ],
)
def test_a_change_in_the_syntax_is_found(tmp_path, page, ours, theirs, kind):
    assert [kind for _, kind in findings(tmp_path, page.format(ours), page.format(theirs))] == [kind] * bool(kind)


def repaired(folder, source, target):
    files = saved(folder, source, "en.md"), saved(folder, target, "de.md")
    mtrain_markup.repair_files(*files, output=files[1])
    return files[1].read_text("utf-8")


@pytest.mark.parametrize(
    ("page", "ours", "theirs"),
    [
        (":::@[%]\n%\n:::\n", "tip", "Tipp"),
        ('!!! @ "%"\n\n    %\n', "warning", "Warnung"),
        ("> [!@]\n> %\n", "note", "HINWEIS"),
        ("{{< @ >}}\n%\n{{< /@ >}}\n", "note", "hinweis"),
        ("<@>\n\n%\n\n</@>\n", "Note", "Hinweis"),
        ("```{@}\n%\n```\n", "note", "hinweis"),
        ("{@}`intro` %\n", "ref", "verweis"),
    ],
)
def test_repair_restores_a_translated_keyword(tmp_path, page, ours, theirs):
    source, target = page.replace("%", "Hot"), page.replace("%", "Heiß")
    assert repaired(tmp_path, source.replace("@", ours), target.replace("@", theirs)) == target.replace("@", ours)


def test_repair_leaves_keywords_that_it_cannot_pair(tmp_path):
    target = ":::Achtung\nHeiß\n:::\n"
    assert repaired(tmp_path, ":::tip\nWarm\n:::\n\n:::danger\nHot\n:::\n", target) == target


@pytest.mark.parametrize(
    ("target", "expected"), [("**注意：**門\n", "**注意**：門\n"), ("Die __Datei__en\n", "Die **Datei**en\n")]
)
def test_repair_makes_emphasis_close(tmp_path, target, expected):
    assert repaired(tmp_path, "**Note:** the gate\n", target) == expected


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("Run :command:`brew` now.", "Nun :befehl:`brew` starten.", "Nun :command:`brew` starten."),
        ("See :ref:`it <a>`, :doc:`b`.", "Zu :wo:`dem <a>`, :doc: `b`.", "Zu :ref:`dem <a>`, :doc:`b`."),
        ("See :ref:`intro`.", "参见：ref：`intro`。", "参见\\\\ :ref:`intro`。"),
        ("Set ``milk`` first.", "先设置``milk``选项。", "先设置\\\\ ``milk``\\\\ 选项。"),
        ("See :ref:`a`, :doc:`b`.", "Zu :wo:`b`, :was:`a`.", "Zu :wo:`b`, :was:`a`."),
    ],
)
def test_repair_restores_the_roles_of_a_message(tmp_path, source, target, expected):
    header = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n\n'
    file = saved(tmp_path, f'{header}#: guide.rst:1\nmsgid "{source}"\nmsgstr "{target}"\n', "de.po")
    mtrain_markup.repair_files(file, output=file)
    assert f'msgstr "{expected}"' in file.read_text("utf-8")


@pytest.mark.parametrize(
    ("theirs", "kinds"),
    [("for Ding in Korb: say('Hi') # all", ["changed-code"]), ("for item in basket: say('Hallo') # alle", [])],
)
def test_changed_code_in_a_shortcode_is_found(tmp_path, theirs, kinds):
    page = "A\n\n{{< highlight python >}}\n@\n{{< /highlight >}}\n"
    found = findings(tmp_path, page.replace("@", "for item in basket: say('Hi') # all"), page.replace("@", theirs))
    assert [kind for _, kind in found] == kinds


@pytest.mark.parametrize(
    ("page", "closing"),
    [
        (":::tip\n\n%\n\n@%\n", ":::\n\n"),
        (":::tip\n%\n\n- %\n@", ":::\n"),
        ("::::tip\n:::note\n%\n:::\n\n```\nrun\n```\n@## %\n", "::::\n\n"),
        ("- %\r\n\r\n  :::tip\r\n  %\r\n\r\n@- %\r\n", "  :::\r\n\r\n"),
        ("/// note | %\n\n%\n\n@%\n", "///\n\n"),
    ],
)
def test_repair_puts_a_lost_closing_line_back(tmp_path, page, closing):
    source, target = page.replace("%", "Hot").replace("@", closing), page.replace("%", "Heiß")
    expected = target.replace("@", closing).replace("\r", "")
    assert repaired(tmp_path, source, target.replace("@", "")) == expected


@pytest.mark.parametrize(
    ("source", "target"),
    [
        (":::tip\n\nHot\n\n:::\n\nCold\n", ":::tip\n\nHeiß\n\nWarm\n\nKalt\n"),
        (":::tip\n\nHot\n\n:::\n\nCold\n", ":::tip\n\nHeiß :::\n\nKalt\n"),
        (":::tip\n\nHot\n\n:::\n\n***\n\nCold\n", ":::tip\n\nHeiß\n\n***\n\nKalt\n"),
    ],
)
def test_repair_does_not_guess_where_a_box_ends(tmp_path, source, target):
    assert repaired(tmp_path, source, target) == target
