"""What a language model's work costs, in requests and tokens."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from mtrain_markup.engines.outside.chat.prompts import BATCH_SCHEMA, Messages
from mtrain_markup.engines.outside.text_engine import TextRequest

# Tokenizers differ, so these are rough. A character outside ASCII has several bytes, and costs more.
_BYTES_OF_A_TOKEN = 3.5
_TOKENS_OF_A_MESSAGE, _TOKENS_OF_AN_ID = 5, 9
_GROWTH = 1.5  # of a translation's tokens against its source's


class Usage(NamedTuple):
    """It `is_estimate` if some of the tokens were not counted by the service."""

    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    is_estimate: bool = False

    def plus(self, other: "Usage") -> "Usage":
        tokens = self.input_tokens + other.input_tokens, self.output_tokens + other.output_tokens
        return Usage(self.requests + other.requests, *tokens, self.is_estimate or other.is_estimate)

    def __str__(self) -> str:
        requests, about = "request" if self.requests == 1 else "requests", "about " * self.is_estimate
        return (
            f"{self.requests:,} {requests}, {about}{self.input_tokens:,} input and {self.output_tokens:,} output tokens"
        )


def estimated(requests: Sequence[TextRequest], messages: Messages) -> Usage:
    """The cost of the one call that asks for these."""
    asked = sum(_tokens(each["content"]) + _TOKENS_OF_A_MESSAGE for each in messages)
    answered = _GROWTH * sum(_tokens(request.text) for request in requests)
    if len(requests) > 1:
        asked, answered = asked + _tokens(json.dumps(BATCH_SCHEMA)), answered + _TOKENS_OF_AN_ID * len(requests)
    return Usage(1, round(asked), round(answered), True)


def _tokens(text: str) -> float:
    return len(text.encode(errors="replace")) / _BYTES_OF_A_TOKEN
