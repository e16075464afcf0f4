"""Users' layers as models. Code comes from Python, `--plugin` or DREJ_PLUGINS, and nowhere else."""

import hashlib
import importlib
import linecache
import os
import pkgutil
import re
import sys
import threading
import types
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from importlib.util import decode_source
from pathlib import Path
from typing import Any

import cloudpickle

from drej_core.errors import InputError
from drej_core.nn import formulas
from drej_core.nn.catalogue import MODELS
from drej_core.nn.entry import Entry, Plugin
from drej_core.nn.user_code import blaming, resolve_lazy_imports, users_modules

_PICKLED = "<registered from Python>"
_NAME = re.compile(r"[a-z][a-z0-9_.+-]{0,39}")


@dataclass
class _Loaded:
    """What one plug-in brought into this process."""

    source: bytes | None = None  # None until it has run to its end
    models: dict[str, Entry] = field(default_factory=dict)
    imports: dict[str, tuple[Path, bytes]] = field(default_factory=dict)  # the user's other files

    def is_current(self, source: bytes) -> bool:
        same = (it.is_file() and it.read_bytes() == text for it, text in self.imports.values())
        return source == self.source and all(same)


_loaded: dict[str, _Loaded] = {}  # by path
_loading: ContextVar[_Loaded | None] = ContextVar("loading", default=None)
_lock = threading.RLock()


def register_layer(
    name: str,
    make_layer: Callable[[int, int], Any],
    *,
    label: str | None = None,
    identity_start: bool = False,
) -> None:
    """Make a model of `make_layer(inputs, outputs)`, a module with `forward(x, edge_index)`.

    The layers keep their own first weights. With `identity_start`, the stable recipe starts their
    square weights at I and slows their learning, as it does for the built-in models.
    """
    key = name.lower() if isinstance(name, str) else ""
    if not _NAME.fullmatch(key):
        raise InputError(
            f"A model's name is a letter and then up to 39 letters, digits or _.+-, not {name!r}."
        )
    if key in MODELS and MODELS[key].plugin is None:
        raise InputError(f"“{key}” is a built-in model. Give the layer another name.")
    if any(it.label == (label or name) for it in MODELS.values() if it.plugin is None):
        raise InputError(
            f"“{label or name}” labels a built-in model. Give the layer another label."
        )
    if not callable(make_layer) or hasattr(make_layer, "training"):
        raise InputError(
            "register_layer takes a function that makes a layer, such as "
            "lambda inputs, outputs: GATv2Conv(inputs, outputs)."
        )
    entry = Entry(
        label or name,
        "plugin",
        "models/plugin.PluginLayer.forward",
        formulas.plugin,
        "A layer of your own, after a linear map of the features.",
        "a plug-in",
        follows_recipe=identity_start,
        beyond_field="The field supposes one hop a layer. Influence shows what a plug-in hears.",
        extra_values=lambda config, graph: 6 * config.hidden * graph.adjacency.nnz,
        plugin=Plugin(make_layer, uuid.uuid4().hex),
    )
    loading = _loading.get()
    if loading is not None and key in loading.models:
        raise InputError(f"“{key}” is registered twice. Give each layer its own name.")
    (MODELS if loading is None else loading.models)[key] = entry


def load_plugin(path: str | os.PathLike) -> None:
    """Run a file that calls `register_layer`, unless it is unchanged since it last ran."""
    file = Path(path).expanduser().resolve()
    try:
        source = file.read_bytes()
    except OSError as error:
        raise InputError(f"The plug-in {path} cannot be read: {error.strerror}.") from None
    with _lock:
        models = _models_of(str(file), source)
        for name in models.keys() & MODELS.keys():
            if (other := getattr(MODELS[name].plugin, "path", None)) not in (None, str(file)):
                raise InputError(f"{other} and {file} both register the model “{name}”.")
        MODELS.update(models)


def plugin_files() -> list[str]:
    """Those that the models now in the catalogue came from."""
    paths = (entry.plugin.path for entry in list(MODELS.values()) if entry.plugin)
    return list(dict.fromkeys(filter(None, paths)))


def refresh_plugins() -> None:
    """Load those that the environment names, and run again any file that has been edited."""
    named = filter(None, os.environ.get("DREJ_PLUGINS", "").split(os.pathsep))
    for path in (*named, *plugin_files()):
        load_plugin(path)


