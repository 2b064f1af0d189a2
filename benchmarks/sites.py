"""Translate a documentation site with an engine that accents every word, and let its own generator judge the result.

python -m benchmarks.sites GENERATOR SITE PAGES WORK

SITE is the folder in which the generator runs, and PAGES is the folder of pages in it, such as docs. The generator must
be on the PATH. WORK gets both versions with their builds. The source's build is used again if it is there.
"""

import argparse
import re
import shlex
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urljoin, urlsplit

from lxml import html

from benchmarks import pseudo_engine

BUILDS = {
    "mkdocs": "mkdocs build -d built",
    "docusaurus": "docusaurus build --no-minify --out-dir built",
    "hugo": "hugo --baseURL / -d built",
    "myst": "sphinx-build -q -b html {pages} built",
    "sphinx": "sphinx-build -q -b html -D language=de -D locale_dirs=../locales -D gettext_compact=0 "
    "-D gettext_allow_fuzzy_translations=1 {pages} built",
}
_EXTRACT = "sphinx-build -q -b gettext -D gettext_compact=0 {pages} messages"
_CONTENT = "//article[not(ancestor::article)] | //*[@role='main'] | //main"
_BLOCKS = (
    "p",
    "li",
    "ul",
    "ol",
    "dt",
    "dd",
    "table",
    "tr",
    "td",
    "blockquote",
    "details",
    "div",
    "figure",
    "pre",
    "img",
)
_NO_PROSE = ["pre", "code", "kbd", "samp", "script", "style", "nav", "footer", "math", "button"]
_NO_PROSE_CLASS = re.compile(r"arithmatex|math|katex|mermaid|headerlink|\bsig\b|footnote-backref")
_WARNING = re.compile(r"WARN|ERROR|\bINFO\b.*(?:anchor|link)|-> linking to", re.IGNORECASE)
_CAMEL_CASE = re.compile("^[a-z]+[A-Z]")
_WORD = re.compile(r"(?<![\w./@:#-])[^\W\d_]{2,}(?![\w/@]|[.:-]\w)")


class BuiltPage(NamedTuple):
    blocks: list[str]
    code: Counter[str]
    words: list[str]
    ids: set[str]
    links: list[str]


class Verdict(NamedTuple):
    pages: int
    unlike: list[str]
    new_warnings: list[str]
    new_dead_links: list[str]
    words: int
    left: Counter[str]


def run(command: str, folder: Path) -> str:
    done = subprocess.run(shlex.split(command), cwd=folder, capture_output=True, text=True)
    if done.returncode not in (0, 3):
        sys.exit(f"{command} failed in {folder}:\n{done.stdout[-3000:]}{done.stderr[-3000:]}")
    return done.stdout + done.stderr


def translate(folder: Path, pages: str, output: str) -> str:
    engine = shlex.quote(f"command:{shlex.join([sys.executable, '-S', pseudo_engine.__file__])}")
    program = f"{shlex.quote(sys.executable)} -m mtrain_markup"
    return run(f"{program} translate {engine} --langs en de --threads 1 -i {pages} -o {output}", folder)


def build_both(generator: str, site: Path, pages: str, work: Path) -> None:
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
        summary = translate(source, "messages", str(target / "locales/de/LC_MESSAGES"))
    else:  # The translation gets nothing of the source's folder but what `translate` puts there.
        shutil.rmtree(target / pages)
        summary = translate(source, pages, str(target / pages))
    (target / "summary").write_text(summary, "utf-8")
    (target / "log").write_text(run(build, target), "utf-8")


def read_page(path: Path) -> BuiltPage:
    root = html.fromstring(path.read_bytes().decode().encode(), parser=html.HTMLParser(encoding="utf-8"))
    ids, links = set(root.xpath("//@id | //a/@name")), root.xpath("//a/@href | //img/@src")
    contents = root.xpath(_CONTENT)
    if not contents:
        return BuiltPage([], Counter(), [], ids, links)
    content = next((each for each in contents if each.tag == "article"), contents[0])
    blocks = [each.tag for each in content.iter(*_BLOCKS, *(f"h{level}" for level in range(1, 7)))]
    code = Counter(each.text_content() for each in content.iter("pre"))
    code.update(" ".join(each.text_content().split()) for each in content.iter("code"))
    for each in list(content.iter("*")):
        if each is not content and (each.tag in _NO_PROSE or _NO_PROSE_CLASS.search(each.get("class", ""))):
            each.drop_tree()
    return BuiltPage(blocks, code, _WORD.findall(" ".join(content.itertext())), ids, links)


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
    return {re.sub("[aeiouyáéíóúý]", "", line, flags=re.IGNORECASE) for line in warnings}


def judge(work: Path) -> Verdict:
    source, target = work / "source", work / "target"
    ours, theirs = read_site(source / "built"), read_site(target / "built")
    pages = [name for name, page in ours.items() if page.blocks]
    words = [word for page in theirs.values() for word in page.words]
    return Verdict(
        len(pages),
        [name for name in pages if name not in theirs or ours[name][:2] != theirs[name][:2]],
        sorted(warnings_in(target) - warnings_in(source)),
        sorted(dead_links(target / "built", theirs) - dead_links(source / "built", ours)),
        len(words),
        Counter(word for word in words if word.isascii() and not _CAMEL_CASE.search(word)),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("generator", choices=BUILDS)
    parser.add_argument("site", type=Path)
    parser.add_argument("pages")
    parser.add_argument("work", type=Path)
    args = parser.parse_args()
    build_both(args.generator, args.site, args.pages, args.work.resolve())
    verdict = judge(args.work.resolve())
    print(f"{verdict.pages} pages, of which {len(verdict.unlike)} differ in blocks or code", *verdict.unlike[:10])
    for name, found in (("warnings", verdict.new_warnings), ("dead links", verdict.new_dead_links)):
        print(f"{len(found)} new {name}", *found[:10], sep="\n  ")
    share = verdict.left.total() / max(1, verdict.words)
    print(f"{share:.2%} of {verdict.words} words are left:", *(f"{w} {n}" for w, n in verdict.left.most_common(20)))


if __name__ == "__main__":
    main()
