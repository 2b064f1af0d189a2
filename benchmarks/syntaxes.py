"""Run the cases of tests/fixtures/syntax.jsonl, which need engines trained on a real corpus.

python -m benchmarks.syntaxes ENGINE_EN_DE ENGINE_DE_EN
"""

import json
import re
import sys
from functools import cache
from pathlib import Path

import mtrain_markup

CASES = Path(__file__).parent.parent / "tests/fixtures/syntax.jsonl"


def meets(case, output):
    is_complete = all(text in output for text in case.get("contains", ()))
    is_clean = not any(text in output for text in case.get("lacks", ()))
    is_shaped = re.search(case.get("matches", ""), output) is not None
    return is_complete and is_clean and is_shaped and case.get("expected", output) == output


def main(*folders):
    engines = dict(zip(("en", "de"), folders, strict=True))
    translator, tagger = cache(mtrain_markup.load), cache(mtrain_markup.Tagger)
    cases = [json.loads(line) for line in CASES.read_bytes().splitlines()]
    failed = 0
    for case in cases:
        folder, syntaxes = engines[case["langs"][0]], tuple(case.get("syntax", "").split())
        if case["command"] == "translate":
            result = translator(folder, syntaxes=syntaxes).translate(case["source"])
        else:
            result = tagger(folder, syntaxes=syntaxes).transfer(case["source"], case["plain"])
        if not meets(case, result.text):
            failed += 1
            print(f"{case['id']}: {case['source']}\n    {result.text}")
    print(f"{len(cases) - failed} of {len(cases)} cases pass.")


if __name__ == "__main__":
    main(*sys.argv[1:])
