"""Makes the paths in the table of moves importable. An old path gives the very same object."""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import CodeType, ModuleType
from typing import Any

from erica_plugins._moves import MODULES, NAMES

_ROOT = "erica_plugins."


def install() -> None:
    # First in line, or a moved package's modules would be loaded again under their old names.
    sys.meta_path.insert(0, _Finder())


def import_all() -> None:
    """A config may name a class by its dotted path, which is looked up among imported modules."""
    for old, new in MODULES.items():
        import_module(_ROOT + old)
        for name in [name for name in sys.modules if name.startswith(f"{_ROOT}{new}.")]:
            import_module(name.replace(new, old, 1))
    for path, names in NAMES.items():
        module = import_module(_ROOT + path)
        vars(module).update({name: getattr(module, name) for name in names})


def _became_package(path: str) -> bool:
    return MODULES.get(path, "").startswith(f"{path}.")


def _new_path(path: str) -> str | None:
    if _became_package(path):
        return None
    if path in MODULES:
        return MODULES[path]
    package, _, name = path.rpartition(".")
    moved_package = package and _new_path(package)
    return f"{moved_package}.{name}" if moved_package else None


class _Finder(MetaPathFinder):
    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not fullname.startswith(_ROOT):
            return None
        old = fullname.removeprefix(_ROOT)
        if new := _new_path(old):
            return ModuleSpec(fullname, _Alias(_ROOT + new))
        if not (old in NAMES or _became_package(old)):
            return None
        spec = PathFinder.find_spec(fullname, path)
        if spec and spec.origin:
            spec.loader = _WithOldNames(fullname, spec.origin)
        return spec


class _Alias(Loader):
    def __init__(self, new: str):
        self._new = new

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(self._new)

    def get_code(self, fullname: str) -> CodeType | None:
        """For `python -m`."""
        file = str(import_module(self._new).__file__)
        return SourceFileLoader(self._new, file).get_code(self._new)


class _WithOldNames(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        path = self.name.removeprefix(_ROOT)

        def find(name: str) -> Any:
            if place := NAMES.get(path, {}).get(name):
                home, _, name = place.rpartition(".")
                return getattr(import_module(_ROOT + home), name)
            if _became_package(path) and name == "__all__":
                return [n for n in vars(import_module(_ROOT + MODULES[path])) if n[0] != "_"]
            if _became_package(path) and not name.startswith("_") and not is_submodule(name):
                return getattr(import_module(_ROOT + MODULES[path]), name)
            raise AttributeError(f"module {self.name!r} has no attribute {name!r}")

        def is_submodule(name: str) -> bool:
            return PathFinder.find_spec(name, module.__path__) is not None

        vars(module)["__getattr__"] = find
        super().exec_module(module)
