import re

from tests.support import ROOT

NATIVE = ROOT / "mtrain_markup" / "native"
NOT_STANDARD = re.compile(r"\b__[A-Za-z]\w*|^#\s*(?:if|pragma (?!once)|include <(?!pybind11/)[\w/]+\.h>)", re.MULTILINE)


def test_only_one_cpp_file_knows_compilers_and_systems():
    sources = [*NATIVE.rglob("*.h"), *NATIVE.rglob("*.cpp")]
    assert [path.name for path in sources if NOT_STANDARD.search(path.read_text("utf-8"))] == ["portability.h"]
