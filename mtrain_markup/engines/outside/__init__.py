"""Engines that know nothing of markup, and the adapter that gets it through them."""

from mtrain_markup.errors import InputError

REINSERTION, REPAIR, MASKING, PASS_THROUGH, STRIP = "reinsertion", "repair", "masking", "pass-through", "strip"
STRATEGIES = (STRIP, PASS_THROUGH, MASKING, REPAIR, REINSERTION)
DEFAULT_STRATEGY = REINSERTION

# What the phrase-based engine calls the same thing.
_ALIASES = {"identity-masking": MASKING, "learned-reinsertion": REINSERTION}


def strategy_named(name: str) -> str:
    name = _ALIASES.get(name, name)
    if name not in STRATEGIES:
        raise InputError(f"An outside engine has no strategy '{name}'. Choose one of: {', '.join(STRATEGIES)}.")
    return name
