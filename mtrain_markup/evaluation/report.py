"""A comparison as one HTML page that needs no other file and runs no script."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from html import escape
from typing import Any

from mtrain_markup.engines.phrase_based.strategies.baselines import PassThrough, Strip
from mtrain_markup.evaluation.breakdown import in_place
from mtrain_markup.evaluation.comparison import COMPARED, Comparison
from mtrain_markup.evaluation.plot import plot
from mtrain_markup.evaluation.significance import SIGNIFICANCE
from mtrain_markup.evaluation.spans import placement_key
from mtrain_markup.markup.segment import Segment

Results = Mapping[str, Any]

_MOST_SEGMENTS = 1000
_TEXT_FIGURES = ("bleu", "chrf", "ter", "meteor")
_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2126; background: #fff; margin: 0 auto;
  padding: 1rem 1.5rem 3rem; max-width: 82rem }
h1 { font-size: 1.6rem; margin: .5rem 0 } h2 { font-size: 1.15rem; margin: 1.5rem 0 .5rem }
p { margin: .4rem 0 } .note, small, footer { color: #56616b; font-size: .82rem } footer { margin-top: 2rem }
.scroll { overflow-x: auto } table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }
th, td { padding: .25rem .55rem; text-align: right; border-bottom: 1px solid #dde2e6 }
th { font-weight: 600 } thead th { vertical-align: bottom; font-size: .85rem; border-bottom: 2px solid #9aa5ae }
th:first-child { text-align: left; white-space: nowrap } td { vertical-align: top }
small { display: block; white-space: nowrap; font-weight: 400; font-size: .72rem; line-height: 1.1 }
tbody th { vertical-align: top } .best { font-weight: 700; background: #e3f3ea }
.halves { display: grid; gap: 0 2rem; grid-template-columns: repeat(auto-fit, minmax(min(34rem, 100%), 1fr)) }
.halves > * { min-width: 0 } svg { width: 100%; max-width: 50rem } svg text { font-size: 13px; fill: #1c2126;
  stroke: none } .grid { stroke: #e6eaed } .baseline { stroke: #1c2126; stroke-dasharray: 5 4 }
.leader { fill: none; stroke-dasharray: 1 4 }
article { border-top: 2px solid #9aa5ae; padding: .4rem 0 .9rem; content-visibility: auto;
  contain-intrinsic-size: auto 16rem } h3 { font-size: .9rem; margin: 0 }
.cards { display: grid; gap: .5rem; margin-top: .4rem;
  grid-template-columns: repeat(auto-fit, minmax(min(19rem, 100%), 1fr)) }
.card { border: 1px solid #dde2e6; border-radius: 4px; padding: .3rem .6rem } .given .card { background: #f5f7f8 }
h4 { font-size: .78rem; color: #56616b; margin: 0 } .card p { white-space: pre-wrap; overflow-wrap: anywhere }
mark { font: .78rem ui-monospace, monospace; border-radius: 3px; padding: 1px 2px; background: #dbe9f7; color: #0b3d66;
  unicode-bidi: isolate } mark.off { background: #fde3d0; color: #7a2e00; text-decoration: underline wavy }
"""


def render_report(comparison: Comparison, results: Results) -> str:
    title = escape(f"Markup strategies compared, {results['source_language']} to {results['target_language']}")
    strategies, breakdown = results["strategies"], results["breakdown"]
    signatures = "<br>".join(escape(f"{COMPARED[name].title}: {text}") for name, text in results["signatures"].items())
    return f"""<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title><style>{_STYLE}</style></head><body>
<h1>{title}</h1>
<p>{escape(_setting(results))}</p>
<h2>Scores</h2>
{_score_table(strategies)}
<p class="note">Small print: the 95% interval over {results["resamples"]} bootstrap resamples. Shaded: the best, and
whatever is not significantly worse (paired bootstrap, p ≥ {SIGNIFICANCE}). Text is scored without its tags. Span match
is the share of the reference's pairs whose words the output's pair encloses; the reachable one counts only pairs whose
words the output contains. All figures are automatic: none is a grade given by a person.</p>
<div class="halves"><section><h2>Tag placement against BLEU</h2>
{plot(strategies)}</section>
<section><h2>By reordering: elements in place, %</h2>
{_breakdown_table(breakdown["reordering"].items())}
<p class="note">A pair is in place if it encloses the reference's words, a self-closing tag if it keeps a neighbouring
word. Words cross a tag if an automatic alignment has them before it in one language and after it in the other.</p>
</section></div>
<h2>By tag kind: elements in place, %</h2>
{_breakdown_table([*breakdown["kind"].items(), *((f"<{name}>", group) for name, group in breakdown["name"].items())])}
<h2>Where strategies disagree</h2>
{_disagreements(comparison)}
<footer>mtrain-markup {escape(results["package_version"])}<br>{signatures}</footer>
</body></html>
"""


def _setting(results: Results) -> str:
    sentences = _outside_setting(results) if "outside_engine" in results else _own_setting(results)
    sentences += [
        f"{name} failed on {row['failed_segments']} segments, which are scored untranslated."
        for name, row in results["strategies"].items()
        if row["failed_segments"]
    ]
    return " ".join(sentences)


def _outside_setting(results: Results) -> list[str]:
    corpus, model = results["corpus"], results["placement_model"]
    placing = f"a model trained on {corpus['training']:,} pairs" if model is True else model and f"the model {model}"
    return [
        f"Engine: {results['outside_engine']}. Tags are placed {f'by {placing}' if placing else 'without a model'}.",
        f"Tested on {corpus['test']:,} pairs, of which {corpus['tagged_test']:,} have tags. Seed: {results['seed']}.",
    ]


