"""The pages that are not Streamlit's. Each is whole in one response, for a slow connection."""

import json
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

from starlette.responses import HTMLResponse

from drej_core.paths import package_folder
from live_class.files import Packed

_HERE = Path(__file__).parent
_WIDGETS = _HERE.parent / "widgets"
PRIVATE = {"cache-control": "no-store", "x-frame-options": "SAMEORIGIN"}
_PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>GraphDRej class</title><link rel="icon" href="data:,">
<style>{style}</style>
{body}</html>"""


def join_form(problem: str = "", status: int = 403) -> HTMLResponse:
    return _page(_text(_HERE / "join.html").format(problem=escape(problem)), status)


def phone(state: dict[str, Any]) -> HTMLResponse:
    first = json.dumps(state).replace("<", r"\u003c")
    script = _following(f"{_text(_HERE / 'phone.js')}\nbegin({first});")
    return _page(_text(_HERE / "phone.html") + script)


def app_for_students() -> HTMLResponse:
    """Streamlit's page, with a script that follows the call back even while the app loads."""
    shell = _text(package_folder("streamlit") / "static" / "index.html")
    script = _following(_text(_HERE / "called_back.js"))
    return HTMLResponse(shell.replace("<head>", f"<head>{script}", 1), headers=PRIVATE)


@cache
def picture_styles() -> Packed:
    sheets = [_text(_WIDGETS / name) for name in ("style.css", "by_hand.css", "picture.css")]
    return Packed("".join(sheets).encode(), "text/css")


def _page(body: str, status: int = 200) -> HTMLResponse:
    style = _text(_WIDGETS / "plain_page.css") + _text(_HERE / "phone.css")
    return HTMLResponse(_PAGE.format(style=style, body=body), status, PRIVATE)


def _following(script: str) -> str:
    """With `follow` in its scope."""
    return f'<script type="module">{_text(_WIDGETS / "js" / "follow.js")}{script}</script>'


@cache
def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8")
