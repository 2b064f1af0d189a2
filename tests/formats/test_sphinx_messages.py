"""reStructuredText in Sphinx's PO files."""

import polib
import pytest

import mtrain_markup
from mtrain_markup.cli.main import main
from tests.formats.accenting import accenting
from tests.formats.developer import replacing, translation
from tests.formats.documents import saved
from tests.project.test_sites import ENGINE


def catalog(source, target="", place="../../guide.rst"):
    file = polib.POFile()
    file.metadata = {"Content-Type": "text/plain; charset=UTF-8", "Language": "de"}
    file.append(polib.POEntry(msgid=source, msgstr=target, occurrences=[(place, "1")] if place else []))
    return str(file)


def translated(folder, source, using, place="../../guide.rst"):
    return polib.pofile(translation(folder, "de.po", catalog(source, place=place), using=using))[0].msgstr


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("See `the shop <https://a.example/s>`_ now", "Séé `thé shóp <https://a.example/s>`_ nów"),
        ("Read :ref:`first steps <intro>`, then :doc:`setup`", "Réád :ref:`fírst stéps <intro>`, thén :doc:`setup`"),
        ("Set ``milk <b>`` to *true* in |name| [1]_ so::", "Sét ``milk <b>`` tó *trúé* ín |name| [1]_ só::"),
        ("Click :guilabel:`Save` or :func:`run <app.run>`", "Clíck :guilabel:`Sávé` ór :func:`run <app.run>`"),
        ("See `the list <spdx_>`__ now", "Séé `thé líst <spdx_>`__ nów #noqa"),
        ("See `it <a_>`_ and `it <b_>`_", "Séé `ít <a_>`__ ánd `ít <b_>`__ #noqa"),
        (
            "Use :meth:`run(x, to='a') <app.run>` for file:// too",
            "Úsé :meth:`run(x, to='a') <app.run>` fór file:// tóó",
        ),
        ("Add an `entry point`_ now", "Ádd án `éntrý póínt <entry point_>`_ nów #noqa"),
    ],
)
def test_shown_text_is_translated(tmp_path, source, expected):
    assert translated(tmp_path, source, accenting()) == expected


def test_markup_tells_the_syntax_where_no_place_does(tmp_path):
    assert translated(tmp_path, "See :ref:`this <a>` now", accenting(), place="") == "Séé :ref:`thís <a>` nów"
    assert translated(tmp_path, "See {ref}`this <a>` now", accenting(), place="") == "Séé {ref}`thís <a>` nów"


def test_markup_is_parted_from_a_word_that_it_touches(tmp_path):
    assert translated(tmp_path, "Set ``milk`` first", replacing(" first", "选项")) == "Set ``milk``\\ 选项"


@pytest.mark.parametrize(
    ("source", "target", "is_error"),
    [
        ("Run :command:`brew` now", "Starte :befehl:`brew`", True),
        ("Run :command:`brew` now", "Starte brew", True),
        ("See `the shop <https://a.example>`_ now", "Siehe `den Laden<https://a.example>`_", True),
        ("Set *this* first", "Setze * dies* zuerst", True),
        ("See :ref:`intro` now", "Siehe :ref:`Einleitung`", True),
        ("See :ref:`intro` now", "Siehe :ref:`die Einleitung <intro>`", False),
        ("A :term:`cat` sat", "Eine :term:`Katze` saß", False),
        ("See `it <https://a.example>`_ now", "Siehe `das <https://a.example>` _", True),
        ("Set ``milk`` first", "请设置``milk``选项", True),
        ("Set ``milk`` first", "请设置\\ ``milk``\\ 选项", False),
        ("Set **milk** first", "请设置**牛奶**选项", True),
        ("Set *milk* first", "请设置*牛奶*选项", True),
        ("Take 2*3*4 cups", "取2*3*4杯", False),
        ("See `it <https://a.example>`_ now", "Siehe `das <https://a.example`_", True),
        ("See `it <https://a.example>`_ now", "Siehe `das https://a.example>`_", True),
    ],
)
def test_check(tmp_path, source, target, is_error):
    checked = mtrain_markup.check_files(saved(tmp_path, catalog(source, target), "de.po"))
    assert any(found.severity == "error" for each in checked for found in each.result.problems) == is_error


