"""Replays a repository's history through `sync`, with edits by hand in between, and counts what goes wrong.

python -m benchmarks.history REPOSITORY PATH [--commits 30] [--until REVISION]

PATH is a source file or folder. The engine accents every word, and an edit appends a signature to a translation.
After each commit, each file without its signatures must equal that of the whole project translated from scratch,
and every signature must still be in a translation or in the record.
"""

import argparse
import io
import logging
import os
import random
import re
import shutil
import subprocess
import tarfile
import tempfile
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import mtrain_markup
from mtrain_markup.markup.memo import Memo
from mtrain_markup.progress import SILENT
from mtrain_markup.project.entries import entries_in
from mtrain_markup.project.file_plan import PlanOptions
from mtrain_markup.project.files import FilePair
from mtrain_markup.project.plan import Plan
from mtrain_markup.project.project_file import Project
from mtrain_markup.workflows.sync import FileOutcome, LanguageSync, SyncChoices

LANGUAGES = "en", "de"
EDITS_PER_COMMIT = 4
SCRATCH = Path("scratch")
WORD = re.compile(r"\w+é")  # of prose, which the engine has accented
SIGNATURE = re.compile(r"ß[a-j]+ß")


def accented(texts: list[str]) -> list[str]:
    return [re.sub(r"\b[A-Za-z][a-z]{2,}\b", lambda word: word.group() + "é", text) for text in texts]


def git(repository: Path, *arguments: str) -> bytes:
    return subprocess.check_output(["git", "-C", str(repository), *arguments])


def files_at(repository: Path, commit: str, path: str) -> dict[Path, bytes]:
    """The source's files as they will stand in the folder `en`."""
    if git(repository, "cat-file", "-t", f"{commit}:{path}").strip() == b"blob":
        return {Path("en", Path(path).name): git(repository, "show", f"{commit}:{path}")}
    with tarfile.open(fileobj=io.BytesIO(git(repository, "archive", f"{commit}:{path}"))) as archive:
        return {Path("en", each.name): archive.extractfile(each).read() for each in archive if each.isfile()}


def check_out(files: dict[Path, bytes]) -> None:
    shutil.rmtree("en", ignore_errors=True)
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


class Replay:
    def __init__(self, translator: mtrain_markup.Translator) -> None:
        self.translator, self.random, self.signatures, self.counts = translator, random.Random(1), [], Counter()
        self.memo = Memo()
        self.differences = set()  # One that stays through several commits counts once.

    def run(self, pairs: Sequence[FilePair]) -> Iterable[FileOutcome]:
        with self.memo.in_use():
            return LanguageSync(pairs, LANGUAGES, lambda: self.translator, SyncChoices(), SILENT).run().values()

    def compare(self) -> None:
        """The folder is translated as a whole, since a page's links and ids depend on the other pages."""
        shutil.rmtree(SCRATCH, ignore_errors=True)
        shutil.copytree("en", SCRATCH / "en")
        shutil.copy("mtrain-markup.toml", SCRATCH)
        self.run(Project.around(SCRATCH).pairs("de"))
        for pair in (pair for pair in Project.here().pairs("de") if pair.source):
            found = SIGNATURE.sub("", pair.target.read_text()).split()
            expected = (SCRATCH / os.path.relpath(pair.target)).read_text().split()
            if pair.source.suffix == ".json":  # The order of keys means nothing.
                found, expected = (sorted(word.rstrip(",") for word in each) for each in (found, expected))
            extra, lacking = Counter(found) - Counter(expected), Counter(expected) - Counter(found)
            if (
                found != expected
                and (difference := f"{pair.target}: {[*extra]} for {[*lacking]}") not in self.differences
            ):
                self.differences.add(difference)
                is_stale = WORD.findall(" ".join(found)) != WORD.findall(" ".join(expected))
                self.counts["differences in words" if is_stale else "differences in markup"] += 1
                print(difference)

    def sync(self) -> None:
        for outcome in self.run(Project.here().pairs("de")):
            self.counts += outcome.changes + Counter(translated=len(outcome.results), refused=bool(outcome.error))
        texts = [
            "".join(each.read_text() for each in Path(folder).rglob("*") if each.is_file())
            for folder in ("de", ".mtrain-markup")
        ]
        self.in_files = sum(each in texts[0] for each in self.signatures)
        self.lost = sum(each not in texts[0] and each not in texts[1] for each in self.signatures)

    def edit(self, changing: dict[Path, str]) -> None:
        """Most edits are to entries that the next commit changes. `changing` has that commit's version of each file."""
        pairs = {Path(os.path.relpath(pair.source)): pair for pair in Project.here().pairs("de") if pair.source}
        for source in self.random.sample(sorted(changing), min(2, len(changing))):
            target = Path("de", source.relative_to("en"))
            if source not in pairs:
                continue
            (plan,) = Plan([pairs[source]], PlanOptions(LANGUAGES)).files
            entries = [each.entry for each in entries_in(plan)]
            doomed = [each for each in entries if each.source.render() not in changing[source]]
            chosen = [*self.random.sample(doomed, min(EDITS_PER_COMMIT // 2, len(doomed))), self.random.choice(entries)]
            for text in (each.written_target for each in chosen):
                signature = f"ß{str(len(self.signatures)).translate(str.maketrans('0123456789', 'abcdefghij'))}ß"
                if "é" in text and target.read_text().count(text) == 1:
                    target.write_text(target.read_text().replace(text, text.replace("é", f"é{signature}", 1)))
                    self.signatures.append(signature)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("path")
    parser.add_argument("--commits", type=int, default=30)
    parser.add_argument("--until", default="HEAD")
    args = parser.parse_args()
    repository, logging.getLogger("mtrain_markup").level = args.repository.absolute(), logging.ERROR
    log = git(repository, "log", "--first-parent", f"-{args.commits + 1}", "--format=%H", args.until, "--", args.path)
    commits = log.decode().split()[::-1]
    with tempfile.TemporaryDirectory() as folder, mtrain_markup.load(accented, languages=LANGUAGES) as translator:
        os.chdir(folder)
        Path("mtrain-markup.toml").write_text(
            'source = "en"\ntargets = ["de"]\n[[files]]\nsource = "en"\ntarget = "{lang}"\n'
        )
        replay = Replay(translator)
        check_out(before := files_at(repository, commits[0], args.path))
        replay.sync()
        print(f"At first: {dict(replay.counts)}")
        replay.counts.clear()
        for number, commit in enumerate(commits[1:], 1):
            after = files_at(repository, commit, args.path)
            changing = (path for path in before if after.get(path) != before[path])
            replay.edit({path: after.get(path, b"").decode(errors="replace") for path in changing})
            replay.sync()
            check_out(before := after)
            replay.sync()
            replay.compare()
            edits = f"{len(replay.signatures)} edits, {replay.in_files} in the files, {replay.lost} lost"
            print(f"After {number} commits, at {commit[:9]}: {edits}; {dict(replay.counts)}", flush=True)


if __name__ == "__main__":
    main()