def _own_setting(results: Results) -> list[str]:
    corpus = results["corpus"]
    tuning = f"tuned on {corpus['tuning']:,}" if corpus["tuning"] else "not tuned"
    sentences = [
        f"Trained on {corpus['training']:,} pairs, {tuning}, and tested on {corpus['test']:,}, of which "
        f"{corpus['tagged_test']:,} have tags and {corpus['test_in_training']:,} repeat a training source.",
        f"Back end: {results['backend']}. Seed: {results['seed']}.",
    ]
    if not results["repair"]:
        sentences.append("Placement is raw, without repair.")
    if PassThrough.name in results["strategies"]:
        sentences.append(f"The engine of {PassThrough.name} is that of the reinsertions, trained without tags.")
    return sentences


def _table(headings: Iterable[str], rows: Mapping[str, Iterable[str]]) -> str:
    """Headings and cells are HTML already."""
    head = "".join(f'<th scope="col">{heading}</th>' for heading in ("strategy", *headings))
    body = "".join(f'<tr><th scope="row">{escape(name)}</th>{"".join(cells)}</tr>\n' for name, cells in rows.items())
    return f'<div class="scroll"><table><thead><tr>{head}</tr></thead><tbody>\n{body}</tbody></table></div>'


def _score_table(strategies: Mapping[str, Results]) -> str:
    rows: dict[str, list[str]] = {name: [] for name in strategies}
    for figure, metric in COMPARED.items():
        leaders = _leaders(strategies, figure)
        for name, row in strategies.items():
            low, high = row["intervals"].get(figure, (None, None))
            interval = f" <small>{metric.format(low)}–{metric.format(high)}</small>" if low != high else ""
            opening = '<td class="best">' if name in leaders else "<td>"
            rows[name].append(f"{opening}{metric.format(row[figure])}{interval}</td>")
    return _table(
        (
            metric.title.replace(" %", "&nbsp;%") + "&nbsp;↓" * (metric.better == "lower")
            for metric in COMPARED.values()
        ),
        rows,
    )


def _leaders(strategies: Mapping[str, Results], figure: str) -> set[str]:
    # An output without tags is trivially well-formed.
    rivals = {
        name: row[figure]
        for name, row in strategies.items()
        if row[figure] is not None and (name != Strip.name or figure in _TEXT_FIGURES)
    }
    if COMPARED[figure].better is None or len(rivals) < 2:
        return set()
    best = (max if COMPARED[figure].better == "higher" else min)(rivals, key=lambda name: rivals[name])
    return {name for name in rivals if name == best or strategies[name]["p_values"][figure][best] >= SIGNIFICANCE}


def _breakdown_table(groups: Iterable[tuple[str, Results]]) -> str:
    headings, rows = [], defaultdict(list)
    for title, group in groups:
        headings.append(f"{escape(title)}<small>{group['elements']:,} elements</small>")
        for name, percentage in group["in_place"].items():
            rows[name].append(f"<td>{percentage:.1f}</td>")
    return _table(headings, rows)


def _disagreements(comparison: Comparison) -> str:
    outputs = comparison.tagged_outputs
    variety = {
        line: len({placement_key(output[line]) for output in outputs.values()})
        for line, source in enumerate(comparison.sources)
        if source.tags
    }
    # Pass-through differs so often that it would bury the differences between the real strategies.
    real = [output for name, output in outputs.items() if name != PassThrough.name]
    lines = [line for line, count in variety.items() if count > 1]
    lines.sort(key=lambda line: len({placement_key(output[line]) for output in real}) == 1)
    shown = f" The first {_MOST_SEGMENTS:,} follow." if len(lines) > _MOST_SEGMENTS else ""
    return (
        f"<p>Tags stand at different words in {len(lines):,} of {len(variety):,} tagged segments.{shown} "
        'A <mark class="off">tag marked so</mark> is not at the words that it has in the reference.</p>\n'
    ) + "".join(_article(comparison, line) for line in lines[:_MOST_SEGMENTS])


def _article(comparison: Comparison, line: int) -> str:
    reference = comparison.references[line]
    names: defaultdict[Segment, list[str]] = defaultdict(list)
    for name, lines in comparison.tagged_outputs.items():
        names[lines[line]].append(name)
    given = _card(["source"], comparison.sources[line]) + _card(["reference"], reference)
    cards = ""
    for output, sharing in names.items():
        right = in_place(output, reference)
        off = [index for index, tag in enumerate(output.tags) if index not in right and tag.partner not in right]
        cards += _card(sharing, output, off)
    return (
        f'<article id="line-{line + 1}"><h3>Line {line + 1}</h3>'
        f'<div class="cards given">{given}</div><div class="cards">{cards}</div></article>\n'
    )


def _card(names: Sequence[str], segment: Segment, off: Collection[int] = ()) -> str:
    pieces: list[str] = []
    done = 0
    for index, tag in enumerate(segment.tags):
        opening = '<mark class="off">' if index in off else "<mark>"
        pieces += (escape(segment.text[done : tag.offset]), opening, escape(tag.markup), "</mark>")
        done = tag.offset
    text = "".join(pieces) + escape(segment.text[done:])
    return f'<div class="card"><h4>{escape(", ".join(names))}</h4><p dir="auto">{text}</p></div>'
