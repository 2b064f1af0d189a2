import ast
import configparser
import re
import sys
from fnmatch import fnmatch

import mtrain_markup
from corpora.built_in.sources import PACKAGES
from tests.support import ROOT

DISTRIBUTIONS = {"markdown_it": "markdown-it-py", "huggingface_hub": "huggingface-hub"}
DISTRIBUTIONS |= {"mdit_py_plugins": "mdit-py-plugins", "yaml": "pyyaml"}
IMPORTED_BY_A_DEPENDENCY = {"python-multipart"}


def setup():
    parser = configparser.ConfigParser()
    parser.read(ROOT / "setup.cfg", encoding="utf-8")
    return parser


def imported_modules():
    for path in (ROOT / "mtrain_markup").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module


def test_the_dependencies_are_what_the_package_imports():
    requirements = setup()["options"]["install_requires"] + setup()["options.extras_require"]["neural"]
    declared = set(re.findall(r"^[\w-]+", requirements, re.MULTILINE))
    imported = {name.partition(".")[0] for name in imported_modules()} - sys.stdlib_module_names - {"mtrain_markup"}
    assert {DISTRIBUTIONS.get(name, name) for name in imported} == declared - IMPORTED_BY_A_DEPENDENCY


def test_the_notice_is_shipped_and_credits_every_package_that_the_built_in_data_learns_from():
    assert "NOTICE" in setup()["metadata"]["license_files"].split()
    lists = re.findall(r"\(([\w*, -]+)\)$", (ROOT / "NOTICE").read_text("utf-8"), re.MULTILINE)
    credited = ", ".join(lists).split(", ")
    assert [package for package in PACKAGES if not any(fnmatch(package, each) for each in credited)] == []


def test_the_changelog_starts_with_this_version():
    versions = re.findall(r"^## (.*)", (ROOT / "CHANGELOG.md").read_text("utf-8"), re.MULTILINE)
    assert versions[0] == mtrain_markup.__version__