@dataclass(frozen=True)
class PackedPlugin:
    """A plug-in on its way to a worker, which may have none of the user's files."""

    model: str
    version: str
    path: str | None
    code: bytes  # the file's source or, if Python code registered it, its pickled entry

    @classmethod
    def of(cls, model: str) -> PackedPlugin | None:
        entry = MODELS[model]
        if (plugin := entry.plugin) is None:
            return None
        with blaming(f"Sending the layer {entry.label} to the workers"):
            code = plugin.source if plugin.path else cloudpickle.dumps(entry)
        return cls(model, plugin.version, plugin.path, code)

    def install(self) -> None:
        """Make it this process's model of that name."""
        with _lock:
            if self.model in MODELS and MODELS[self.model].version == self.version:
                return
            if self.path is None:
                with blaming(f"Loading the layer {self.model} on a worker"), _running(_PICKLED):
                    entry = cloudpickle.loads(self.code)
            else:
                entry = _models_of(self.path, self.code).get(self.model)
            if entry is None or entry.version != self.version:
                raise InputError(
                    f"A file that the plug-in {self.path} imports has changed, or differs on a "
                    "worker. Start the run again."
                )
            MODELS[self.model] = entry


def _models_of(path: str, source: bytes) -> dict[str, Entry]:
    if path in _loaded and _loaded[path].is_current(source):
        return _loaded[path].models
    name = Path(path).name
    module = types.ModuleType(f"drej_plugin_{_digest(path)}")
    module.__file__, sys.modules[module.__name__] = path, module
    with blaming(f"The plug-in {name}"), _running(path) as loaded, _neighbours_first(path):
        known = set(sys.modules)
        # PyG reads its layers' source, which a cluster's worker has in no file.
        lines = decode_source(source).splitlines(keepends=True)
        linecache.cache[path] = (len(source), None, lines, path)
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))
        resolve_lazy_imports(module, known)
    if not loaded.models:
        raise InputError(f"The plug-in {name} never calls register_layer.")

    loaded.source = source
    version = _digest([source, *(text for _, (_, text) in sorted(loaded.imports.items()))])
    for model, entry in loaded.models.items():
        assert entry.plugin is not None
        plugin = replace(entry.plugin, version=version, path=path, source=source)
        loaded.models[model] = replace(entry, plugin=plugin, reference=name)
    for model, entry in list(MODELS.items()):
        if entry.plugin and entry.plugin.path == path and model not in loaded.models:
            del MODELS[model]
    return loaded.models


@contextmanager
def _running(path: str) -> Iterator[_Loaded]:
    """Collect what a plug-in registers and imports. The user's modules are all imported afresh."""
    for other in _loaded.values():
        for name in other.imports:
            sys.modules.pop(name, None)
    callers = {name: sys.modules.pop(name) for name in _imported_neighbours(path)}
    importlib.invalidate_caches()
    known, loaded = set(sys.modules), _Loaded()
    # Cached bytecode would hide an edit of the same size within the same second.
    token, wrote, sys.dont_write_bytecode = _loading.set(loaded), sys.dont_write_bytecode, True
    try:
        yield loaded
    finally:
        _loading.reset(token)
        sys.dont_write_bytecode = wrote
        files = users_modules(set(sys.modules) - known)
        loaded.imports = {name: (file, file.read_bytes()) for name, file in files.items()}
        _loaded[path] = loaded
        sys.modules.update(callers)


@contextmanager
def _neighbours_first(path: str) -> Iterator[None]:
    """As for a script, `import utils` finds the file beside it, and not another plug-in's."""
    folder = str(Path(path).parent)
    sys.path.insert(0, folder)
    try:
        yield
    finally:
        sys.path.remove(folder)
        if folder not in sys.path:
            sys.path.append(folder)  # for what its layers import later


def _imported_neighbours(path: str) -> list[str]:
    """Modules from the plug-in's folder that the caller has imported already, perhaps long ago."""
    if path == _PICKLED:
        return []
    folder = Path(path).parent
    beside = {it.name for it in pkgutil.iter_modules([str(folder)])}
    files = users_modules(it for it in list(sys.modules) if it.partition(".")[0] in beside)
    return [name for name, file in files.items() if file.resolve().is_relative_to(folder)]


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:32]
