"""The code in a page that is a template, as for Django, Jinja or Liquid. What is short is a placeholder anywhere."""

import re

_OPENING = re.compile(r"(?P<comment>\{%-?\s*comment\b)|\{[%{#]")
_CLOSINGS = {"{%": re.compile(r"%\}"), "{{": re.compile(r"\}\}"), "{#": re.compile(r"#\}")}
_END_OF_COMMENT = re.compile(r"\{%-?\s*endcomment\s*-?%\}")
_END_OF_SCRIPT = re.compile("</s(?:cript|tyle)", re.IGNORECASE)
_CONDITION = r"\((?:[^()\n]|\((?:[^()\n]|\([^()\n]{0,200}\)){0,200}\)){0,300}\)"
_BRACES = r"\{(?![{%])(?:[^{}\n]|\{[^{}\n]{0,200}\}){1,300}\}"
_CODE = rf"""\{{\{{(?:(?!\{{\{{).)*?\}}\}} | \{{%(?:(?!\{{%).)*?%\}} | <%(?:(?!<%).)*?%> | \[%(?:(?!\[%).)*?%\]
           | <\?(?:php|=)(?:(?!<\?).)*?\?> | \${_BRACES} | @(?:[\w.]{{1,80}}[ ]?)?{_CONDITION}"""
_CODE_IN_VALUE = re.compile(_CODE, re.VERBOSE | re.DOTALL)
_BEFORE_TAG = re.compile(rf"{_CODE} | (?P<tag><(?=[A-Za-z]))", re.VERBOSE | re.DOTALL)
# Between attributes, single braces are code too, and so are the tags of JSP and FreeMarker.
_IN_TAG = re.compile(
    rf"""(?P<code>{_CODE} | {_BRACES} | </?(?:\w+:|\#)\w (?:"[^"]{{0,300}}"|\([^()"]{{0,300}}\)|[^<>"]){{0,300}}+ >)
       | =\s*(?P<quote>["']) | > | <(?=[A-Za-z/])""",
    re.VERBOSE | re.DOTALL,
)
_IN_VALUE = {quote: re.compile(rf"(?P<code>{_CODE}) | {quote}", re.VERBOSE | re.DOTALL) for quote in "\"'"}
_HAS_CODE = re.compile(r"[{@]|<[%?#]|\[%|<\w+:")
# The statements of Svelte, Smarty, FreeMarker and Blade, and a block of Template Toolkit.
_STATEMENT = re.compile(
    rf"""(?<!\{{) \{{ (?: [\#:/](?:if|else|each|await|then|catch|key|snippet) | /?(?:if|else|elseif|foreach) )
         (?:[ ](?:[^{{}}\n]|\{{[^{{}}\n]{{0,200}}\}}){{1,300}})? \}}
       | </?\#\w (?:{_CONDITION}|[^<>]){{0,300}} > | \[%-?[ ][A-Z]{{2}} [^\[\]]{{0,300}} %\]
       | (?<![\w@]) @(?: (?:if|elseif|unless|isset|foreach|forelse|for|while|section|extends|include|yield)
                         [ ]? (?=\([!$'"]) {_CONDITION} (?!\s*\{{(?!\{{))
                       | end(?:if|unless|isset|foreach|forelse|for|while|section)\b )""",
    re.VERBOSE,
)
_RAZOR_STATEMENT = rf"@(?:if|for|foreach|while|switch|case|defer|using|lock)[ ]?{_CONDITION}\s*\{{"
_HAS_RAZOR = re.compile(rf"(?<!\w){_RAZOR_STATEMENT}|^@(?:model[ ][A-Z]|page[ ]\"|\{{\s|\*)", re.MULTILINE)
_RAZOR = re.compile(
    rf"""(?<![\w@]) (?: {_RAZOR_STATEMENT} | @(?:section[ ]\w+|try|do)\s*\{{ | @\* (?:(?!@\*)[\s\S]){{0,5000}}? \*@
           | @(?:code\s*|functions\s*)? \{{\s (?:(?!</)[^{{}}]|\{{[^{{}}]{{0,2000}}\}}){{0,5000}} \}} )
       | (?:\}} \s* (?:@?else|@empty|@placeholder|@loading) | @default) (?:[ ]if[ ]?{_CONDITION})? \s* \{{
       | (?:^|(?<=[ \t])) (?<![\w,.>][ ]) (?: case[ ][^\n:<]{{1,80}}: | default: | break;
           | (?:\w+[ ])?[\w.]+ (?:[ ][-+]?=[ ][^\n<]{{1,200}}|\+\+|\([^\n<]{{0,200}}\)) ; ) (?=[ \t]*\r?$)
       | ^@(?:model|using|inject|page|inherits|implements|layout|namespace|addTagHelper) [ ] [^\r\n]+""",
    re.VERBOSE | re.MULTILINE,
)
_LONGEST_PLACEHOLDER = 200
_LONGEST_TAG = 2000


def with_code_in_tags_hidden(text: str) -> str:
    """The text, in which no angle bracket or quotation mark of the code inside a tag seems to end anything."""
    if not _HAS_CODE.search(text):
        return text
    pieces, done, position, awaited = list[str](), 0, 0, _BEFORE_TAG
    while event := awaited.search(text, position):
        position = event.end()
        if awaited is _BEFORE_TAG:
            awaited = _IN_TAG if event["tag"] else awaited
        elif event["code"]:
            pieces += (text[done : event.start()], _harmless(event))
            done = position
        elif awaited is not _IN_TAG:
            awaited = _IN_TAG
        elif event["quote"]:
            awaited = _IN_VALUE[event["quote"]]
        else:
            awaited, position = _BEFORE_TAG, event.start() + (event[0] == ">")
    return "".join(pieces) + text[done:]


def with_code_in_value_hidden(value: str) -> str:
    return _CODE_IN_VALUE.sub(_harmless, value)


def _harmless(code: re.Match[str]) -> str:
    """What seems to be a tag with code may be a script's comparison, and then the script's end must stay."""
    return code[0] if _END_OF_SCRIPT.search(code[0]) else re.sub("[<>\"']", "_", code[0])


def _ends_in_tag(text: str) -> bool:
    return text.rfind("<") > text.rfind(">")


def _blank(code: str) -> str:
    return "<?" + re.sub(r"[^\n]", " ", code[2:-1]) + ">"


def _with_statements_hidden(text: str) -> str:
    """Hides statements, and Razor's comments and blocks of code. Angular spells its @if and @for as Razor does."""

    def hidden(code: re.Match[str]) -> str:
        before = text[max(0, code.start() - _LONGEST_TAG) : code.start()]
        is_shown = before.rfind("<code") > before.rfind("</code")
        return code[0] if is_shown or _ends_in_tag(before) or _END_OF_SCRIPT.search(code[0]) else _blank(code[0])

    text = _STATEMENT.sub(hidden, text)
    return _RAZOR.sub(hidden, text) if "@" in text and _HAS_RAZOR.search(text) else text


def with_code_hidden(text: str) -> str:
    """The text, with a blank <? > of equal length for each comment, and for code that is long or has a <."""
    text = _with_statements_hidden(with_code_in_tags_hidden(text))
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
