"""What nearly every generator reads: formulas, callouts, definitions, lists of attributes and `:::` containers."""

import re

from mtrain_markup.formats.markdown.constructs import (
    LINE_END,
    Construct,
    InlineMarkup,
    OwnText,
    block,
    inline,
    inline_pair,
    one_line,
    until,
)
from mtrain_markup.formats.markdown.dialects.parameters import AS_REFERENCES, readable_options, readable_parameters
from mtrain_markup.formats.markdown.scanner import Scanner
from mtrain_markup.markup.syntaxes import formulas

ATTRIBUTES = (
    r"""\{ (?: : | [ ]*(?:[.\#]|data-)(?:[\w\ufe0f-]|\\_) | [ ]*(?:[\w-]+[ ]+)*[\w-]+=[^=\s] ) [^{}\n]{0,1000} \}"""
)

_END_OF_ENVIRONMENT = re.compile(r"\\end\{(\w+\*?)\}")
_AFTER_FORMULA = re.compile(r"[ \t]*(?:\([\w:.-]+\)|\{[^{}\n]*\}|[.,;])?[ \t]*$", re.MULTILINE)  # such as its label
_SPACED_FOOTNOTE = r"\[\^ [^\s\[\]]{1,100} [ ] [^\[\]\n]{1,100} \]"  # The plugin for footnotes takes no such label.
CLOSING_FENCE = re.compile(r"^[ \t]*(`{3,}|~{3,})[ \t]*$", re.MULTILINE)
_END_OF_EXTENSION = re.compile(r"\{:/\w*\}")  # of kramdown
_CONTAINER_END = re.compile(r"^[ \t>]*:{3,}[ \t]*$", re.MULTILINE)
_OF_CODE = re.compile("mermaid|math|katex|(?:la)?tex|(?:plant)?uml|graphviz|e?charts?|chartjs|flow")
_PARAMETERS = re.compile(r"""[ \t]*[\w-]+=["']""")  # as Microsoft's :::image has them
_PROPS = re.compile(r"\n[ \t]*---[ \t]*\n(?:.*\n){0,100}?[ \t]*---[ \t]*$", re.MULTILINE)  # of a component in Nuxt
_BOX_OPTIONS = re.compile(r"(?:\n[ \t>]*(?:title|collapse|icon|color):.*)*")
_CLASS_OR_ID = re.compile(r"(?<=[{: ])[.#][\w-]+")
_WIDEST_MARKER = 4
# Pandoc's citation is a key, and perhaps a locator such as "pp. 3-5".
_LOCATOR = r",? [ ] (?:(?:[a-z]{1,5}\.|§§?)[ ]?)? (?:\d+|[ivx]+\b) (?:(?:[-–.:]{1,2}|,[ ]?)\d+){0,9} (?!\w)"
_CITATION = rf"-?@\w{{1,80}} (?:[:./+-]\w{{1,80}}){{0,9}} (?!\w) (?:{_LOCATOR})?"


def _formula(match: re.Match[str], scanner: Scanner) -> Construct | None:
    formula = formulas.FORMULA.match(scanner.text, match.start())
    if not formula or not formulas.is_formula(formula):
        return None
    rest = _AFTER_FORMULA.match(scanner.text, formula.end())
    # Dollar signs that end a formula in a sentence must not be taken for the start of the next.
    is_fenced = not scanner.text[match.end() : scanner.end_of_line(match.end())].strip()
    if not rest or not (is_fenced or "\n\n" not in formula[0]):
        return None
    values = [] if formulas.has_words(formula[0]) else ["".join(formula[0].split()).replace(">", "")]
    return Construct(rest.end(), ["a formula"] if "\n" in formula[0] else [], is_code=True, values=values)


def _environment(match: re.Match[str], scanner: Scanner) -> Construct | None:
    """One that is no formula, such as a theorem, may hold prose."""
    if not (end := scanner.named(_END_OF_ENVIRONMENT, match[1], match.end())):
        return None
    unread = None if re.fullmatch(formulas.ENVIRONMENTS, match[1]) else (match.end(), end[0])
    return Construct(end[1], unread=unread, is_code=True)


def _inline_formula(match: re.Match[str], scanner: Scanner) -> list[InlineMarkup]:
    return [InlineMarkup("code_inline", *match.span())] if formulas.is_formula(match) else []


