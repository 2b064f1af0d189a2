"""Hugo's {{< shortcodes >}}, and the {% tags %} of Liquid, Jinja and Markdoc. They are run before Markdown is read."""

import re
from collections.abc import Iterator

from mtrain_markup.formats.markdown.constructs import (
    ANY_DEPTH,
    Construct,
    InlineMarkup,
    OwnText,
    around,
    block,
    inline,
    until,
)
from mtrain_markup.formats.markdown.dialects.parameters import (
    PARAMETER,
    WITH_BACKSLASHES,
    quoted_text,
    readable_parameters,
    unquoted_parameters,
)
from mtrain_markup.formats.markdown.scanner import Range, Scanner
from mtrain_markup.markup.readable import is_wording

ARGUMENT = "argument"  # the name of a pair that is a shortcode around the words of a parameter
PAIR = "shortcode"  # the name of a pair that is a shortcode and its end

_NAME = r"[\w./-]"
_STRING = r'"(?:[^"\\\n]|\\.)*" | `[^`]*`'
_TAG = rf"""(?: \{{\{{[<%] \s* (?P<slash>/(?!\*))? \s* (?P<name>{_NAME}*)
                (?: {_STRING} | (?![>%]\}}\}}|\{{\{{[<%]|{_STRING}) [\s\S] ){{0,2000}}? [>%]\}}\}}
              | \{{%[-+]? \s* (?P<statement>/?[\w-]+) (?:(?!%\}}|\{{%) [\s\S]){{0,4000}} %\}} )"""
_NEXT_TAG = re.compile(rf"[ \t]*(?P<tag>{_TAG})", re.VERBOSE)
_LINE_WITH_TAG = re.compile(r"^[ \t]*\{(?:\{[<%]|%)", re.MULTILINE)
_WITH_VERBATIM = re.compile(r"<(?:!--|pre|code|script|style|textarea)|\{%-? *raw|translate=")
_FOLLOWING_TAG = re.compile(r"\s*\{(?:\{[<%]|%)")
_END_SHORTCODE = re.compile(rf"\{{\{{[<%]\s*/\s*({_NAME}+)\s*[>%]\}}\}}")
_END_STATEMENT = re.compile(r"\{%[-+]?\s*(?:end_?|/)([\w-]+)\s*-?%\}")

_OF_CODE = re.compile(
    r"(?:.*[-_/])?(?:highlight|hl|code|codeblock|mermaid|katex|math|mathjax|(?:la)?tex|(?:plant)?uml|graphviz|goat|d2"
    r"|e?charts?|chartjs|markmap|diagram|kroki|terminal|console|shell|bash|comment|javascript|script|style|stylesheet"
    r"|schema|sql|json|yaml|toml|csv|pre|prism|output|kbd|qr)|code-?(?:toggle|block|snippet|sample).*|.*\.inline",
    re.IGNORECASE,
)
_OF_PROGRAM = re.compile(r"highlight|hl|code(?:-?block)?", re.IGNORECASE)  # A diagram's labels may be translated.
_COMMENT_OR_STRING = re.compile(
    r"""(?:\#|//|/\*|<!--|--\s|^[\s>]*[*;%]).* | "[^"]*" | '[^']*' | >[^<>]+<""", re.VERBOSE
)
_OF_HTML = ("rawhtml", "raw-html", "html", "unsafe")
_LANGUAGE = re.compile(r"""\b(?:code)?lang(?:uage)?=["']?\w|^\{\{<\s*text \w""")
_CODE_LINE = re.compile(r"[;{}]$|^[$#] [a-z]|\w\(.*\)$| [:=]?= |-->|^[a-z_-]+:(?: \S+)?$| --?[a-z]")
_SENTENCE = re.compile(r"[^a-z$#].*[.!?:。！？：]")
_EARLY_QUOTE = re.compile(r'[^"`]*(?:"(?:[^"\\]|\\.)*"[^"`]*)*?"(?:[^"\\]|\\.)*"\w(?![\w-]*=)')
_WITH_CAPTION = re.compile(r".*(?:figure|fig|image|img|picture|photo|screenshot|video)")
_WITH_TITLE = re.compile(r"tab|details?|expand(?:er)?|collapsi?b?l?e|accordion.*|spoiler|card|step|panel|toggle")
_WITH_TYPE_AND_TITLE = re.compile(r"notice|admonition|callout|alert|hint|box")
_ALSO_READABLE = {
    "card": ("tag",),
    "tab": ("name",),
    "badge": ("content",),
    "include": ("content",),
    "figure": ("attr",),
}
_IN_SENTENCE = ("text", "linktext", "label", "content")  # Any other parameter is a text of its own.
_LONGEST_GUESS = 5000  # characters of a body that are looked at


