"""The package's architecture: which layer may import which, and who may print or start processes."""

import ast
import re
from collections import Counter
from graphlib import CycleError, TopologicalSorter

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
    "pipeline",
    "formats",
    "project",
    "evaluation",
    "workflows",
    "compat",
    "server",
    "cli",
]
SHARED = {"errors", "manifests", "parallel", "progress", "scripts", "system", "version", "_native"}


def imports(layer):
    for path in [*(PACKAGE / layer).rglob("*.py"), *PACKAGE.glob(f"{layer}.py")]:
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from ((path.name, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert node.level == 0, f"{path}: a relative import would escape this check"
                yield from ((path.name, f"{node.module}.{alias.name}") for alias in node.names)


def test_every_package_is_a_known_layer():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} | {"pipeline"} == set(LAYERS)


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_only_to_earlier_layers(layer):
    allowed = SHARED | set(LAYERS[: LAYERS.index(layer) + 1]) | set(mtrain_markup.__all__ if layer == "server" else ())
    ours = [(file, name) for file, name in imports(layer) if name.startswith("mtrain_markup.")]
    assert [(file, name) for file, name in ours if name.split(".")[1] not in allowed] == []


def import_graph(package):
    """Each module with those of the package that it imports, be that at its top, in a function or for typing."""
    paths = {".".join(path.relative_to(package.parent).with_suffix("").parts): path for path in package.rglob("*.py")}
    paths = {name.removesuffix(".__init__"): path for name, path in paths.items()}
    del paths[package.name]  # It only offers the public names, each on its first use.
    graph = {name: set() for name in paths}
    for name, path in paths.items():
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                graph[name].update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                members = (f"{node.module}.{alias.name}" for alias in node.names)
                graph[name].update(member if member in paths else node.module for member in members)
    return {name: imported & paths.keys() for name, imported in graph.items()}


def cycle_in(package):
    try:
        TopologicalSorter(import_graph(package)).prepare()
    except CycleError as error:
        return error.args[1]
    return []


def test_no_modules_import_each_other():
    assert cycle_in(PACKAGE) == []


def test_a_cycle_is_seen_inside_a_layer_and_inside_a_function(tmp_path):
    layer = tmp_path / "package" / "layer"
    layer.mkdir(parents=True)
    (layer.parent / "__init__.py").touch()
    (layer / "one.py").write_text("from package.layer import other")
    (layer / "other.py").write_text("def late():\n    from package.layer.one import name")
    assert set(cycle_in(layer.parent)) == {"package.layer.one", "package.layer.other"}


def test_the_server_uses_the_public_interface_alone():
    used = {name.split(".")[1] for _, name in imports("server") if name.startswith("mtrain_markup.")}
    for path in (PACKAGE / "server").glob("*.py"):
        used.update(re.findall(r"(?<![\w\"])mtrain_markup\.(\w+)", path.read_text(encoding="utf-8")))
    assert used - {"server", "parallel"} <= set(mtrain_markup.__all__)


@pytest.mark.parametrize("layer", [layer for layer in LAYERS if layer != "external"])
def test_only_the_external_layer_runs_programs(layer):
    assert [file for file, name in imports(layer) if name.split(".")[0] == "subprocess"] == []


@pytest.mark.parametrize("layer", [layer for layer in LAYERS if layer != "neural"])
def test_only_the_neural_layer_uses_the_extra(layer):
    assert [file for file, name in imports(layer) if name.split(".")[0] in ("torch", "transformers")] == []


def test_there_is_one_process_pool():
    starts_processes = re.compile(
        r"\bloky\b|ProcessPoolExecutor|get_context\(|\bProcess\(|multiprocessing import .*Pool"
    )
    found = {path.name for path in PACKAGE.rglob("*.py") if starts_processes.search(path.read_text(encoding="utf-8"))}
    assert found == {"parallel.py"}


def test_each_class_name_has_one_meaning():
    """The classes of server/api.py are named as the HTTP interface's schemas are."""
    paths = (path for path in PACKAGE.rglob("*.py") if path != PACKAGE / "server" / "api.py")
    names = Counter(
        node.name for path in paths for node in ast.parse(path.read_bytes()).body if isinstance(node, ast.ClassDef)
    )
    assert [name for name, count in names.items() if count > 1] == []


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
