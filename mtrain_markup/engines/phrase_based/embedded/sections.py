"""What the embedded decoder makes of each section of a moses.ini. One that is not listed here is refused."""

from collections.abc import Sequence

HONOURED = (
    *("beam-threshold", "cube-pruning-pop-limit", "distortion-limit", "max-phrase-length"),
    *("monotone-at-punctuation", "stack", "weight-overwrite"),
)
# With the only values that are supported.
FIXED = {
    "input-factors": ("0",),
    "output-factors": ("0",),
    "mapping": ("0 T 0", "T 0"),
    "inputtype": ("0",),
    "search-algorithm": ("0", "1"),
    "decoding-graph-backoff": ("0",),
    "factor-delimiter": ("|",),
}
MUST_BE_OFF = (
    *("minimum-bayes-risk", "lminimum-bayes-risk", "consensus-decoding", "mira"),
    *("drop-unknown", "phrase-drop-allowed", "always-create-direct-transopt"),
    *("early-distortion-cost", "lmodel-oov-feature"),
)
# These change which hypotheses Moses tries, but not their scores. Our search prunes in its own way, and says so.
PRUNING = (
    *("cube-pruning-diversity", "cube-pruning-lazy-scoring", "stack-diversity", "disable-discarding"),
    *("early-discarding-threshold", "translation-option-threshold", "max-trans-opt-per-coverage"),
    *("max-partial-trans-opt", "time-out", "segment-time-out"),
)
# How the names begin of those that say how lines are read and written, which is up to whoever calls the search.
INPUT_AND_OUTPUT = (
    *("config", "input-file", "xml-", "threads", "show-weights", "server", "daemon", "serial", "start-translation-id"),
    *("n-best-", "labeled-n-best-list", "include-", "lattice-samples", "alignment-output-file", "sort-word-alignment"),
    *("report-", "print-", "output-", "translation-details", "translation-all-details", "unpruned-search-graph"),
    *("mark-unknown", "recover-input-path"),
)
# Logging, caching, tie-breaking, and the details of modes that are refused.
WITHOUT_EFFECT = (
    *("verbose", "v", "description", "no-cache", "clean-lm-cache", "minphr-memory", "minlexr-memory"),
    *("cube-pruning-deterministic-search", "unknown-word-prefix", "unknown-word-suffix", "mbr-size", "mbr-scale"),
    *("max-chart-span", "non-terminals", "rule-limit", "session-timeout", "session-cache-size"),
)


def is_on(values: Sequence[str] | None) -> bool:
    """Whether a Moses switch is set: it is present, and not given as false."""
    return values is not None and (not values or values[0].lower() not in ("0", "false", "no", "n"))


def is_supported(name: str, values: Sequence[str]) -> bool:
    if name in FIXED:
        return " ".join(" ".join(values).split()) in FIXED[name]
    if name in MUST_BE_OFF:
        return not is_on(values)
    return name in (*HONOURED, *PRUNING, *WITHOUT_EFFECT) or name.startswith(INPUT_AND_OUTPUT)
