"""Scene files: TOML between two +++ lines, then Markdown with an "## Answer" heading in it."""

import os
import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from drej_core import limits
from drej_core.data.named import DATASETS
from drej_core.errors import InputError
from drej_core.paths import assets_folder
from drej_core.training.config import Config

FORMAT_VERSION = 1
TRAINED_PICTURES = ("depth", "gates", "rates", "verdict")
PICTURES = ("mixing", "overlap", "paths", "paper", *TRAINED_PICTURES)
_LAYOUT = re.compile(r"\s*\+\+\+\n(.*?)\n\+\+\+\n(.*?)^## *Answer *\n(.*)", re.S | re.M | re.I)


@dataclass(frozen=True)
class View:
    picture: str
    label: str = ""
    dataset: str = "communities"
    settings: dict[str, Any] = field(default_factory=dict)
    compare: list[dict[str, Any]] = field(default_factory=lambda: [{}])  # each over `settings`
    depths: list[int] = field(default_factory=list)
    seeds: int = 3
    node: str | None = None

    def __post_init__(self) -> None:
        if self.picture not in PICTURES:
            raise InputError(f"picture must be one of {', '.join(PICTURES)}.")
        if self.dataset not in DATASETS:
            raise InputError(f"dataset must be one of {', '.join(DATASETS)}.")
        limits.check_seeds(self.seeds)
        if not self.configs:
            raise InputError("compare is empty.")

    @property
    def configs(self) -> list[Config]:
        depths: list[dict[str, Any]] = [{"layers": depth} for depth in self.depths] or [{}]
        return [Config(**self.settings | kind | depth) for depth in depths for kind in self.compare]


@dataclass(frozen=True)
class Scene:
    name: str  # the file's, less its number, so that links survive a reordering
    title: str
    question: str
    options: list[str]
    answer: int  # from 1
    views: list[View]
    introduction: str
    conclusion: str


def lesson_folder() -> Path:
    return Path(os.environ.get("DREJ_LESSON") or assets_folder() / "lesson")


def load_scenes() -> list[Scene]:
    """In the order of the numbers that start their file names."""

    def order(path: Path) -> tuple[float, str]:
        number = re.match(r"\d+", path.name)
        return (int(number[0]) if number else float("inf")), path.name

    scenes = [_read(path) for path in sorted(lesson_folder().glob("*.md"), key=order)]
    if not scenes:
        raise InputError(f"There are no scene files (*.md) in {lesson_folder()}.")
    names = [scene.name for scene in scenes]
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"Two scene files are called “{twice[0]}” after their numbers.")
    return scenes


def _read(path: Path) -> Scene:
    try:
        parts = _LAYOUT.fullmatch(path.read_text(encoding="utf-8-sig"))
        if parts is None:
            raise InputError("it needs settings between two +++ lines, and an “## Answer” heading.")
        head = tomllib.loads(parts[1])
        if head.pop("format", FORMAT_VERSION) > FORMAT_VERSION:
            raise InputError("it was written for a newer release.")
        views = [View(**view) for view in head.pop("views", [])]
        name = re.sub(r"^\d+[-_ ]*", "", path.stem) or path.stem
        scene = Scene(name, views=views, introduction=parts[2], conclusion=parts[3], **head)
        if not views or not 1 <= scene.answer <= len(scene.options):
            raise InputError("it needs a [[views]] table, and an answer that is among its options.")
    except (ValueError, TypeError) as error:
        reason = re.sub(r"^\w+\.__init__\(\) ", "", str(error)).replace("keyword argument", "key")
        raise InputError(f"In the scene file {path.name}: {reason}") from None
    return scene
