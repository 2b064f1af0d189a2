"""A language model behind OpenAI's chat protocol, as llama.cpp, Ollama, vLLM and hosted services offer it."""

import logging
import re
import threading
from collections.abc import Sequence
from typing import Any, NamedTuple

from mtrain_markup.engines.outside.chat import prompts
from mtrain_markup.engines.outside.chat.usage import Usage, estimated
from mtrain_markup.engines.outside.service import ServiceClient
from mtrain_markup.engines.outside.settings import EngineSettings, quoted_without_keys
from mtrain_markup.engines.outside.text_engine import (
    Answer,
    FlaggedInput,
    RawAnswer,
    SpoiledBatch,
    TextRequest,
    UnreadBatch,
)
from mtrain_markup.errors import SegmentError

logger = logging.getLogger(__name__)

_SCHEMA = {"type": "json_schema", "json_schema": {"name": "batch", "strict": True, "schema": prompts.BATCH_SCHEMA}}
# The parameters that a request can do without, and the words by which a refusal names each.
_OPTIONAL = {
    "temperature": "temperature",
    "max_tokens": r"max[ _]?(?:output_?)?tokens",
    "max_completion_tokens": "max_completion_tokens",
    "response_format": r"response[ _]?(?:format|schema|mime)|json[ _](?:schema|mode|object)|structured|grammar",
}
_SPARE_TOKENS, _SPARE_TOKENS_OF_A_TEXT = 200, 20  # beyond two for each byte of the text
_JSON_WEB_TOKEN = "eyJ"  # so starts a token of Microsoft Entra, which Azure takes as a bearer's


class _Completion(NamedTuple):
    text: str
    reason: str
    refusal: str
    usage: Usage | None


class ChatEngine:
    """Learns from the service's refusals which parameters it takes, so that no model needs options of its own."""

    def __init__(self, settings: EngineSettings) -> None:
        is_azure = "/deployments/" in settings.where and not settings.key.startswith(_JSON_WEB_TOKEN)
        key_header = ("api-key", "") if is_azure else ("Authorization", "Bearer ")
        self._service = ServiceClient(settings, "/chat/completions", key_header, timeout=300)
        self.name, self._settings = self._service.name, settings
        self._temperature = settings.number("temperature", 0)
        self._most_tokens = settings.count("max-tokens", 0, least=0)
        self._lock = threading.Lock()
        self._refused: set[str] = set()
        self._accepted: set[str] = set()
        self._usage = Usage()

    def translate(self, requests: Sequence[TextRequest]) -> list[Answer]:
        text, reason, refusal, _ = self._complete(requests)
        if reason.startswith("content_filter"):
            raise FlaggedInput("stopped its answer by a content filter")
        if refusal:
            raise FlaggedInput(f"refused: {quoted_without_keys(refusal)}")
        fault = {"length": "was cut off at the limit of tokens", "error": "broke off with an error"}.get(reason)
        if len(requests) == 1:
            return [SegmentError(f"the engine's answer {fault}") if fault else RawAnswer(text)]
        if fault:
            raise UnreadBatch(f"gave an answer that {fault}")
        return prompts.answers_in(text, len(requests))

    def estimate(self, requests: Sequence[TextRequest]) -> Usage:
        return estimated(requests, self._messages(requests))

    def _messages(self, requests: Sequence[TextRequest]) -> prompts.Messages:
        return prompts.messages_for(requests, self._settings.languages, self._settings.text("instructions") or "")

    def _complete(self, requests: Sequence[TextRequest]) -> _Completion:
        """Our own limit of tokens stops a small model that repeats itself. It goes once a model spends it thinking."""
        needed: dict[str, object] = {"model": model} if (model := self._settings.text("model")) else {}
        needed["messages"] = self._messages(requests)
        limit = _SPARE_TOKENS + sum(2 * len(each.text.encode()) + _SPARE_TOKENS_OF_A_TEXT for each in requests)
        suspects: set[str] = set()  # of a refusal that names no parameter
        while True:
            optional = {key: value for key, value in self._optional(requests, limit).items() if key not in suspects}
            names = re.compile("|".join(_OPTIONAL[key] for key in optional), re.IGNORECASE) if optional else None
            try:
                completion = self._service.post(needed | optional, _completion, names, is_chat_batch=len(requests) > 1)
            except (FlaggedInput, UnreadBatch):
                raise
            except SpoiledBatch as refusal:
                if named := [key for key in optional if re.search(_OPTIONAL[key], str(refusal), re.IGNORECASE)]:
                    self._drop(named, optional)
                elif untried := set(optional) - self._accepted:
                    suspects |= untried
                else:
                    raise
                continue
            with self._lock:
                self._accepted.update(optional)
                self._refused.update(suspects)
                self._usage = self._usage.plus(completion.usage or self.estimate(requests))
            if self._most_tokens or "max_tokens" not in optional or not _was_spent_thinking(completion, limit):
                return completion
            self._drop(["max_tokens"], optional)

    def _optional(self, requests: Sequence[TextRequest], limit: int) -> dict[str, object]:
        """A user's limit of tokens has a second name to fall back on, and so has structured output."""
        with self._lock:
            refused = set(self._refused)
        fields: dict[str, object] = {"temperature": self._temperature, "max_tokens": self._most_tokens or limit}
        if self._most_tokens and "max_tokens" in refused:
            fields["max_completion_tokens"] = self._most_tokens
        if len(requests) > 1:
            fields["response_format"] = {"type": "json_object"} if "json_schema" in refused else _SCHEMA
        return {key: value for key, value in fields.items() if key not in refused}

    def _drop(self, keys: Sequence[str], sent: dict[str, object]) -> None:
        with self._lock:
            if "temperature" in keys and "temperature" not in self._refused and self._settings.text("temperature"):
                logger.warning("%s refuses the engine option temperature, so it is left out.", self.name)
            self._refused.update("json_schema" if sent[key] is _SCHEMA else key for key in keys)

    def close(self) -> None:
        self._service.close()
        with self._lock:
            usage, self._usage = self._usage, Usage()
        if usage.requests:
            logger.info("Language model: %s.", usage._replace(requests=self._service.requests))


def _completion(reply: Any) -> _Completion:
    """A filtered choice may have no message, and a reasoning model's content may be a list of parts."""
    choice = reply["choices"][0]
    reason = str(choice.get("finish_reason")).lower()
    is_stopped = reason.startswith(("content_filter", "length", "error"))
    message = (choice.get("message") or {}) if is_stopped else choice["message"]
    content = message.get("content") or ""
    if isinstance(content, list):
        content = "".join(part["text"] for part in content if part.get("type") == "text")
    if not isinstance(content, str):
        raise TypeError
    counts = reply.get("usage") or {}
    asked, answered = counts.get("prompt_tokens"), counts.get("completion_tokens")
    usage = Usage(1, asked, answered) if isinstance(asked, int) and isinstance(answered, int) else None
    return _Completion(content, reason, str(message.get("refusal") or ""), usage)


def _was_spent_thinking(completion: _Completion, limit: int) -> bool:
    """A model that repeats itself writes at least a byte for each token."""
    return completion.reason == "length" and ("<think>" in completion.text or len(completion.text.encode()) < limit)
