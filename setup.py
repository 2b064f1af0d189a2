"""Builds the compiled extension. Everything else is declared in setup.cfg."""

from pathlib import Path

from pybind11.setup_helpers import ParallelCompile, Pybind11Extension
from setuptools import setup

NATIVE = Path("mtrain_markup/native")

ParallelCompile().install()
setup(
    ext_modules=[
        Pybind11Extension(
            "mtrain_markup._native",
            sorted(map(str, NATIVE.glob("*.cpp"))),
            depends=sorted(map(str, NATIVE.glob("*.h"))),
            cxx_std=17,
            extra_compile_args=["-O3"],
        )
    ]
)
