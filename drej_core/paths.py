"""Where files live."""

import os
from importlib.resources import files
from pathlib import Path

import platformdirs

_NAME = "graphdrej-explorer"


def assets_folder() -> Path:
    return Path(str(files("drej_assets")))


def data_folder() -> Path:
    return Path(os.environ.get("DREJ_DATA") or platformdirs.user_data_dir(_NAME))


def cache_folder() -> Path:
    return Path(os.environ.get("DREJ_CACHE") or platformdirs.user_cache_dir(_NAME))


def class_file() -> Path:
    """By default not in the cache, which a system may sweep."""
    return Path(os.environ.get("DREJ_CACHE") or platformdirs.user_state_dir(_NAME), "class.sqlite")
