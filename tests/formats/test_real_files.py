"""Files that other tools wrote, read back by parsers that are not ours."""

import pytest
from lxml import etree

import mtrain_markup
from mtrain_markup.formats.corpus import open_corpus
from mtrain_markup.formats.documents import read_bilingual, read_document
from mtrain_markup.formats.input import Input
from mtrain_markup.workflows.documents import translate_document
from tests.formats.documents import translated, unit1, xliff1
from tests.support import ROOT, ChaoticDecoder, translator

SHARED = ROOT.parent / "shared"
FILES = sorted(SHARED.glob("files/*/*"))
MARKS = {"state", "subState", "conf", "origin", "origin-system", "percent", "text-match", "approved", "target-language"}


def all_but_targets(path):
    """What a document holds besides targets, their marks and our notes, as lxml reads it."""
    tree = etree.parse(path)
    ours = ["{*}note[@from='mtrain-markup']", "{*}note[@category='mtrain-markup']", "{*}doc-info", "{*}cmt"]
    for pattern in ["{*}trans-unit/{*}target", "{*}segment/{*}target", "{*}ignorable/{*}target", *ours]:
        for node in tree.findall(f".//{pattern}"):
            node.getparent().remove(node)
    return tree.docinfo.encoding, [
        (node.tag, (node.text or "").strip(), {key: value for key, value in node.items() if key not in MARKS})
        for node in tree.iter()
        if not str(node.tag).endswith("}notes")
    ]


@pytest.mark.parametrize("path", [path for path in FILES if path.suffix != ".tmx"], ids=lambda path: path.name)
def test_xliff_is_translated_without_loss(tmp_path, path):
    output = tmp_path / path.name
    decoder = ChaoticDecoder(1, keeps_first_word=True)  # An answer without any word would be refused.
    summary = translate_document(translator(decoder), path, output, overwrite=True, ignore_languages=True, strict=True)
    assert summary.results
    assert all_but_targets(output) == all_but_targets(path)
    for entry in read_document(Input(output)).entries():
        if entry.is_open:
            assert sorted(elements(entry.written_target)) == sorted(elements(entry.source.render()))


def elements(content):
    root = etree.fromstring(f"<r xmlns:xlf='x' xmlns:my='m' xmlns:fs='f' xmlns:its='i' xmlns:slr='s'>{content}</r>")
    return [(node.tag, sorted(node.items())) for node in root.iter(etree.Element)]


@pytest.mark.parametrize("path", [path for path in FILES if path.suffix == ".tmx"], ids=lambda path: path.name)
def test_every_unit_of_a_memory_is_read_and_trains(tmp_path, path):
    tree = etree.parse(path)
    etree.strip_elements(tree, "bpt", "ept", "ph", "it", "ut", with_tail=False)
    target = "de" if tree.xpath("//tuv[@xml:lang='de-de']") else "fr"
    expected = ["".join(unit.xpath("tuv[lang('en')]/seg")[0].itertext()) for unit in tree.iter("tu")]
    found = [
        etree.fromstring(f"<r>{pair.source.text}</r>").text for pair in read_bilingual(path, ("en-US", target)).pairs
    ]
    assert found == expected
    assert mtrain_markup.train(path, "en", target, tmp_path / "engine", max_tokens=500, threads=1).pairs == len(
        expected
    )


@pytest.mark.parametrize("name", ["segmented.xlf", "RB-11-Test01.xlf", "TS09-12-Test01.xlf", "Typo3Draft.xlf"])
def test_translate_toolkit_opens_the_results(tmp_path, name):
    reader = pytest.importorskip("translate.storage.xliff").xlifffile
    if not FILES:
        pytest.skip("needs ../shared/files")
    path, output = SHARED / "files" / "okapi" / name, tmp_path / name
    summary = translate_document(
        translator(ChaoticDecoder(1, keeps_first_word=True)), path, output, overwrite=True, ignore_languages=True
    )
    reviewable = {unit.xmlelement.get("id") for unit in reader.parsefile(str(output)).units if unit.isreview()}
    assert reviewable == {each.unit for each in summary.results}


def test_translate_toolkit_reads_target_and_state(tmp_path):
    reader = pytest.importorskip("translate.storage.xliff").xlifffile
    (unit,) = reader.parsestring(translated(tmp_path, xliff1(unit1('<g id="1">Haus</g> &amp; Hund')).encode())).units
    assert (unit.target, unit.isreview()) == ("house & dog", True)


@pytest.mark.parametrize("path", sorted(SHARED.glob("corpora/*/*.en")), ids=lambda path: path.parent.name + path.stem)
def test_sound_corpora_draw_no_warning(path, caplog):
    (other,) = [file.suffix[1:] for file in path.parent.glob(f"{path.stem}.??") if file != path]
    open_corpus(path.with_suffix(""), other, "en")
    assert not caplog.messages
