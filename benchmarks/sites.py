"""Translate a documentation site with an engine that accents every word, and let its own generator judge the result.

python -m benchmarks.sites GENERATOR SITE PAGES WORK

SITE is the folder in which the generator runs, and PAGES is the folder of pages in it, such as docs. The generator must
be on the PATH. WORK gets both versions with their builds, and details.txt, which shows every difference and every text
that is left. The source's build is used again if it is there.
"""

import argparse
import difflib
import re
import shlex
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urljoin, urlsplit

from lxml import html

from benchmarks import pseudo_engine

BUILDS = {
    "mkdocs": "mkdocs build -d built",
    "docusaurus": "docusaurus build --no-minify --out-dir built",
    "hugo": "hugo --baseURL / -d built",
    "mdbook": "mdbook build -d built",
    "jekyll": "jekyll build -q -d built",
    "myst": "sphinx-build -q -b html {pages} built",
    "sphinx": "sphinx-build -q -b html -D language=de -D locale_dirs=../locales -D gettext_compact=0 "
    "-D gettext_allow_fuzzy_translations=1 {pages} built",
}
_EXTRACT = "sphinx-build -q -b gettext -D gettext_compact=0 {pages} messages"
_CONTENT = "//article[not(ancestor::article)] | //*[@role='main'] | //main"
_FORMULAS = ".//*[@class='arithmatex' or starts-with(@class, 'math ')]"
_BLOCKS = re.compile("p|li|ul|ol|dt|dd|table|tr|t[dh]|blockquote|details|summary|div|figure|pre|img|h[1-6]")
_INLINE = ("a", "em", "strong")
_NO_PROSE = ["pre", "code", "kbd", "samp", "script", "style", "nav", "footer", "math", "button"]
_NO_PROSE_CLASS = re.compile(r"arithmatex|math|katex|mermaid|headerlink|\bsig\b|footnote-backref")
_SHOWN = re.compile(r"[\w.-]+(?: [\w.-]+)+")  # Sphinx sets the words of a link to a function as code.
_WITH_TEXT = (".md", ".mdx", ".markdown", ".rst", ".html", ".txt", ".json", ".yml", ".yaml", ".ipynb")
_FENCED_CODE = re.compile(r"(^ *(`{3,}) *[a-z].*\n)(?:.*\n)*? *\2$", re.MULTILINE)
_WARNING = re.compile(r"WARN|ERROR|\bINFO\b.*(?:anchor|link)|-> linking to", re.IGNORECASE)
_CAMEL_CASE = re.compile("^[a-z]+[A-Z]")
_WORD = re.compile(r"(?<![\w./@:#-])[^\W\d_]{2,}(?![\w/@]|[.:-]+[\w/])")


class BuiltPage(NamedTuple):
    """`code` also counts formulas, links and emphases. `texts` has each block's runs of text, less its inner blocks."""

    blocks: list[str]
    code: Counter[str]
    texts: list[list[str]]
    ids: set[str]
    links: list[str]


class LeftText(NamedTuple):
    """It `is_own` if it is written in the folder, and does not come from the theme, a docstring or another file."""

    page: str
    text: str
    words: list[str]
    is_own: bool


class Verdict(NamedTuple):
    pages: int
    unlike: dict[str, list[str]]
    new_warnings: list[str]
    new_dead_links: list[str]
    words: int
    left: list[LeftText]


def run(command: str, folder: Path) -> str:
    done = subprocess.run(shlex.split(command), cwd=folder, capture_output=True, text=True)
    if done.returncode not in (0, 3):
        sys.exit(f"{command} failed in {folder}:\n{done.stdout[-3000:]}{done.stderr[-3000:]}")
    return done.stdout + done.stderr


def translate(folder: Path, pages: str, output: str, engine_options: Sequence[str]) -> str:
    engine = shlex.quote(f"command:{shlex.join([sys.executable, '-S', pseudo_engine.__file__, *engine_options])}")
    program = f"{shlex.quote(sys.executable)} -m mtrain_markup"
    return run(f"{program} translate {engine} --langs en de --threads 1 -i {pages} -o {output}", folder)


