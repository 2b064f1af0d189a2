"""What all protocols share: the key, the choice of an engine, and translating for a CAT tool."""

import hashlib
import hmac
import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import partial
from typing import Annotated, NamedTuple

from babel import Locale
from fastapi import Depends, Request
from starlette.exceptions import HTTPException

from mtrain_markup import Result, closeness
from mtrain_markup.server import jobs, limits
from mtrain_markup.server.engines import Pair
from mtrain_markup.server.language_detection import Guesses, detect
from mtrain_markup.server.uploads import Uploads
from mtrain_markup.server.workers import Dispatcher

logger = logging.getLogger(__name__)

_LONGEST_CODE = 35  # characters
_CHINESE = ("zh-Hans", "zh", "zh-Hant")
_WEBLATE_PROBE = ["test"], "en", "de"


class Translation(NamedTuple):
    source_language: str
    result: Result

    @property
    def problems(self) -> list[dict[str, str]]:
        """For a field that the protocols lack, and that their clients overlook."""
        result = self.result
        failure = [{"kind": "failed", "severity": "error", "message": result.error}] if result.error else []
        return failure + [asdict(each) for each in result.problems]


@dataclass
class Service:
    pairs: Sequence[Pair]
    workers: Dispatcher
    uploads: Uploads
    key: str | None = None
    is_on_loopback: bool = True
    requests_under_way: int = 0
    is_stopping: bool = False

    def authorize(self, given: str | None, place: str, *, missing: int = 403, wrong: int = 403) -> None:
        """`place` is where the protocol has its key, and the numbers are its statuses."""
        if self.key is None:
            return
        if not given:
            raise HTTPException(missing, f"This server needs a key. Send it as {place}.")
        if not hmac.compare_digest(_digest(given), _digest(self.key)):
            raise HTTPException(wrong, "The key is wrong. Ask whoever runs this server for it.")

    @property
    def listed_pairs(self) -> list[Pair]:
        """Weblate knows Chinese by its script, and offers a service only for the very codes that it lists."""

        def codes(own: str) -> list[str]:
            return [own.replace("_", "-"), *(code for code in _CHINESE if closeness(code, own))]

        found = (
            Pair(source, target)
            for pair in self.pairs
            for source in codes(pair.source)
            for target in codes(pair.target)
        )
        return list(dict.fromkeys(found))

    def candidates(self, source: str | None, target: str | None) -> list[Pair]:
        """The engines that fit best. None fits any language."""
        fits = {pair: (_fit(target, pair.target), _fit_of_source(source, pair.source)) for pair in self.pairs}
        best = max((fit for fit in fits.values() if all(fit)), default=None)
        if best is None:
            named = {"from": source, "to": target}
            wanted = "".join(f" {word} {code[:_LONGEST_CODE]}" for word, code in named.items() if code)
            raise HTTPException(400, f"No engine here translates{wanted}. Choose from: {_listed(self.pairs)}.")
        return [pair for pair, fit in fits.items() if fit == best]

    def choose(self, source: str | None, target: str | None) -> Pair:
        candidates = self.candidates(source, target)
        if len(candidates) > 1 and not (source and target):
            raise HTTPException(400, f"Name both languages, since several engines fit: {_listed(candidates)}.")
        return candidates[0]

    def only_fit(self, source: str | None, target: str | None) -> Pair | None:
        """For work that can do without an engine."""
        try:
            return self.choose(source, target)
        except HTTPException:
            return None

    async def detect(self, texts: Sequence[str]) -> list[Guesses]:
        limits.check_texts(texts)
        return await self.workers.run(partial(detect, texts))

    async def translate(
        self,
        texts: Sequence[str],
        source: str | None,
        target: str,
        *,
        is_escaped: bool = False,
        copy_elements: Sequence[str] = (),
        user_agent: str = "",
    ) -> list[Translation]:
        """These protocols cannot mark a text as failed, so such a text fails its request.

        Weblate would drop the whole batch and tell only its log. It gets an empty text, which it leaves untranslated.
        """
        limits.check_texts(texts)
        if self._is_weblates_probe(texts, source, target):
            return [Translation("en", Result(texts[0]))]
        numbers_by_pair = defaultdict(list)
        for number, pair in enumerate(await self._pairs_for(texts, source, target)):
            numbers_by_pair[pair].append(number)
        found: dict[int, Translation] = {}
        for pair, numbers in numbers_by_pair.items():
            own = [texts[number] for number in numbers]
            results = await self.workers.run(partial(jobs.translate_for_tool, pair, own, is_escaped, copy_elements))
            found |= {number: Translation(pair.source, result) for number, result in zip(numbers, results, strict=True)}
        translations = [found[number] for number in range(len(texts))]
        failures = [(number, each.result.error) for number, each in enumerate(translations, 1) if each.result.error]
        if failures and (len(failures) == len(texts) or not user_agent.startswith("Weblate")):
            raise HTTPException(400, _account_of(failures, len(texts)))
        if kinds := sorted({problem["kind"] for each in translations for problem in each.problems}):
            logger.warning("A reply has problems, which it lists: %s.", ", ".join(kinds))
        return translations

    async def _pairs_for(self, texts: Sequence[str], source: str | None, target: str) -> list[Pair]:
        candidates = self.candidates(source, target)
        if source or len(candidates) == 1:
            return [candidates[0]] * len(texts)
        return [_likeliest(candidates, guesses) for guesses in await self.detect(texts)]

    def _is_weblates_probe(self, texts: Sequence[str], source: str | None, target: str) -> bool:
        """Weblate adds a service only if it translates this, whatever languages it lists."""
        if (list(texts), (source or "").lower(), target.lower()) != _WEBLATE_PROBE:
            return False
        return not any(_fit(source, pair.source) and _fit(target, pair.target) for pair in self.pairs)


async def _service_of(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


Served = Annotated[Service, Depends(_service_of)]


def language_name(code: str) -> str:
    """In English, or else the code itself."""
    language, _, variant = code.replace("_", "-").partition("-")
    name = Locale("en").languages.get(language.lower())
    if name is None:
        return code
    return f"{name} ({variant})" if variant else name


def _account_of(failures: Sequence[tuple[int, str]], count: int) -> str:
    """Each failure is a text's number, from 1, and the cause."""
    (number, cause), others = failures[0], ", ".join(str(number) for number, _ in failures[1:])
    if count == 1:
        return f"The text could not be translated: {cause}."
    more = f" Nor could text {others}." if others else ""
    return f"Text {number} of {count} could not be translated: {cause}.{more} Correct it, or send the others again."


def _fit(wanted: str | None, own: str) -> int:
    if not wanted:
        return 1
    return closeness(wanted, own) if len(wanted) <= _LONGEST_CODE else 0


def _fit_of_source(wanted: str | None, own: str) -> float:
    """DeepL's clients cannot name a source's script, so `ZH` reaches an engine from zh-TW if none is closer."""
    if wanted and wanted.isalpha() and len(wanted) <= _LONGEST_CODE and closeness(wanted, own, any_script=True):
        return _fit(wanted, own) or 0.5
    return _fit(wanted, own)


def _likeliest(candidates: Sequence[Pair], guesses: Guesses) -> Pair:
    return max(candidates, key=lambda pair: guesses.get(pair.source, 0))


def _listed(pairs: Sequence[Pair]) -> str:
    return ", ".join(map(str, pairs))


def _digest(key: str) -> bytes:
    """Of one length, so that comparing does not give the key's length away."""
    return hashlib.sha256(key.encode(errors="backslashreplace")).digest()
