"""Looking ahead in a text for the end of something. Much that never ends still takes only linear time."""

import re
from bisect import bisect_left
from collections import defaultdict

Range = tuple[int, int]

_JAVASCRIPT = re.compile(
    r"""[{}] | "(?:[^"\\\n]|\\.){0,2000}" | (?<!\w)'(?:[^'\\\n]|\\.){0,2000}' | `(?:[^`\\]|\\[\s\S])*`
      | /\*(?:(?!/\*)[\s\S])*?\*/ | (?<!\S)//.*""",
    re.VERBOSE,
)


class Scanner:
    def __init__(self, text: str) -> None:
        self.text = text
        self._searches: dict[re.Pattern[str], tuple[int, re.Match[str] | None]] = {}
        self._indices: dict[re.Pattern[str], dict[str, list[Range]]] = {}
        self._braces: dict[int, int | None] = {}

    def search(self, pattern: re.Pattern[str], start: int) -> re.Match[str] | None:
        since, match = self._searches.get(pattern, (len(self.text) + 1, None))
        if start < since or (match and match.start() < start):
            match = pattern.search(self.text, start)
            self._searches[pattern] = start, match
        return match

    def named(self, pattern: re.Pattern[str], name: str, start: int) -> Range | None:
        """The next match whose first group is this name, such as an element's end tag."""
        if pattern not in self._indices:
            self._indices[pattern] = defaultdict(list)
            for match in pattern.finditer(self.text):
                self._indices[pattern][match[1]].append(match.span())
        ranges = self._indices[pattern].get(name, [])
        index = bisect_left(ranges, (start, 0))
        return ranges[index] if index < len(ranges) else None

    def end_of_braces(self, start: int) -> int | None:
        """Where the JavaScript ends that a brace opens here."""
        opened: list[int] = []
        position = start
        while start not in self._braces:
            token = _JAVASCRIPT.search(self.text, position)
            if not token or self._braces.get(token.start(), 0) is None:
                self._braces.update(dict.fromkeys(opened))
                break
            position = token.end()
            if token[0] == "{":
                opened.append(token.start())
            elif token[0] == "}":
                self._braces[opened.pop()] = position
        return self._braces[start]

    def end_of_line(self, position: int) -> int:
        end = self.text.find("\n", position)
        return len(self.text) if end < 0 else end

    def column(self, position: int) -> int:
        return position - self.text.rfind("\n", 0, position) - 1

    def end_of_indented(self, position: int, column: int, *, past_blank_lines: bool = False) -> int:
        """The end of the lines after this one that are indented further than the column."""
        gap = r"(?:\n[ \t>]*(?=\n))*" if past_blank_lines else ""
        lines = re.compile(rf"(?:{gap}\n(?:[ >]{{{column}}}[ \t]|\t)[ \t]*\S.*)*")
        match = lines.match(self.text, self.end_of_line(position))
        assert match
        return match.end()