def build_both(
    generator: str, site: Path, pages: str, work: Path, also: Sequence[Path] = (), engine_options: Sequence[str] = ()
) -> None:
    source, target, build = work / "source", work / "target", BUILDS[generator].format(pages=pages)
    if not (source / "log").exists():
        shutil.rmtree(source, ignore_errors=True)
        shutil.copytree(site, source, symlinks=True)
        if generator == "sphinx":
            run(_EXTRACT.format(pages=pages), source)
        (source / "log").write_text(run(build, source), "utf-8")
    shutil.rmtree(target, ignore_errors=True)
    shutil.copytree(site, target, symlinks=True)
    if generator == "sphinx":
        catalogs = (target / pages).with_name("locales") / "de/LC_MESSAGES"
        summary = translate(source, "messages", str(catalogs), engine_options)
    else:  # The translation gets nothing of the source's folder but what `translate` puts there.
        shutil.rmtree(target / pages)
        for path in also:
            translate(source, str(path), str(target / path.with_suffix(f".de{path.suffix}")), engine_options)
        summary = translate(source, pages, str(target / pages), engine_options)
    (target / "summary").write_text(summary, "utf-8")
    (target / "log").write_text(run(build, target), "utf-8")


def read_page(path: Path) -> BuiltPage:
    written = path.read_bytes().replace(b"\0", b"")  # React 18 puts these into a page that is not ASCII.
    root = html.fromstring(written.decode().encode(), parser=html.HTMLParser(encoding="utf-8"))
    ids, links = set(root.xpath("//@id | //a/@name")), root.xpath("//a/@href | //img/@src")
    contents = root.xpath(_CONTENT)
    if not contents:
        return BuiltPage([], Counter(), [], ids, links)
    content = next((each for each in contents if each.tag == "article"), contents[0])
    blocks = [each.tag for each in content.iter("*") if _BLOCKS.fullmatch(each.tag)]
    code = Counter(each.text_content() for each in content.iter("pre"))
    inline = ((" ".join(each.text_content().split()), each.get("class", "")) for each in content.iter("code"))
    code.update("a link" if "xref" in kind and _SHOWN.fullmatch(text) else text for text, kind in inline)
    code.update(" ".join(each.text_content().split()) for each in content.xpath(_FORMULAS))
    code.update(f"<{each.tag}>" for each in content.iter(*_INLINE) if each.text_content().strip())
    for each in list(content.iter("*")):
        if each is not content and (each.tag in _NO_PROSE or _NO_PROSE_CLASS.search(each.get("class", ""))):
            each.clear(keep_tail=True)
    texts = []
    for each in reversed(list(content.iter("*"))):
        if each is content or _BLOCKS.fullmatch(each.tag):
            texts.append([each.get("alt", ""), *each.xpath(".//text()")])
            each.clear(keep_tail=True)
    return BuiltPage(blocks, code, texts[::-1], ids, links)


def read_site(built: Path) -> dict[str, BuiltPage]:
    files = (path for path in sorted(built.rglob("*.html")) if path.stat().st_size)
    return {path.relative_to(built).as_posix(): read_page(path) for path in files}


def dead_links(built: Path, pages: dict[str, BuiltPage]) -> set[str]:
    dead = set()
    for name, page in pages.items():
        for link in set(page.links):
            if (address := urlsplit(urljoin(f"/{name}", link))).scheme or address.netloc:
                continue
            path = unquote(address.path).strip("/")
            other = next((pages[each] for each in (path, f"{path}/index.html".lstrip("/")) if each in pages), None)
            is_lost = other and address.fragment and unquote(address.fragment) not in other.ids
            if is_lost or not (other or (built / path).exists()):
                dead.add(f"{name}: {link}")
    return dead


def warnings_in(folder: Path) -> set[str]:
    """The warnings without what a translation may change in them: folders, line numbers and vowels."""
    lines = (folder / "log").read_text("utf-8").replace(str(folder), "").splitlines()
    warnings = (re.sub(r":\d+|:<translated>", "", line) for line in lines if _WARNING.search(line))
    return {re.sub(r"[aeiouy]|[^\x00-\x7f]", "", line, flags=re.IGNORECASE) for line in warnings}


