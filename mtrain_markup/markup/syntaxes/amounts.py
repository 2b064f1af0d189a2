"""Numbers with a currency or a unit, which a translation may neither convert nor exchange."""

import re
from collections.abc import Iterator

from mtrain_markup.markup.syntaxes.base import GAP, Found

_NUMBER = r"\d+(?:[.,'’\u202f\xa0]\d+)*"
_SPACE = r"[ \xa0\u202f]?"
_SYMBOL = r"(?:(?<![A-Za-z])[A-Z]{1,2})?[$€£¥₹₽₩₺₪¢]"
_CODE = "USD|EUR|GBP|CHF|JPY|CNY|CAD|AUD|INR|SEK|NOK|DKK|PLN|CZK|BRL|RUB"
_UNIT = (
    "[mckµn]m|[mk]g|ml|p[xt]|[dp]pi|[kKMGTP]i?B|[kMG]bit|[kMG]bps|[kMG]?Hz|ms|fps|rpm|mph|km/h|k?Wh?|m?Ah|oz|lbs?|ft"
    "|°[CF]|[mglV]"
)
_AMOUNT = re.compile(
    rf"(?:{_SYMBOL}|\b(?:{_CODE})){_SPACE}{_NUMBER}(?:[kKM]\b)?"
    rf"|(?<![\w.,'’]){_NUMBER}(?:{_SPACE}(?:{_SYMBOL}(?!\d)|(?:{_CODE}|{_UNIT})[²³]?(?![\w'’-]))|(?P<mark>[\"'′″])(?![^\W\dx]))"
)
_DIGIT = re.compile(r"\d")
_LONGEST_QUOTATION = 300


def read(text: str) -> Iterator[Found]:
    done = 0
    for match in _AMOUNT.finditer(text) if _DIGIT.search(text) else ():
        start, end = match.span()
        mark = match.group("mark")
        if mark and _is_quoting(text[max(done, start - _LONGEST_QUOTATION) : start], mark):
            continue
        done = end if mark else done
        yield Found(start, end, "copied", "amount")


def _is_quoting(before: str, mark: str) -> bool:
    """Whether a quotation is open, so that the mark after a number closes it and stands for no inch or foot."""
    if mark == '"':
        return before.count(mark) % 2 == 1 or before.count("„") > before.count("“")
    last = before.rfind(mark)
    return last >= 0 and (last == 0 or before[last - 1] in f" (=;[{GAP}")
