"""A small, model-written site for each generator, which that generator judges where it is installed."""

import re
import shutil
from pathlib import Path

import pytest

import mtrain_markup
from benchmarks import sites
from benchmarks.pseudo_engine import OTHER_LETTERS
from tests.project.test_sites import translate
from tests.support import FIXTURES

PAGES = {"mkdocs": "docs", "docusaurus": "docs", "hugo": "content", "myst": "docs", "sphinx": "docs"}


@pytest.mark.parametrize("generator", ["mkdocs", "docusaurus", "hugo", "myst"])
def test_the_translation_has_every_file_and_passes_the_check(tmp_path, generator):
    source, output = FIXTURES / "sites" / generator / PAGES[generator], tmp_path / "de"
    assert translate(str(source), str(output)) == 0
    assert {path.name for path in source.iterdir()} == {path.name for path in output.glob("[!.]*")}
    for page in source.glob("*.md*"):
        assert not re.search("Baking|Knead|fresh|Before|Turn", (output / page.name).read_text("utf-8"))
        checked = mtrain_markup.check_files(page, output / page.name)
        assert not [found for each in checked for found in each.result.problems if found.severity == "error"]


@pytest.mark.parametrize("generator", PAGES)
def test_the_generator_builds_the_translation_like_the_source(tmp_path, generator):
    if not (program := shutil.which(sites.BUILDS[generator].split()[0])):
        pytest.skip(f"needs {generator}; 'make test-programs' installs all but Docusaurus")
    site = shutil.copytree(FIXTURES / "sites" / generator, tmp_path / "site")
    if generator == "docusaurus":
        (site / "node_modules").symlink_to(Path(program).parent.parent)
    sites.build_both(generator, site, PAGES[generator], tmp_path, engine_options=[OTHER_LETTERS])
    verdict = sites.judge(tmp_path, PAGES[generator])
    assert verdict.pages and not (verdict.unlike or verdict.new_warnings or verdict.new_dead_links)
    assert verdict.words > 10
    assert {word for each in verdict.left if each.is_own for word in each.words} <= {"Aldo"}  # the name of a link
