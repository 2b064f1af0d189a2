"""Which named values people read: a component's props, a shortcode's parameters and the keys of front matter."""

import re

# These also end a name whose words are run together, as in linktitle.
_NOUNS = "title|description|summary|excerpt|tagline|label|caption|heading|headline|tooltip|placeholder"
_OF_TEXT = re.compile(
    rf"""(?!(?:v-|ng-)) (?:[a-z][\w.:-]*-)?
         (?: [a-z]*(?:{_NOUNS}) | (?:button|link|image|img|alt|cover|hero|help|sub)? (?:text|alt|header) | tab-?name
           | abstract | lead | teaser | intro | details | question | answer | blurb | message | hint | desc
           | (?<=-)(?:sub)?cap )""",
    re.VERBOSE,
)
_JOINT = re.compile(r"(?<=[a-z\d])(?=[A-Z])|(?<=\w)[_:.]")
_ALWAYS_WORDS = ("title", "alt", "caption", "description")
_SETTING = re.compile(r"true|false|h[1-6]|(?:[/$~]|\.{1,2}/)\S+|[\w./-]+\.[a-z][a-z\d]{1,4}")
_IDENTIFIER = re.compile(r"[a-z\d]+(?:[-_/:][a-z\d]+)+")


def names_text(name: str) -> bool:
    """Whether the name's last word says that it holds text, as in `fig-alt` and `ctaText`, but not in `textColor`.

    A name such as Vue's `:title` holds an expression.
    """
    return bool(_OF_TEXT.fullmatch(_JOINT.sub("-", name).lower()))


def is_wording(name: str, value: str) -> bool:
    """Whether a value that is named as text is no setting, as in header="true", and no id or file."""
    is_id = _IDENTIFIER.fullmatch(value) and not name.lower().endswith(_ALWAYS_WORDS)
    return any(map(str.isalpha, value)) and not is_id and not _SETTING.fullmatch(value)


def is_readable(name: str, value: str) -> bool:
    return names_text(name) and is_wording(name, value)
