"""Slides, notes, charts and SmartArt."""

import re

import pptx as python_pptx

from tests.formats.developer import engine, replacing
from tests.formats.office.files import drawn, pptx, related, root, shape, shown, texts_of, translated, xml_of


def test_runs_are_merged_and_links_fields_and_breaks_stay(tmp_path):
    link = '<a:r><a:rPr><a:hlinkClick r:id="rId1" tooltip="Open"/></a:rPr><a:t>window</a:t></a:r>'
    number = '<a:fld id="1" type="slidenum"><a:t>1</a:t></a:fld>'
    content = drawn("Op", 'lang="en-US" err="1"') + drawn("en the ", 'dirty="0"') + drawn("file", 'b="1"')
    content += f"<a:br/>{drawn('Close the ')}{link}{drawn(' ')}{number}<a:endParaRPr/>"
    output = translated(tmp_path, pptx(shape(content), [("hyperlink", "https://example.org/")]))
    expected = 'Öffne die <b>Datei</b><br/>Schließe die <a href="https://example.org/">Tür</a> <field type="slidenum"/>'
    assert texts_of(output) == [expected, "Öffne"]
    assert set(re.findall(' lang="(.*?)"', xml_of(output))) == {"de-DE"}
    assert '<a:endParaRPr lang="de-DE"/></a:p>' in xml_of(output)


def test_labels_are_translated_once_and_their_copies_agree(tmp_path, caplog):
    def cells(kind, formula, value):
        points = f"<c:{kind}Cache><c:pt idx='0'><c:v>{value}</c:v></c:pt></c:{kind}Cache>"
        return f"<c:{kind}Ref><c:f>{formula}</c:f>{points}</c:{kind}Ref>"

    series = (
        f"<c:ser><c:cat>{cells('str', 'the!A2', 'the file')}</c:cat><c:val>{cells('num', 'B2', '1.5')}</c:val></c:ser>"
    )
    node = root("a:x", f"<a:p>{drawn('the window')}</a:p>")
    members = {"ppt/chart.xml": root("c:chartSpace", series * 2), "ppt/data.xml": node, "ppt/drawing.xml": node}
    kinds = [("diagramDrawing", "../drawing.xml"), ("chart", "../chart.xml"), ("diagramData", "../data.xml")]
    output = translated(tmp_path, pptx("", kinds, members))
    assert texts_of(output) == ["die Datei", "die Tür"]
    assert re.findall("<c:v>(.*?)<", xml_of(output, "ppt/chart.xml")) == ["die Datei", "1.5"] * 2
    assert shown(output, "ppt/drawing.xml") == ["die Tür"]
    assert "workbooks" in caplog.text


def test_a_masters_prompts_stay_and_its_fixed_text_is_translated(tmp_path):
    master = shape(drawn("Open"), placeholder='<p:ph type="title"/>') + shape(drawn("the file"))
    members = {
        "ppt/_rels/presentation.xml.rels": related(("slide", "slides/slide1.xml"), ("slideMaster", "master.xml")),
        "ppt/master.xml": root("p:sldMaster", master),
    }
    assert shown(translated(tmp_path, pptx("", others=members)), "ppt/master.xml") == ["Open", "die Datei"]


def test_a_real_deck_keeps_its_order_and_mirrors_inherited_alignment(tmp_path):
    deck = python_pptx.Presentation()
    for text in ("Open", "Close"):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = text, "the file"
    slide.notes_slide.notes_text_frame.text = "the window"
    order = deck.part._element.sldIdLst
    order.insert(0, order[1])
    deck.save(tmp_path / "deck.pptx")
    content = (tmp_path / "deck.pptx").read_bytes()
    assert texts_of(translated(tmp_path, content, engine())) == [
        "Schließe",
        "die Datei",
        "die Tür",
        "Öffne",
        "die Datei",
    ]
    (tmp_path / "ar").mkdir()
    output = translated(tmp_path / "ar", content, replacing("the file", "الملف", "ar"))
    assert re.findall("<a:pPr (.*?)/>", xml_of(output)) == ['rtl="1"', 'rtl="1" algn="r"']


def test_old_and_new_comments_are_translated(tmp_path):
    old = root("p:cmLst", '<p:cm authorId="0"><p:pos x="1" y="1"/><p:text>the file &amp; the window</p:text></p:cm>')
    new = f"<p:txBody><a:p>{drawn('the file')}</a:p></p:txBody>"
    new = root("p:cmLst", f"<p:cm><p:replyLst><p:reply>{new}</p:reply></p:replyLst>{new}</p:cm>")
    parts = {"ppt/comments/old.xml": old, "ppt/comments/new.xml": new}
    links = [("comments", name.replace("ppt", "..")) for name in parts]
    output = translated(tmp_path, pptx(shape(drawn("Open")), links, parts))
    assert "<p:text>die Datei &amp; die Tür</p:text>" in xml_of(output, "ppt/comments/old.xml")
    assert shown(output, "ppt/comments/new.xml") == ["die Datei"] * 2
