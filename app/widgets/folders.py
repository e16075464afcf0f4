"""Where the browser's scripts lie. The libraries are those that plotly and pyvis ship."""

from importlib.util import find_spec
from pathlib import Path


def package_folder(name: str) -> Path:
    """Found without importing it: pyvis takes a second to import."""
    spec = find_spec(name)
    assert spec is not None and spec.origin is not None
    return Path(spec.origin).parent


SCRIPT_FOLDERS = {
    "js": Path(__file__).parent / "js",
    "plotly": package_folder("plotly") / "package_data",
    "vis": package_folder("pyvis") / "lib" / "vis-9.1.2",
}