def differences(ours: BuiltPage, theirs: BuiltPage | None) -> list[str]:
    if not theirs:
        return ["is missing"]
    blocks = list(difflib.unified_diff(ours.blocks, theirs.blocks, lineterm="")) if ours.blocks != theirs.blocks else []
    lost, new = ours.code - theirs.code, theirs.code - ours.code
    return [*blocks[2:], *(f"lost {each!r}" for each in lost.elements()), *(f"new {each!r}" for each in new.elements())]


def left_texts(pages: dict[str, BuiltPage], folder: Path) -> Iterator[LeftText]:
    """A block is the folder's if it is mostly translated, or if its longest run of text stands in a file there."""
    files = (path for path in folder.rglob("*") if path.suffix in _WITH_TEXT and path.is_file())
    written = _in_words(" ".join(_FENCED_CODE.sub(r"\1", path.read_text("utf-8", "replace")) for path in files))
    for name, page in pages.items():
        for runs in page.texts:
            words = _WORD.findall(text := " ".join(" ".join(runs).split()))
            if left := [word for word in words if word.isascii() and not _CAMEL_CASE.search(word)]:
                is_own = 2 * len(left) <= len(words) or max(map(_in_words, runs), key=len) in written
                yield LeftText(name, text, left, is_own)


def _in_words(text: str) -> str:
    words = re.findall(r"[^\W_]+", text)
    return f" {' '.join(words)} "


def judge(work: Path, pages: str) -> Verdict:
    source, target = work / "source", work / "target"
    ours, theirs = read_site(source / "built"), read_site(target / "built")
    names = [name for name, page in ours.items() if page.blocks and name != "genindex.html"]  # That is sorted anew.
    compared = {name: differences(ours[name], theirs.get(name)) for name in names}
    return Verdict(
        len(compared),
        {name: found for name, found in compared.items() if found},
        sorted(warnings_in(target) - warnings_in(source)),
        sorted(dead_links(target / "built", theirs) - dead_links(source / "built", ours)),
        sum(len(_WORD.findall(" ".join(runs))) for page in theirs.values() for runs in page.texts),
        list(left_texts(theirs, target / pages)),
    )


def details(verdict: Verdict) -> Iterator[str]:
    yield from (f"differs\t{name}\t{line}" for name, lines in verdict.unlike.items() for line in lines)
    yield from (f"warning\t{line}" for line in verdict.new_warnings)
    yield from (f"dead\t{line}" for line in verdict.new_dead_links)
    for each in verdict.left:
        yield f"{'left' if each.is_own else 'elsewhere'}\t{each.page}\t{len(each.words)}\t{each.text}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("generator", choices=BUILDS)
    parser.add_argument("site", type=Path)
    parser.add_argument("pages")
    parser.add_argument("work", type=Path)
    parser.add_argument("--also", type=Path, nargs="+", default=(), help="included files to translate first")
    parser.add_argument("--other-letters", action="store_true", help="change even the ids that ignore accents")
    args = parser.parse_args()
    work, engine_options = args.work.resolve(), [pseudo_engine.OTHER_LETTERS] if args.other_letters else []
    build_both(args.generator, args.site, args.pages, work, args.also, engine_options)
    verdict = judge(work, args.pages)
    (work / "details.txt").write_text("".join(f"{line}\n" for line in details(verdict)), "utf-8")
    print(f"{verdict.pages} pages, of which {len(verdict.unlike)} differ in blocks or code", *list(verdict.unlike)[:10])
    for name, found in (("warnings", verdict.new_warnings), ("dead links", verdict.new_dead_links)):
        print(f"{len(found)} new {name}", *found[:10], sep="\n  ")
    own = Counter(word for each in verdict.left if each.is_own for word in each.words)
    others = Counter(each.page for each in verdict.left if not each.is_own for _ in each.words)
    words = verdict.words - others.total()
    print(f"{own.total() / max(1, words):.2%} of the folder's {words} words are left:", _commonest(own, 20))
    print(f"{others.total()} more are left that come from elsewhere, in:", _commonest(others, 5))
    print(f"{(own.total() + others.total()) / max(1, verdict.words):.2%} of all {verdict.words} words are left.")


def _commonest(counts: Counter[str], number: int) -> str:
    return " ".join(f"{name} {count}" for name, count in counts.most_common(number))


if __name__ == "__main__":
    main()
