"""Boundaries that are spelled as text, and the escapes that resemble them."""

from collections.abc import Iterator

from mtrain_markup.markup.syntaxes.base import Found, Rule, table

EMOJI = r"(?:[\U0001f000-\U0001faff\u2600-\u27bf\u2b50\u2b55][\ufe0f\u200d]{0,2}){1,12}"

_SERVER = r"(?<![\w\\]) \\\\ (?![nrt](?:\W|[A-Z])) [\w.$-]{2,63}"
# A folder's name goes on past a space only with a capital, as in C:\Program Files\New Folder\a.txt.
_WINDOWS_PATH = r"(?: [\w.$~-]+ (?:[ ](?:[A-Z\d][\w.-]*|\(x86\))){0,3} \\ )* (?:Program[ ]Files\b|[\w\\.$~-]*\w)"
_CAPITAL = r"[A-ZÀ-ÖØ-ÞА-Я]"
_QUOTE = r"""["'„“”«»‘’`(]"""
_NOT_QUOTED = rf"(?!(?<={_QUOTE})(?:\\[nrt]|\|)(?:{_QUOTE}|\))(?!\w))"  # as in: the "|" character

_read_breaks = table(
    [
        Rule("\n", r"\r?\n", "boundary", "line-break"),
        Rule("\r", r"\r", "boundary", "line-break"),
        Rule("\u2028", r"\u2028", "boundary", "line-break"),
        Rule("\u2029", r"\u2029", "boundary", "line-break"),
        Rule("%n", r"(?<=[\w.:!?]) (?:%n)+ (?=[^\W\d_a-z]|\Z)", "boundary", "line-break"),  # Java's, not Qt's count
        Rule("\t", r"\t", "boundary", "tab"),
        Rule("|", rf"{_NOT_QUOTED} \|+", "boundary", "bar"),
        # The ranges of i18next's plurals by interval, as in (0)[none];(1-inf)[some];
        Rule(")[", r"(?:\A|\];) \( \d{1,9} (?:-(?:\d{1,9}|inf))? \) \[ | (?<=[^\]]) \];\Z", "boundary", "interval"),
        # A Windows path, whose \n is no line break.
        Rule(
            "\\",
            rf"(?: \b[A-Za-z]: | \bHK[A-Z_]{{2,20}} | {_SERVER} ) \\ {_WINDOWS_PATH}",
        ),
        Rule("\\", rf"{_NOT_QUOTED} \\\\?[nrN]", "boundary", "line-break"),
        Rule("\\", rf"{_NOT_QUOTED} \\\\?t", "boundary", "tab"),
        Rule("\\", r"\\[nrt]"),
        Rule("\\", r"""\\ (?: u[0-9a-fA-F]{4} | x[0-9a-fA-F]{2} | " | (?<!\w\\)' | '(?!\w) )""", "copied", "escape"),
    ]
)
# An emoji often ends a sentence. After an article and before a name, it is part of one: "the 🔍 Search button".
_read_emoji = table(
    [
        Rule(
            " ",
            rf"(?<!\b\w\w\w[ ])(?<!\b\w\w[ ]) {EMOJI} (?=[ \x1f]+{_CAPITAL}) | {EMOJI} (?=[ ]{_CAPITAL}\w{{0,2}}[ ])",
            "boundary",
            "emoji",
        )
    ]
)


def read(text: str) -> Iterator[Found]:
    yield from _read_breaks(text)
    # The arrows of "« Previous" and "Next »" are no quotation marks.
    if text.startswith(("« ", "‹ ", "← ")) and not any(mark in text for mark in "»›"):
        yield Found(0, 1, "boundary", "arrow")
    if text.endswith((" »", " ›", " →")) and not any(mark in text for mark in "«‹"):
        yield Found(len(text) - 1, len(text), "boundary", "arrow")
    if not text.isascii() and max(text) >= "\u2600":
        yield from _read_emoji(text)
