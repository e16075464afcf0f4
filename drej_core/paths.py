"""Where files live."""

import os
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path

import platformdirs

_NAME = "graphdrej-explorer"


def assets_folder() -> Path:
    return Path(str(files("drej_assets")))


def app_folder() -> Path:
    return Path(str(files("drej_app")))


def package_folder(name: str) -> Path:
    """Found without importing it: pyvis takes a second to import."""
    spec = find_spec(name)
    assert spec is not None and spec.origin is not None
    return Path(spec.origin).parent


def browser_libraries() -> dict[str, Path]:
    """The ones that plotly and pyvis ship, so that nothing comes from the internet."""
    return {
        "plotly": package_folder("plotly") / "package_data" / "plotly.min.js",
        "vis": package_folder("pyvis") / "lib" / "vis-9.1.2" / "vis-network.min.js",
    }


def data_folder() -> Path:
    return Path(os.environ.get("DREJ_DATA") or platformdirs.user_data_dir(_NAME))


def cache_folder() -> Path:
    return Path(os.environ.get("DREJ_CACHE") or platformdirs.user_cache_dir(_NAME))


def class_file() -> Path:
    """By default not in the cache, which a system may sweep."""
    return Path(os.environ.get("DREJ_CACHE") or platformdirs.user_state_dir(_NAME), "class.sqlite")