def _container(match: re.Match[str], scanner: Scanner) -> Construct:
    """Its title is in brackets, or follows its name, or is one of its attributes."""
    start, end = match.start("rest"), match.start("rest") + len(match["rest"].rstrip(" \t:"))
    texts: list[OwnText] = []
    keywords = [match["colons"][:3] + (match["name"] or "")]
    if _OF_CODE.fullmatch(match["name"] or "") and (closing := scanner.search(_CONTAINER_END, match.end())):
        return Construct(closing.end(), keywords, is_code=True)
    if _PARAMETERS.match(match["rest"]):
        return Construct(match.end(), keywords, list(readable_parameters(scanner.text, start, end, AS_REFERENCES)))
    if scanner.text[end - 1] == "}" and (opening := scanner.text.rfind("{", start, end)) >= 0:
        texts += readable_parameters(scanner.text, opening, end, AS_REFERENCES)
        end = start + len(scanner.text[start:opening].rstrip())
    title = scanner.text[start:end]
    if title.startswith("[") and title.endswith("]"):
        texts.insert(0, OwnText(start + 1, end - 1))
    elif title.strip():
        keywords[0] += "[" if title.startswith("[") else ""  # With its end lost, the box is shown as text.
        texts.insert(0, OwnText(end - len(title.lstrip()), end))
    if match["colons"] == "::" and (props := _PROPS.match(scanner.text, match.end())):
        return Construct(props.end(), keywords, [*texts, *readable_options(scanner.text, *props.span())])
    return Construct(match.end(), keywords, texts)


def _fenced_box(match: re.Match[str], scanner: Scanner) -> Construct | None:
    """The title is a parameter, or one of the options in the first lines."""
    text = scanner.text
    if not (closing := scanner.named(CLOSING_FENCE, match["fence"], match.end())):
        return None
    options = _BOX_OPTIONS.match(text, match.end(), closing[0])
    assert options
    texts = [*readable_parameters(text, *match.span(), AS_REFERENCES), *readable_options(text, *options.span())]
    return Construct(options.end(), [match["keyword"]], texts, closing=closing)


def _raw_html(match: re.Match[str], scanner: Scanner) -> Construct | None:
    end = scanner.search(_END_OF_EXTENSION, match.end())
    return Construct(end.end(), unread=(match.end(), end.start()), is_code=True) if end else None


def _grid_table(match: re.Match[str], scanner: Scanner) -> Construct:
    """A translation would put its borders out of line."""
    return Construct(match.end(), unread=match.span(), is_code=True)


def _definition(match: re.Match[str], scanner: Scanner) -> Construct:
    return Construct(match.end(), indent=min(len(match[0].expandtabs(_WIDEST_MARKER)), _WIDEST_MARKER))


def _footnote(match: re.Match[str], scanner: Scanner) -> Construct:
    return one_line(match, scanner)._replace(indent=_WIDEST_MARKER)


def _attribute_line(match: re.Match[str], scanner: Scanner) -> Construct:
    texts = list(readable_parameters(scanner.text, *match.span(), AS_REFERENCES))
    return Construct(match.end(), ["a list of attributes"], texts, values=_CLASS_OR_ID.findall(match[0]))


def _callout(match: re.Match[str], scanner: Scanner) -> Construct:
    return one_line(match, scanner)._replace(keywords=[match["keyword"].partition(" ")[0].rstrip("]").upper() + "]"])


# The plugin for definition lists knows neither several terms for one definition, nor a term of two lines.
DEFINITION = block(":", r": [ \t]+ (?=\S)", _definition)

# A bracket in a sentence needs its backslash, so \[force\] counts only as a whole paragraph.
WORDS_AS_FORMULA = inline("\\", rf"(?=\\\(|\A\\\[[^\\]*\\\]\Z) (?:{formulas.OF_WORDS.pattern})", "code_inline")

