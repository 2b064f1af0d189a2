"""The code in a page that is a template, as for Django, Jinja or Liquid. What is short is a placeholder anywhere."""

import re

_OPENING = re.compile(r"(?P<comment>\{%-?\s*comment\b)|\{[%{#]")
_CLOSINGS = {"{%": re.compile(r"%\}"), "{{": re.compile(r"\}\}"), "{#": re.compile(r"#\}")}
_END_OF_COMMENT = re.compile(r"\{%-?\s*endcomment\s*-?%\}")
_END_OF_SCRIPT = re.compile("</s(?:cript|tyle)", re.IGNORECASE)
_TAG_EVENT = re.compile(
    r"""(?P<code>\{\{(?:(?!\{\{).)*?\}\} | \{%(?:(?!\{%).)*?%\} | <%(?:(?!<%).)*?%> | <\?(?:php|=)(?:(?!<\?).)*?\?>
               | =\$?\{(?![{%])[^{}\n]{1,200}\})
      | <(?=[A-Za-z]) | >""",
    re.VERBOSE | re.DOTALL,
)
_HAS_CODE = re.compile(r"\{[{%]|<[%?]|=\$?\{")
_CONDITION = r"\((?:[^()\n]|\((?:[^()\n]|\([^()\n]{0,200}\)){0,200}\)){0,300}\)"
_RAZOR_STATEMENT = rf"@(?:if|for|foreach|while|switch|using|lock)[ ]?{_CONDITION}\s*\{{"
_HAS_RAZOR = re.compile(rf"(?<!\w){_RAZOR_STATEMENT}|^@(?:model[ ][A-Z]|page[ ]\"|\{{\s|\*)", re.MULTILINE)
_RAZOR = re.compile(
    rf"""(?<![\w@]) (?: {_RAZOR_STATEMENT} | @section[ ]\w+\s*\{{ | @\* (?:(?!@\*)[\s\S]){{0,5000}}? \*@
           | @(?:code\s*|functions\s*)? \{{\s (?:(?!</)[^{{}}]|\{{[^{{}}]{{0,2000}}\}}){{0,5000}} \}} )
       | \}} \s* @?else (?:[ ]if[ ]?{_CONDITION})? \s* \{{
       | ^@(?:model|using|inject|page|inherits|implements|layout|namespace|addTagHelper) [ ] [^\r\n]+""",
    re.VERBOSE | re.MULTILINE,
)
_LONGEST_PLACEHOLDER = 200
_LONGEST_TAG = 2000


def with_code_in_tags_hidden(text: str) -> str:
    """The text, in which no angle bracket or quotation mark of the code inside a tag seems to end anything."""
    is_in_tag = False

    def hidden(event: re.Match[str]) -> str:
        nonlocal is_in_tag
        if not event["code"]:
            is_in_tag = event[0] == "<"
        return re.sub("[<>\"']", "_", event[0]) if is_in_tag and event["code"] else event[0]

    return _TAG_EVENT.sub(hidden, text) if _HAS_CODE.search(text) else text


def _ends_in_tag(text: str) -> bool:
    return text.rfind("<") > text.rfind(">")


def _blank(code: str) -> str:
    return "<?" + re.sub(r"[^\n]", " ", code[2:-1]) + ">"


def _with_razor_hidden(text: str) -> str:
    """Hides Razor's statements, comments and blocks of code. Angular spells its @if and @for in the same way."""

    def hidden(code: re.Match[str]) -> str:
        before = text[max(0, code.start() - _LONGEST_TAG) : code.start()]
        is_shown = before.rfind("<code") > before.rfind("</code")
        return code[0] if is_shown or _ends_in_tag(before) or _END_OF_SCRIPT.search(code[0]) else _blank(code[0])

    return _RAZOR.sub(hidden, text) if "@" in text and _HAS_RAZOR.search(text) else text


def with_code_hidden(text: str) -> str:
    """The text, with a blank <? > of equal length for each comment, and for code that is long or has a <."""
    text = _with_razor_hidden(with_code_in_tags_hidden(text))
    pieces, done, position = list[str](), 0, 0
    never_closed = set()
    while opening := _OPENING.search(text, position):
        start, position = opening.span()
        pattern = _END_OF_COMMENT if opening["comment"] else _CLOSINGS[opening.group()]
        closing = None if pattern in never_closed else pattern.search(text, position)
        if not closing:
            never_closed.add(pattern)
            continue
        position = closing.end()
        code, before = text[start:position], text[max(done, start - _LONGEST_TAG) : start]
        is_placeholder = not opening["comment"] and "<" not in code and len(code) <= _LONGEST_PLACEHOLDER
        if not (is_placeholder or _ends_in_tag(before) or (_END_OF_SCRIPT.search(code) and not opening["comment"])):
            pieces += (text[done:start], _blank(code))
            done = position
    return "".join(pieces) + text[done:]
