"""Small Word and PowerPoint files, made from the XML of their content, and the way back to that."""

import io
import re
import zipfile

from benchmarks.office_judge import office, parts
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.office.file import OfficeFile
from mtrain_markup.workflows.documents import translate_document
from tests.formats.developer import engine
from tests.formats.documents import saved

SCHEMAS = "http://schemas.openxmlformats.org"
RELATIONSHIPS = f"{SCHEMAS}/officeDocument/2006/relationships"
NAMESPACES = (
    f'xmlns:w="{SCHEMAS}/wordprocessingml/2006/main" xmlns:a="{SCHEMAS}/drawingml/2006/main" '
    f'xmlns:p="{SCHEMAS}/presentationml/2006/main" xmlns:c="{SCHEMAS}/drawingml/2006/chart" xmlns:r="{RELATIONSHIPS}" '
    f'xmlns:mc="{SCHEMAS}/markup-compatibility/2006" xmlns:m="{SCHEMAS}/officeDocument/2006/math" '
    f'xmlns:wp="{SCHEMAS}/drawingml/2006/wordprocessingDrawing" xmlns:v="urn:schemas-microsoft-com:vml"'
)
DOCUMENT, SLIDE = "word/document.xml", "ppt/slides/slide1.xml"


def root(name, content):
    return f"<{name} {NAMESPACES}>{content}</{name}>"


def related(*relationships):
    """Each is a kind and a target. Their identifiers count from rId1."""
    rows = (
        f'<Relationship Id="rId{number}" Type="{RELATIONSHIPS}/{kind}" Target="{target}"'
        + (' TargetMode="External"/>' if "://" in target else "/>")
        for number, (kind, target) in enumerate(relationships, 1)
    )
    return f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{"".join(rows)}</Relationships>'


def packed(members):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return stream.getvalue()


def docx(body, relationships=(), others=()):
    members = {
        "_rels/.rels": related(("officeDocument", DOCUMENT)),
        DOCUMENT: root("w:document", f"<w:body>{body}</w:body>"),
        "word/_rels/document.xml.rels": related(*relationships),
    }
    return packed(members | dict(others))


def pptx(shapes, relationships=(), others=()):
    members = {
        "_rels/.rels": related(("officeDocument", "ppt/presentation.xml")),
        "ppt/presentation.xml": root("p:presentation", '<p:sldIdLst><p:sldId r:id="rId1"/></p:sldIdLst>'),
        "ppt/_rels/presentation.xml.rels": related(("slide", "slides/slide1.xml")),
        SLIDE: root("p:sld", f"<p:cSld><p:spTree>{shapes}</p:spTree></p:cSld>"),
        "ppt/slides/_rels/slide1.xml.rels": related(*relationships),
    }
    return packed(members | dict(others))


def run(text, properties=""):
    own = f"<w:rPr>{properties}</w:rPr>" if properties else ""
    return f'<w:r>{own}<w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*content):
    """A piece that is no XML is a plain run."""
    return f"<w:p>{''.join(each if each.startswith('<') else run(each) for each in content)}</w:p>"


def field(instruction, result=None):
    """Without a result, only the start of a field, as far as its separator."""
    begin, separate, end = (f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end"))
    start = f"{begin}<w:r><w:instrText>{instruction}</w:instrText></w:r>{separate}"
    return start if result is None else start + result + end


def shape(*paragraphs, placeholder=""):
    own = f"<p:nvSpPr><p:nvPr>{placeholder}</p:nvPr></p:nvSpPr>"
    return f"<p:sp>{own}<p:txBody>{''.join(f'<a:p>{each}</a:p>' for each in paragraphs)}</p:txBody></p:sp>"


def drawn(text, attributes=""):
    return f"<a:r>{f'<a:rPr {attributes}/>' if attributes else ''}<a:t>{text}</a:t></a:r>"


def _pieces(text):
    return ((piece, number % 2) for number, piece in enumerate(re.split("</?b>", text)) if piece)


def word_with(texts):
    """A document with a paragraph for each text, whose only tag is <b>."""
    return docx(
        "".join(paragraph(*(run(piece, "<w:b/>" * is_bold) for piece, is_bold in _pieces(text))) for text in texts)
    )


def slides_with(texts):
    return pptx(
        shape(*("".join(drawn(piece, 'b="1"' * is_bold) for piece, is_bold in _pieces(text)) for text in texts))
    )


def texts_of(file):
    return [text.holder.content for text in OfficeFile(Input(file)).texts]


def translated(folder, content, using=None):
    """The path of a translation that the judge accepts."""
    name = "a.pptx" if b"ppt/presentation" in content else "a.docx"
    source, output = saved(folder, content, name), folder / "out" / name
    results = translate_document(using or engine(), source, output).results
    assert not [each.result.error for each in results if each.result.error]
    assert not office(source, output)
    return output


def xml_of(file, name=None):
    members = parts(file)
    return members[name or (SLIDE if SLIDE in members else DOCUMENT)].decode()


def shown(file, name=None):
    """The characters of each paragraph of a part."""
    paragraphs = re.split(r"</[wa]:p>", xml_of(file, name))
    return [text for each in paragraphs if (text := "".join(re.findall(r"<[wa]:t(?: [^>]*)?>([^<]*)", each)))]
