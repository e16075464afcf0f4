"""index.html, which holds all that the first screen needs, and the libraries beside it."""

import re
from base64 import b64encode
from pathlib import Path
from string import Template
from typing import Any

from drej_core.figures.mounting import as_json
from drej_core.paths import app_folder, browser_libraries
from drej_core.publishing.files import INDEX, Files

_PART = "the page and its libraries"
_STYLES = ["widgets/style.css", "widgets/by_hand.css", "widgets/picture.css"]
_STYLES += ["widgets/plain_page.css", "static_site/site.css", "static_site/handout.css"]
_IMPORT = re.compile(r'(?<=from ")(\.[\w./]+\.js)(?=")')


def add_page(site: dict[str, Any], files: Files) -> None:
    """`site` is what main.js shows."""
    app = app_folder()
    for name, library in browser_libraries().items():  # where shared.js looks for them
        files.add(_PART, f"widgets.browser.{name}/{library.name}", library.read_bytes())
    page = Template(_text(app / "static_site" / INDEX)).substitute(
        style="".join(_text(app / name) for name in _STYLES),
        imports=as_json({"imports": _modules(app / "static_site" / "main.js")}),
        site=as_json(site).replace("<", r"\u003c"),
    )
    files.add(_PART, INDEX, page.encode())


def _modules(entry: Path) -> dict[str, str]:
    """An import map of it and all that it imports: a page on a disk cannot import a file."""
    modules: dict[str, str] = {}

    def take(path: Path) -> str:
        name = path.resolve().relative_to(app_folder().resolve()).as_posix()
        if name not in modules:
            modules[name] = ""  # in case it imports what imports it
            source = _IMPORT.sub(lambda found: take(path.parent / found[0]), _text(path))
            # A data: URL has no neighbours, so it acts as if it lay in a folder of the site.
            source = source.replace("import.meta.url", 'new URL("js/", document.baseURI)')
            modules[name] = f"data:text/javascript;base64,{b64encode(source.encode()).decode()}"
        return name

    take(entry)
    return modules


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8")