def _name_of(tag: re.Match[str]) -> str:
    return tag["name"] or tag["statement"] or ""


def _is_end(tag: re.Match[str]) -> bool:
    return bool(tag["slash"]) or (_name_of(tag).startswith(("end", "/")) and not tag["name"])


def _closing(tag: re.Match[str], scanner: Scanner) -> Range | None:
    if _is_end(tag) or tag[0][:-2].rstrip(">% ").endswith("/"):
        return None
    return scanner.named(_END_STATEMENT if tag["statement"] else _END_SHORTCODE, _name_of(tag), tag.end())


def _holds_code(tag: re.Match[str], body: str) -> bool:
    """A theme can name a shortcode as it likes, so a body that is no Markdown also counts."""
    name = _name_of(tag)
    if _OF_CODE.fullmatch(name) or name in _OF_HTML:
        return True
    if "{{%" in tag[0] or tag["statement"] or "```" in body:
        return False
    if name == "tabpane":  # Docsy's tabs hold code unless they say otherwise
        return "{{%" not in body and not re.search(r"""text=["']?true""", tag[0] + body)
    if _LANGUAGE.search(tag[0].strip()):
        return "text=true" not in tag[0]
    lines = [line.strip() for line in body.split("\n") if line.strip()]
    code = [line for line in lines if _CODE_LINE.search(line) and not _SENTENCE.fullmatch(line)]
    return "{{" not in body and 3 * len(code) > 2 * len(lines)


def _texts(tag: re.Match[str], text: str) -> Iterator[OwnText]:
    name = _name_of(tag).rpartition("/")[2]
    if name == "" and tag[0].endswith(("*/>}}", "*/%}}")):  # It is not run, but shown as code.
        return
    named = readable_parameters(text, *tag.span(), WITH_BACKSLASHES, _ALSO_READABLE.get(name, ()))
    yield from (each for each in named if (name, each.kind) != ("qr", "text"))  # That is what the picture encodes.
    if tag["name"]:  # In Liquid and Jinja, a word without quotation marks is a variable.
        yield from unquoted_parameters(text, *tag.span())
    unnamed = [match for match in PARAMETER.finditer(text, *tag.span()) if not match["name"]]
    if unnamed and _WITH_TITLE.fullmatch(name):
        yield from quoted_text(text, *unnamed[0].span(), "title", WITH_BACKSLASHES)
    elif unnamed and _WITH_TYPE_AND_TITLE.fullmatch(name) and not unnamed[-1][0].islower():
        yield from quoted_text(text, *unnamed[-1].span(), "title", WITH_BACKSLASHES)
    elif _WITH_CAPTION.fullmatch(name):
        for words in (each for each in unnamed if not each[0][1:2].islower() and is_wording("", each[0][1:-1])):
            yield from quoted_text(text, *words.span(), "caption", WITH_BACKSLASHES)


def _keyword(tag: re.Match[str]) -> str:
    return f"{{% {tag['statement']} %}}" if tag["statement"] else f"{{{{< {tag['slash'] or ''}{tag['name']} >}}}}"


def _statements(code: str) -> Iterator[str]:
    """The lines of a program, less the comments and strings, which a person may translate."""
    return filter(None, (" ".join(_COMMENT_OR_STRING.sub("", line).split()) for line in code.split("\n")))


