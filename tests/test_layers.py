"""The package's architecture: which layer may import which, and who may print or start processes."""

import ast
import re

import pytest

import mtrain_markup
from tests.support import ROOT

PACKAGE = ROOT / "mtrain_markup"
LAYERS = [
    "markup",
    "text",
    "external",
    "alignment",
    "neural",
    "placement",
    "engines",
    "memory",
    "formats",
    "evaluation",
    "workflows",
    "compat",
    "server",
    "cli",
]
SHARED = {"errors", "manifests", "parallel", "progress", "scripts", "system", "version", "_native"}


def imports(layer):
    for path in (PACKAGE / layer).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from ((path.name, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert node.level == 0, f"{path}: a relative import would escape this check"
                yield from ((path.name, f"{node.module}.{alias.name}") for alias in node.names)


def test_every_package_is_a_known_layer():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == set(LAYERS)


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_only_to_earlier_layers(layer):
    allowed = SHARED | set(LAYERS[: LAYERS.index(layer) + 1]) | set(mtrain_markup.__all__ if layer == "server" else ())
    ours = [(file, name) for file, name in imports(layer) if name.startswith("mtrain_markup.")]
    assert [(file, name) for file, name in ours if name.split(".")[1] not in allowed] == []


def test_the_server_uses_the_public_interface_alone():
    used = {name.split(".")[1] for _, name in imports("server") if name.startswith("mtrain_markup.")}
    for path in (PACKAGE / "server").glob("*.py"):
        used.update(re.findall(r"(?<![\w\"])mtrain_markup\.(\w+)", path.read_text(encoding="utf-8")))
    assert used - {"server"} <= set(mtrain_markup.__all__)


@pytest.mark.parametrize("layer", [layer for layer in LAYERS if layer != "external"])
def test_only_the_external_layer_runs_programs(layer):
    assert [file for file, name in imports(layer) if name.split(".")[0] == "subprocess"] == []


@pytest.mark.parametrize("layer", [layer for layer in LAYERS if layer != "neural"])
def test_only_the_neural_layer_uses_the_extra(layer):
    assert [file for file, name in imports(layer) if name.split(".")[0] in ("torch", "transformers")] == []


def test_nothing_is_unpickled():
    assert [file for layer in LAYERS for file, name in imports(layer) if name.split(".")[0] == "pickle"] == []


def test_only_one_file_knows_the_operating_system():
    particular = re.compile(
        r"\b(?:import|from) (?:fcntl|msvcrt|signal|resource|platform|filelock)\b|\bsys\.platform\b|\bmmap\.mmap\("
        r"|\bos\.(?:name|fork|kill|killpg|fsync|replace|rename|cpu_count|sched_getaffinity)\b|\.rename\(|SIGPIPE"
        r"|start_new_session"
    )
    found = {path.name for path in PACKAGE.rglob("*.py") if particular.search(path.read_text(encoding="utf-8"))}
    assert found - {"parallel.py"} == {"system.py"}
