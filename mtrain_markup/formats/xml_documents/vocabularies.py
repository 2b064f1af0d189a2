"""What the elements of DITA and DocBook mean to a translation. A document's own ITS markup goes before this."""

from collections.abc import Mapping
from dataclasses import dataclass, field


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


@dataclass(frozen=True)
class Vocabulary:
    """Sets of local names. An element that is in none is inline where its parent has text, and otherwise a block.

    A `nested` element stands in a sentence, and has texts of its own, as a footnote or a menu path has.
    `paragraphs` may hold text, so their inline children make a sentence even with no word between them.
    `prose` is translated even inside an element that is `untranslated`, as an author's biography is.
    `attributes` gives the translated ones by element, and under "*" those of all elements.
    """

    inline: frozenset[str] = frozenset()
    nested: frozenset[str] = frozenset()
    blocks: frozenset[str] = frozenset()
    paragraphs: frozenset[str] = frozenset()
    untranslated: frozenset[str] = frozenset()
    prose: frozenset[str] = frozenset()
    preformatted: frozenset[str] = frozenset()
    attributes: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    def knows(self, name: str) -> bool:
        groups = self.inline, self.nested, self.blocks, self.paragraphs, self.untranslated, self.preformatted
        return any(name in group for group in groups)


_DITA_CODE = _names(
    "codeph apiname option parmname synph cmdname filepath msgnum msgph systemoutput userinput varname tt kwd var "
    "oper delim sep markupname numcharref parameterentity textentity xmlatt xmlelement xmlnsname xmlpi"
)
_DITA_KEPT_ASIDES = _names(
    "draft-comment required-cleanup data data-about foreign unknown mathml svg-container equation-number state boolean"
)
DITA = Vocabulary(
    inline=_DITA_CODE
    | _names(
        "ph b i u em strong sup sub line-through overline q cite keyword term abbreviated-form text tm xref "
        "uicontrol wintitle shortcut equation-inline"
    ),
    nested=_DITA_KEPT_ASIDES | _names("fn indexterm indextermref index-base sort-as image menucascade"),
    blocks=_names(
        "ul ol sl dl parml table simpletable fig figgroup object div sectiondiv bodydiv itemgroup imagemap "
        "hazardstatement syntaxdiagram equation-block equation-figure pre lines codeblock msgblock screen "
        "index-see index-see-also index-sort-as audio video"
    ),
    paragraphs=_names(
        "p li sli dt dd pt pd dthd ddhd title navtitle searchtitle linktext shortdesc desc alt note lq entry stentry "
        "cmd info stepresult stepxmp tutorialinfo choice choption chdesc proptype propvalue propdesc glossterm "
        "glossdef mainbooktitle booktitlealt"
    ),
    untranslated=_DITA_CODE
    | _DITA_KEPT_ASIDES
    | _names(
        "pre codeblock msgblock screen syntaxdiagram coords shape author copyrholder publisher prodname brand "
        "prognum featnum authorinformation publisherinformation bookid bookowner person organization year month day "
        "revisionid change-historylist ditavalmeta"
    ),
    preformatted=_names("pre lines codeblock msgblock screen"),
    attributes={"*": ("navtitle", "spectitle", "specentry"), "image": ("alt",), "map": ("title",)}
    | {"note": ("othertype",), "lq": ("reftitle",), "object": ("standby",)},
)

_DOCBOOK_CODE = _names(
    "literal code command option filename envar function parameter replaceable varname constant classname methodname "
    "interfacename exceptionname structname structfield type returnvalue symbol token property prompt userinput "
    "computeroutput systemitem package markup tag sgmltag uri email errorcode errorname keycode keysym database "
    "modifier initializer optional mathphrase productname productnumber orgname"
)
_DOCBOOK_KEPT_ASIDES = _names(
    "remark citerefentry citation citebiblioid inlineequation personname author editor ooclass oointerface ooexception"
)
DOCBOOK = Vocabulary(
    inline=_DOCBOOK_CODE
    | _names(
        "emphasis phrase quote link ulink olink xref biblioref anchor footnoteref co coref abbrev acronym application "
        "citetitle firstterm glossterm foreignphrase wordasword trademark subscript superscript guibutton guiicon "
        "guilabel guimenu guimenuitem guisubmenu interface keycap mousebutton accel action hardware errortext "
        "errortype medialabel inlinegraphic lineannotation"
    ),
    nested=_DOCBOOK_KEPT_ASIDES
    | _names("footnote indexterm annotation alt inlinemediaobject menuchoice keycombo shortcut"),
    blocks=_names(
        "itemizedlist orderedlist variablelist simplelist segmentedlist calloutlist glosslist procedure qandaset "
        "table informaltable figure informalfigure example informalexample equation informalequation mediaobject "
        "screenshot graphic note tip warning caution important danger blockquote epigraph sidebar formalpara address "
        "literallayout programlisting programlistingco screen screenco synopsis cmdsynopsis funcsynopsis classsynopsis"
    ),
    paragraphs=_names(
        "para simpara title subtitle titleabbrev term entry td th member seg bridgehead refpurpose primary secondary "
        "tertiary see seealso attribution"
    ),
    untranslated=_DOCBOOK_CODE
    | _DOCBOOK_KEPT_ASIDES
    | _names(
        "programlisting screen synopsis cmdsynopsis funcsynopsis classsynopsis methodsynopsis fieldsynopsis "
        "constructorsynopsis destructorsynopsis refentrytitle refname manvolnum firstname givenname surname othername "
        "lineage authorinitials corpauthor corpname publishername holder year date pubdate revnumber address biblioid "
        "isbn issn imagedata"
    ),
    prose=_names("personblurb authorblurb contrib jobtitle lineannotation"),
    preformatted=_names("literallayout programlisting screen synopsis address"),
    attributes={"*": ("xreflabel",), "table": ("summary",), "informaltable": ("summary",)},
)

UNKNOWN = Vocabulary()