def _line_of_tags(match: re.Match[str], scanner: Scanner) -> Construct | None:
    """Tags that fill their lines, or a tag with the code that it holds."""
    text, end = scanner.text, match.start()
    keywords, texts = list[str](), list[OwnText]()
    unread, is_code, code = None, False, list[str]()
    while tag := _NEXT_TAG.match(text, end):
        keywords.append(_keyword(tag))
        keywords += ["a quotation mark inside a value"] * bool(tag["name"] and _EARLY_QUOTE.match(tag["tag"]))
        texts += _texts(tag, text)
        end, closing = tag.end(), _closing(tag, scanner)
        if closing and _holds_code(tag, text[end : min(closing[0], end + _LONGEST_GUESS)]):
            is_code = bool(_OF_CODE.fullmatch(_name_of(tag)))
            code += _statements(text[end : closing[0]]) if _OF_PROGRAM.fullmatch(_name_of(tag)) else ()
            unread, end = None if is_code else (end, closing[0]), closing[1]
    if not keywords or text[end : scanner.end_of_line(end)].strip():
        return None
    # Shortcodes are often indented inside one another, and that makes no code of them.
    indent = ANY_DEPTH if _FOLLOWING_TAG.match(text, end) else 0
    return Construct(end, keywords, sorted(texts), indent, unread=unread, is_code=is_code, values=code)


def _opening(match: re.Match[str], scanner: Scanner) -> Construct | None:
    """A tag before the first words of its body, which ends in a later line."""
    closing = _closing(match, scanner)
    if not closing or match["statement"] or scanner.end_of_line(match.end()) >= closing[0]:
        return None
    if _holds_code(match, scanner.text[match.end() : min(closing[0], match.end() + _LONGEST_GUESS)]):
        unread = None if _OF_CODE.fullmatch(_name_of(match)) else (match.end(), closing[0])
        return Construct(closing[1], [_keyword(match)], unread=unread, is_code=True)
    return Construct(match.end(), [_keyword(match)], sorted(_texts(match, scanner.text)))


def texts_in(markup: str) -> list[OwnText]:
    """The words in the parameters of a shortcode in a sentence."""
    tag = _NEXT_TAG.fullmatch(markup)
    return sorted(_texts(tag, markup)) if tag else []


def texts_in_html(html: str) -> Iterator[OwnText]:
    """The words in the parameters of the tags that start a line in a block of HTML."""
    for line in () if _WITH_VERBATIM.search(html) else _LINE_WITH_TAG.finditer(html):
        if tag := _NEXT_TAG.match(html, line.start()):
            yield from sorted(_texts(tag, html))


def _inline_tag(tag: re.Match[str], scanner: Scanner) -> list[InlineMarkup]:
    start, end = tag.span()
    if closing := _closing(tag, scanner):
        if _OF_CODE.fullmatch(_name_of(tag)) or _name_of(tag) in _OF_HTML:
            return [InlineMarkup("code_inline", start, closing[1])]
        if tag["name"]:
            return around(PAIR, (start, closing[1]), (end, closing[0]))
    texts = sorted(_texts(tag, scanner.text))
    if len(texts) == 1 and texts[0].kind in _IN_SENTENCE and not texts[0].is_unquoted:
        return around(ARGUMENT, (start, end), texts[0][:2], is_markdown=False)
    if texts:
        return [InlineMarkup("value", start, end)]
    if tag["statement"]:  # the syntax of templates pairs {% if %} with its end
        return [InlineMarkup("hidden" if end - start < 200 else "value", start, end)]
    return [InlineMarkup("boundary" if _is_end(tag) else "value", start, end)]


BLOCKS = (
    block("{", r"\{(?:\{[<%]|%)", _line_of_tags),
    block("{", _TAG, _opening, interrupts=False),
    block("{", r"\{\{[\#/] .* \}\} [ \t]*$"),  # Handlebars, and mdBook's {{#include}}
    block("{", r"\{\#\s", until(r"#\}")),
    block("<", r"<---> [ \t]*$"),  # between the columns of the theme Book
)
INLINE = (
    inline("{", _TAG, _inline_tag),
    inline("{", r"\{\{ [^{}]{1,200} \}\}", "hidden"),
)
