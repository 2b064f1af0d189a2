"""Prose that is lost inside a comment, a tag or an element of code, because that is never closed."""

import re
from collections.abc import Iterator, Sequence

from mtrain_markup.formats.html.templates import with_code_in_tags_hidden
from mtrain_markup.formats.html.tokens import HtmlToken
from mtrain_markup.formats.left_prose import LeftProse, in_strings
from mtrain_markup.markup.checking.kinds import short

# The words after a further tag, or in Markdown after a blank line.
_LATER_WORDS = re.compile(r"(?:>|\n[ \t]*\r?\n)[\s#*-]*([^\W\d_]{2}[^<>\n]*)")
_BLOCK_WITH_WORDS = re.compile(r"(?:<(?:p|h\d|li|td|div)\b[^<>]*>|\n[ \t]*\r?\n)[\s#*-]*([^\W\d_]{2}[^<>\n]*)")
_QUOTED = re.compile(r"""=\s*(?:"[^"]*"|'[^']*')(?![^\s/>])""")


def swallowed_prose(text: str, tokens: Sequence[HtmlToken]) -> Iterator[LeftProse]:
    index = 0
    while index < len(tokens):
        token, index = tokens[index], index + 1
        written, words, cause = text[token.start : token.end], None, ""
        if token.kind == "comment" and not _is_whole_comment(written):
            words = _LATER_WORDS.search(text, token.start, token.end)
            cause = f"{'the comment' if written.startswith('<!--') else 'the tag'} that starts here is never closed"
        elif token.kind in ("start", "void") and "</" in written and token.name != "template":
            if "</" in _QUOTED.sub("", with_code_in_tags_hidden(written)):
                words, cause = _LATER_WORDS.search(text, token.start, token.end), "a quotation mark is never closed"
            elif not token.is_kept:
                yield from in_strings(text, token.start, token.end, "it stands in an attribute")
        elif token.is_unclosed and not token.is_kept and index < len(tokens):
            # A <title> that is never closed holds all the rest as text.
            first, cause = index, f"<{token.name}> is never closed"
            while index < len(tokens) and (tokens[index].is_kept or tokens[index].block == "title"):
                index += 1
            if index > first:
                words = _BLOCK_WITH_WORDS.search(text, token.end, tokens[index - 1].end)
        if words:
            yield LeftProse(token.start, short(words[1]), cause, is_fault=True)


def _is_whole_comment(written: str) -> bool:
    """A comment that is not closed runs on to the end of the next one."""
    if written.startswith("<!--"):
        return written.endswith(("-->", "--!>")) and ("<!--" not in written[4:] or written.startswith("<!--["))
    return written.startswith(("<!", "<?")) and written.endswith(">")
