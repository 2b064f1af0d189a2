"""Accuracy on the test halves of corpora.unseen, and how many of the wrong tags are doubtful. It draws doubt.svg."""

from itertools import accumulate
from statistics import mean

from benchmarks.measuring import kept, lines, new_parser, print_table
from benchmarks.transfer import accuracy, outcomes
from mtrain_markup import Tagger
from mtrain_markup.markup.result import DOUBTFUL_BELOW

SETS = ("guide-de", "course-ko", "interface-uk", "legal-ja", "web-hu", "spans-hi")
MOST = 300  # pairs of a set
_WIDTH, _HEIGHT, _LEFT, _TOP = 400, 260, 60, 20
_MOST_READ = 50  # per cent


def figures(found):
    wrong = [confidence for confidence, is_right in found if not is_right]
    return (
        accuracy(found),
        100 * mean(confidence for confidence, _ in found),
        100 * mean(confidence < DOUBTFUL_BELOW for confidence, _ in found),
        100 * mean(confidence < DOUBTFUL_BELOW for confidence in wrong or [0]),
    )


def plot(found):
    """The share of the wrong tags that a reviewer finds, against the share that they read, least confident first."""

    def at(read, caught):
        return round(_LEFT + _WIDTH * read / _MOST_READ, 1), round(_TOP + _HEIGHT * (1 - caught / 100), 1)

    def line(points, style):
        return f'<polyline points="{" ".join("{},{}".format(*at(*each)) for each in points)}" fill="none" {style}/>'

    def label(read, caught, text, anchor="middle"):
        return '<text x="{}" y="{}" text-anchor="{}">{}</text>'.format(*at(read, caught), anchor, text)

    ordered = sorted(found, key=lambda each: each[0])
    caught = [0, *accumulate(not is_right for _, is_right in ordered)]
    curve = [(half / 2, 100 * caught[len(found) * half // 200] / caught[-1]) for half in range(2 * _MOST_READ + 1)]
    *_, marked, share = figures(found)
    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 490 335" width="490" font-family="sans-serif" '
        'font-size="13"><rect width="490" height="335" fill="white"/>',
        *(
            line([(0, y), (_MOST_READ, y)], 'stroke="#ddd"') + label(-1, y - 2, f"{y}%", "end")
            for y in range(0, 101, 25)
        ),
        *(label(x, -8, f"{x}%") for x in range(0, _MOST_READ + 1, 10)),
        label(_MOST_READ / 2, -17, "Tags read, least confident first"),
        '<text transform="translate(16 150) rotate(-90)" text-anchor="middle">Wrong tags found</text>',
        line([(0, 0), (_MOST_READ, _MOST_READ)], 'stroke="#888" stroke-dasharray="4"'),
        label(40, 30, "reading at random"),
        line(curve, 'stroke="#1a5fb4" stroke-width="2"'),
        '<circle cx="{}" cy="{}" r="5" fill="#c01c28"/>'.format(*at(marked, share)),
        label(marked + 1.5, share - 7, f"the doubtful tags: {share:.0f}% in {marked:.0f}%", "start"),
        "</svg>\n",
    ]
    return "\n".join(parts)


def main():
    arguments, tagger, found = new_parser(__doc__).parse_args(), Tagger(), {}
    for name in SETS:
        sides = [lines(arguments.data / f"unseen/{name}.test.{code}")[:MOST] for code in ("en", name.partition("-")[2])]
        found[name] = kept(arguments.work, f"doubt-{name}", lambda sides=sides: outcomes(tagger, *sides))
    found["all"] = [each for own in found.values() for each in own]
    rows = [[name, str(len(own)), *(f"{each:.1f}" for each in figures(own))] for name, own in found.items()]
    print_table(["", "tags", "accuracy", "confidence", "doubtful", "of the wrong ones"], rows)
    (arguments.work / "doubt.svg").write_text(plot(found["all"]), "utf-8")


if __name__ == "__main__":
    main()
