"""Build those Cython kernels whose sources have changed, on several cores. All else is in pyproject.toml."""

import gc
import os
import re
import runpy
import sys
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from types import SimpleNamespace

import Cython
from Cython.Build.Dependencies import create_dependency_tree, cythonize
from Cython.Compiler.Errors import CompileError
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

DIRECTIVES = {  # docs/tour.md explains these
    "language_level": 3,
    "boundscheck": False,
    "wraparound": False,
    "cdivision": True,
    "binding": False,
    "auto_pickle": False,
    "autotestdict": False,
    "freethreading_compatible": True,
}
# -O3 turns on the vectoriser that day 24 relies on. No flag may name a CPU: wide vectors are chosen at run time.
FLAGS = [] if sys.platform == "win32" else ["-O3"]
if FLAGS and not any(flag.startswith("-g") for flag in os.environ.get("CFLAGS", "").split()):
    FLAGS.append("-g0")  # Python's own flags ask for debug information, which slows the build
NATIVE = Path("aoc_ext/_native")
GENERATED = Path("build/cython")  # the C that Cython writes, which is kept out of the package
COMPILERS = min(os.cpu_count() or 1, 6)  # more would need more memory, and would only wait for Cython
COMPILER_OPTIONS = ["compiler_so", "linker_so", "macros", "libraries", "library_dirs", "runtime_library_dirs"]

gc.set_threshold(100_000)  # Cython makes many objects that live on, and looking for garbage among them takes time
records = SimpleNamespace(**runpy.run_path(str(NATIVE / "record.py")))  # importing it would need a built package


@contextmanager
def going_by_content(product: Path, sources: Iterable[str], settings: object) -> Iterator[None]:
    """Have the step in this context make `product` again only if it was made from other sources or settings.

    Cython and setuptools compare times. So a product that is up to date is touched, and any other is deleted. The note
    of what it was made from has its own checksum too, so that one left by an interrupted build is never trusted.
    """

    def inputs() -> str:  # Cython's own files have absolute paths, which differ in each of pip's build environments
        checksums = {path: records.checksum(path) for path in sorted(sources) if not os.path.isabs(path)}
        return ascii([settings, checksums])

    before = inputs()
    note = GENERATED / f"{product.name}.txt"
    if product.exists() and note.exists() and note.read_text("utf-8") == f"{records.checksum(product)} {before}":
        product.touch()
    else:
        product.unlink(missing_ok=True)
    yield
    if inputs() != before:
        raise SystemExit(f"error: a source of {product.name} changed during the build, so build again")
    note.write_text(f"{records.checksum(product)} {before}", "utf-8")


def with_headers(kernel: Extension) -> list[str]:
    """A kernel's C file and every header of ours that it includes. Cython knows only those that it names itself."""
    paths = kernel.sources + kernel.depends
    for path in paths:  # the list grows meanwhile
        for name in re.findall(r'#\s*include\s*["<](.+?)[">]', Path(path).read_text("latin-1")):
            places = [os.path.normpath(Path(folder, name)) for folder in [Path(path).parent, *kernel.include_dirs]]
            paths += [place for place in places if os.path.isfile(place) and place not in paths]
    return paths


class BuildKernels(build_ext):
    def run(self) -> None:
        """Build, and record the sources beside the modules. The import compares that record with a checkout."""
        record = records.record_of_sources(".")
        folder = Path("." if self.inplace else self.build_lib, NATIVE)
        super().run()
        is_unchanged = record == records.record_of_sources(".")  # if not, an empty record fits no sources
        (folder / records.RECORD).write_bytes(record if is_unchanged else b"")

    def build_extensions(self) -> None:
        """Cython is not thread-safe, so this thread translates each kernel while others compile the ones before it."""
        self.stopped = threading.Event()
        jobs = []
        remove_build(self.build_lib, keep=[Path(self.get_ext_fullpath(kernel.name)) for kernel in self.extensions])
        remove_copied_headers()
        with ThreadPoolExecutor(self.parallel or COMPILERS) as compilers:
            try:
                for kernel in self.extensions:
                    if not self.stopped.is_set():
                        jobs.append(compilers.submit(self.compile, self.translate(kernel)))
                for job in jobs:
                    job.result()
            finally:
                self.stopped.set()

    def translate(self, kernel: Extension) -> Extension:
        [source] = kernel.sources
        sources = create_dependency_tree().all_dependencies(source)
        with going_by_content(GENERATED / Path(source).with_suffix(".c"), sources, [DIRECTIVES, Cython.__version__]):
            try:
                [in_c] = cythonize(kernel, build_dir=str(GENERATED), compiler_directives=DIRECTIVES, force=self.force)
            except CompileError:  # Cython has printed the cause, which a traceback would bury
                raise SystemExit(f"error: Cython could not translate {source}") from None
        vars(kernel).update(vars(in_c))  # setuptools keeps attributes of its own on the original
        return kernel

    def compile(self, kernel: Extension) -> None:
        options = [getattr(self.compiler, name, None) for name in COMPILER_OPTIONS]
        settings = str([vars(kernel), options, self.include_dirs, self.debug])  # as text, since building changes some
        settings = settings.replace(sys.prefix, "")  # uv makes a new environment for each build
        module = Path(self.get_ext_fullpath(kernel.name))
        try:
            if not self.stopped.is_set():
                with going_by_content(module, with_headers(kernel), settings):
                    self.build_extension(kernel)
        except BaseException:
            self.stopped.set()
            raise

    def copy_extensions_to_source(self) -> None:
        remove_build(".", keep=[])
        super().copy_extensions_to_source()


def remove_build(root: str, keep: list[Path]) -> None:
    """Remove this Python's record and compiled modules, so that no compiled module outlives its source."""
    for path in [Path(root, NATIVE, records.RECORD), *Path(root, NATIVE).rglob("*" + EXTENSION_SUFFIXES[0])]:
        if path not in keep:
            path.unlink(missing_ok=True)


def remove_copied_headers() -> None:
    """Cython copies each header beside its C, where the compiler looks first, but only if the header is newer."""
    translated = [GENERATED / source.with_suffix(".c") for source in NATIVE.rglob("*.pyx")]
    for path in (GENERATED / NATIVE).rglob("*"):
        if path.is_file() and path not in translated:
            path.unlink()


KERNELS = [
    Extension(".".join(path.with_suffix("").parts), [str(path)], include_dirs=[str(NATIVE)], extra_compile_args=FLAGS)
    for path in sorted(NATIVE.rglob("[!.]*.pyx"), reverse=True)  # day 24 is slowest to compile, so it starts first
]

if sys.argv[1:] == ["annotate"]:
    cythonize(KERNELS, build_dir="build/annotated", compiler_directives=DIRECTIVES, annotate=True, force=True)
    print("There is a page for each .pyx file under build/annotated.")
else:
    always_copy = {"force": True}  # or a Python file that was replaced by an older one would not reach the wheel
    options = {"build_py": always_copy, "install_lib": always_copy}
    setup(ext_modules=KERNELS, cmdclass={"build_ext": BuildKernels}, options=options)