BLOCKS = (
    block("$\\", r"\$\$ | \\\\?\[", _formula),
    block("\\", r"\\begin\{(\w+\*?)\}", _environment),
    block(
        ":",
        r"(?P<colons>:{3,} | ::(?=[\w-]+[\[{] | [\w-]*[ \t]*$)) [ \t]* (?P<name>\w[\w.\#-]*)? (?P<rest>.*)",
        _container,
    ),
    block(
        "@", rf"(?P<keyword>@tab) (?::active)? [ ]+ (?P<title>[^\s\#](?:[^\n\#]*[^\s\#])?) (?:[ ]?\#\S+)? {LINE_END}"
    ),
    block("`~", r"(?P<fence>`{3,}|~{3,}) [ ]? (?P<keyword>admonish\b|ad-[\w-]+) .*", _fenced_box),  # mdBook, Obsidian
    block("+", r"\+ (?:[-=:]{2,}\+)+ [ \t]* (?:\n[ \t]*[|+].*){2,}", _grid_table, interrupts=False),
    DEFINITION,
    block("#", r"\#[a-z][\w-]* [ \t]* (?=\n\S)", interrupts=False),  # a slot of Nuxt, or a tag of Obsidian
    block("[", rf"(?P<keyword>{_SPACED_FOOTNOTE}:)", _footnote),
    block(
        "[",
        rf"(?P<keyword>\[!\w [^\[\]\n]* \]) (?![(\[]|:[ ]\S+$) [-+]? [ \t]* (?P<title>\S(?:.*\S)?)? {LINE_END}",
        _callout,
    ),
    block("[", rf"\[{{1,2}} _?(?i:toc)_? \]{{1,2}} {LINE_END}"),
    block("{", r"\{::comment\}", until(_END_OF_EXTENSION.pattern)),
    block("{", r"\{::nomarkdown\}", _raw_html),
    block("{", rf"{ATTRIBUTES} {LINE_END}", _attribute_line),
    block("*", rf"(?P<keyword>\*\[ [^\]\n]+ \]) [ ]?: [ ]* (?P<title>\S(?:.*\S)?)? {LINE_END}"),  # an abbreviation
    block("@<", rf"(?: @\[\w[^\]\n]*\]\(.*\) | <<<.* ) {LINE_END}"),  # code from a file, in VuePress and VitePress
)
INLINE = (
    inline("$\\", f"(?s:{formulas.FORMULA.pattern})", _inline_formula),
    inline("{", ATTRIBUTES, "attributes"),
    inline(
        "[", r"\[![\w-]{1,40} [ ]? \[[^\[\]]{0,200}\] \([^()]{1,500}\) \]", "value"
    ),  # Microsoft's [!INCLUDE [a](b)]
    inline("|", r"\| \d{1,4} (?:x\d{1,4})? (?=\]\()", "boundary"),  # a picture's size
    inline(":", r"(?<![A-Za-z0-9:]) :[a-z][\w+-]{0,80}: (?=\{)", "value"),  # an emoji with attributes
    inline(":", r"(?<![\w:]) :[abmovx]: (?![\w:`])", "value"),  # an emoji of one letter
    inline("[", r"(?<=!) \[\^ [^\s\[\]]{1,100} \] (?![(\[])", "value"),  # a footnote, and no picture
    inline("[", rf"{_SPACED_FOOTNOTE} (?![(\[])", "value"),
    inline("[", rf"(?<!\]) \[ {_CITATION} (?:;[ ]?{_CITATION}){{0,30}} \] (?![(\[{{])", "value"),
    inline("-@", rf"(?<=[\[\s;]) {_CITATION} (?=[^\[\]]{{0,300}}\](?![(\[]))", "value"),  # among words in brackets
    inline("@", r"(?<![^\s(]) @[A-Za-z]{1,80} (?::\w[\w-]{0,80}){1,9}", "value"),  # as in @fig:plot
    inline_pair("[", rf"(?<![\]!]) \[ (?P<words>[^\[\]]{{1,500}}) \] {ATTRIBUTES}"),
    inline_pair(
        ":", r"(?<![A-Za-z0-9:]) :[a-z][\w-]{0,40} \[ (?P<words>[^\[\]]{1,500}) \] (?:\{[^{}]{0,500}\}|(?![(\[]))"
    ),
    inline_pair("^", r"\^\[ (?P<words>[^\[\]]{1,1000}) \] (?![(\[])", "footnote"),
    inline_pair("=", r"(?<![=A-Za-z0-9_]) == (?P<words>[^\s=](?:[^=]{0,500}[^\s=])?) == (?!=)"),
)
