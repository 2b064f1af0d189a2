"""Telling a document's vocabulary from its first characters, since DITA and DocBook are often just named .xml."""

import re

ITS = "http://www.w3.org/2005/11/its"

_COMMENT_OR_INSTRUCTION = re.compile(r"<!--.*?(?:-->|\Z)|<\?.*?(?:\?>|\Z)", re.DOTALL)
_ROOT_TAG = re.compile(r"""\s*(?P<doctype><!DOCTYPE[^>\[]*)?(?:\[.*?\]\s*)?>?\s*(?P<root><\w[^<>]*>)?""", re.DOTALL)
_DITA = re.compile(r"""DTD (?:LIGHTWEIGHT )?(?:[\w.]+ )?DITA\b|dita\.oasis-open\.org|class=["']- (?:topic|map)/""")
_DITA_ROOT = re.compile(r"<(?:dita|topic|concept|task|reference|glossentry|troubleshooting|map|bookmap)[\s>]")
_DITA_CONTENT = re.compile(r"<(?:(?:con|task|ref|trouble)?body|shortdesc|glossterm|topicref|keydef|chapter\s+href)\b")
_DOCBOOK = re.compile(r"docbook", re.IGNORECASE)
_DOCBOOK_ROOT = re.compile(
    r"<(?:set|book|part|chapter|appendix|preface|article|section|sect\d|simplesect|refentry|refsect\d|refsection"
    r"|reference|glossary|bibliography|colophon|legalnotice|\w*info|variablelist|varlistentry|procedure|qandaset)[\s>]"
)
_DOCBOOK_CONTENT = re.compile(r"<(?:para|simpara|refnamediv)[\s>]")
_NAMESPACE = re.compile(r"""\sxmlns=["']([^"']*)|\A<(\w+):.*?\sxmlns:\2=["']([^"']*)""", re.DOTALL)


def is_dita(beginning: str) -> bool:
    doctype, root = _head(beginning)
    return bool(_DITA.search(doctype + root) or (_DITA_ROOT.match(root) and _DITA_CONTENT.search(beginning)))


def is_docbook(beginning: str) -> bool:
    doctype, root = _head(beginning)
    if namespace := _NAMESPACE.search(root):
        return bool(_DOCBOOK.search(namespace[1] or namespace[3] or ""))
    return bool(_DOCBOOK.search(doctype) or (_DOCBOOK_ROOT.match(root) and _DOCBOOK_CONTENT.search(beginning)))


def has_its(beginning: str) -> bool:
    """Whether the document uses ITS, and is not just a file of its rules."""
    is_rules = re.match(r"<(?:\w+:)?rules[\s>]", _head(beginning)[1])
    return not is_rules and bool(re.search(rf"""\sxmlns(?::\w+)?\s*=\s*["']{ITS}["']""", beginning))


def _head(beginning: str) -> tuple[str, str]:
    """The document type declaration without its own subset, and the root's start tag."""
    match = _ROOT_TAG.match(_COMMENT_OR_INSTRUCTION.sub("", beginning.lstrip("\ufeff")))
    assert match
    return match["doctype"] or "", match["root"] or ""
