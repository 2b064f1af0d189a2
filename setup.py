"""Builds the compiled extension. Everything else is declared in setup.cfg."""

from pathlib import Path

from pybind11.setup_helpers import WIN, ParallelCompile, Pybind11Extension
from setuptools import setup

NATIVE = Path("mtrain_markup/native")
# Fused multiply-add rounds differently, and would make results depend on the processor.
# WIN means Microsoft's compiler, which does not fuse unless asked.
FLAGS = [] if WIN else ["-O3", "-ffp-contract=off", "-pthread"]

ParallelCompile().install()
setup(
    ext_modules=[
        Pybind11Extension(
            "mtrain_markup._native",
            sorted(map(str, NATIVE.rglob("*.cpp"))),
            depends=sorted(map(str, NATIVE.rglob("*.h"))),
            include_dirs=[str(NATIVE)],
            cxx_std=17,
            extra_compile_args=FLAGS,
            extra_link_args=FLAGS,
        )
    ]
)
