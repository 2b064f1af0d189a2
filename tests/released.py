"""The folders that releases wrote, and what they make of the hard cases.

After correcting a wrong result, `python -m tests.released` records them again. Read its diff before you commit it.
"""

import json
import tarfile
import tempfile
from pathlib import Path
from typing import NamedTuple

import mtrain_markup
from tests.support import CASES, FIXTURES

RECORDED = FIXTURES / "recorded"


class Run(NamedTuple):
    archive: str
    folder: str
    command: str
    choice: str  # the strategy or the method

    @property
    def name(self):
        return f"{self.archive}.{self.command}.{self.choice}"

    @property
    def needs_torch(self):
        return self.archive == "format-2"


RUNS = [
    Run("format-1", "engine", "translate", "learned-reinsertion"),
    Run("format-1", "engine", "translate", "hybrid-reinsertion"),
    Run("format-1", "engine", "transfer", "learned"),
    Run("format-1", "engine", "transfer", "perfect-match"),
    Run("format-1-casings", "recasing", "translate", "alignment-masking"),
    Run("format-1-casings", "truecasing", "translate", "hybrid-reinsertion"),
    Run("format-2", "learned", "transfer", "learned"),
    Run("format-2", "seq2seq", "transfer", "seq2seq"),
    Run("format-3", "model", "transfer", "learned"),
]


def unpacked(name, folder):
    with tarfile.open(FIXTURES / f"{name}.tar.xz") as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            (folder / member.name).parent.mkdir(parents=True, exist_ok=True)
            (folder / member.name).write_bytes(archive.extractfile(member).read())
    return folder


def outcomes(run, scratch):
    folder = unpacked(run.archive, scratch) / run.folder
    sources = [case["source"] for case in CASES]
    if run.command == "translate":
        with mtrain_markup.load(folder, strategy=run.choice) as translator:
            results = list(translator.translate_all(sources))
    else:
        tagger = mtrain_markup.Tagger(folder, method=run.choice, device="cpu")
        results = list(tagger.transfer_all(sources, [case["plain"] for case in CASES]))
    return [
        {"id": case["id"], "text": result.text, "confidences": [round(tag.confidence, 3) for tag in result.tags]}
        for case, result in zip(CASES, results, strict=True)
    ]


if __name__ == "__main__":
    for run in RUNS:
        with tempfile.TemporaryDirectory() as scratch:
            lines = [json.dumps(case, ensure_ascii=False) + "\n" for case in outcomes(run, Path(scratch))]
        (RECORDED / f"{run.name}.jsonl").write_bytes("".join(lines).encode())