@pytest.mark.parametrize(("page", "is_found"), [("a", False), ("b", True)])
def test_check_finds_a_changed_address(tmp_path, page, is_found):
    text = catalog("See `the shop <https://e.example/a>`_ now", f"Siehe `den Laden <https://e.example/{page}>`_ jetzt")
    checked = mtrain_markup.check_files(saved(tmp_path, text, "de.po"))
    assert any(each.result.problems for each in checked) == is_found


MILL = "Buy at `the mill <https://a.example>`_ or `Aldo <https://b.example>`_"


def page_of(*messages):
    file = polib.pofile(catalog("Go", "Geh", place="../../other.rst"))
    for source, target in messages:
        file.append(polib.POEntry(msgid=source, msgstr=target, occurrences=[("../../guide.rst", "1")]))
    return str(file)


def test_a_link_gets_the_address_of_a_name_that_is_translated(tmp_path):
    text = page_of((MILL, ""), ("Ask Aldo_, `the mill`_, `it <the mill_>`_ or Bert_", ""))
    assert polib.pofile(translation(tmp_path, "de.po", text, using=accenting()))[2].msgstr == (
        "Ásk `Aldo <https://b.example>`__, `thé míll <https://a.example>`__, `ít <https://a.example>`__ ór Bert_ #noqa"
    )


def test_a_name_stays_that_a_persons_translation_uses(tmp_path):
    text = page_of((MILL, ""), ("Ask Aldo_", "Frag Aldo_"))
    found = polib.pofile(translation(tmp_path, "de.po", text, using=accenting()))[1].msgstr
    assert found == "Búý át `thé míll <https://a.example>`_ ór `Aldo <https://b.example>`_"


def test_a_link_to_a_translated_name_is_found_and_repaired(tmp_path, capsys):
    text = page_of(
        (MILL, MILL.replace("the mill", "der Mühle")), ("Ask `the mill`_ or Aldo_", "Frag `the mill`_, Aldo_")
    )
    path = str(saved(tmp_path, text, "de.po"))
    assert main(["check", path]) == 3 and "'the mill' is translated" in capsys.readouterr().out
    assert main(["repair", path, "-o", str(tmp_path / "out.po")]) == 0
    assert polib.pofile(tmp_path / "out.po")[2].msgstr == "Frag `the mill <https://a.example>`__, Aldo_ #noqa"


def test_an_inline_target_is_named_as_left(tmp_path, capsys):
    path = str(saved(tmp_path, catalog("A _`slow oven` is best"), "de.po"))
    assert main(["translate", ENGINE, "--langs", "en", "de", "--threads", "1", "-i", path]) == 0
    assert "_`slow oven` is left untranslated" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("source", "target", "kinds"),
    [
        ("Ask the `tea shop`_", "Frag den `Teeladen`_", ["changed-address"]),
        ("Ask the `tea shop`_", "Frag den `Teeladen <tea shop_>`_", []),
        ("Ask the `tea shop`_", "Frag den `Teeladen`_ #noqa", []),
        ("Run it so::", "Starte es so:", ["changed-code"]),
        ("Run it so::", "这样运行：", []),
        ("Run it so::", "Lancez-le ainsi ::", []),
        ("Write E<lt>nameE<gt>", "Schreib E<kl>NameE<gt>", ["refused"]),
        ("Write E<lt>nameE<gt>", "Schreib E<laquo>NameE<raquo>", []),
    ],
)
def test_check_finds_a_changed_name_or_a_lost_sign(tmp_path, source, target, kinds):
    text = catalog(source, target, place="brew.1" if "E<" in source else "guide.rst")
    checked = mtrain_markup.check_files(saved(tmp_path, text, "de.po"))
    assert [found.kind for each in checked for found in each.result.problems] == kinds


def test_a_block_of_code_is_left_empty(tmp_path):
    prose = ["Start it so::", "Or so::", "Not shown::", "then it bakes.", "A loaf in\nthe oven"]
    messages = [prose[0], "for loaf in oven:\n    bake(loaf)", prose[1], "make bread", *prose[2:], ">>> rise"]
    text = page_of(*((each, "") for each in messages))
    found = polib.pofile(translation(tmp_path, "de.po", text, using=accenting()))
    assert [each.msgid for each in found[1:] if each.msgstr] == prose
