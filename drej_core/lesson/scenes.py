"""Scene files: TOML between two +++ lines, then Markdown with an "## Answer" heading in it."""

import os
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from drej_core.errors import InputError
from drej_core.lesson.schema import SWEPT_PICTURES, TRAINED_PICTURES, Fault, Place, faults, line_of
from drej_core.paths import assets_folder
from drej_core.training.config import SETTINGS, Config

_DEFAULTS: dict[str, dict[str, Any]] = {"paths": {"gate": 0.5}}  # where a picture has its own
_LAYOUT = re.compile(
    r"(?P<opening>\s*\+\+\+[ \t]*\n)(?P<head>.*?)^\+\+\+[ \t]*\n"
    r"(?P<introduction>.*?)^##[ \t]*Answer[ \t]*$\n?(?P<conclusion>.*)",
    re.DOTALL | re.MULTILINE | re.IGNORECASE,
)


@dataclass(frozen=True)
class View:
    picture: str
    label: str = ""
    words: str = ""  # Markdown, shown in place of the scene's conclusion
    dataset: str = "communities"
    settings: dict[str, Any] = field(default_factory=dict)
    compare: list[dict[str, Any]] = field(default_factory=lambda: [{}])  # each over `settings`
    names: list[str] = field(default_factory=list)  # one for each of `compare`
    depths: list[int] = field(default_factory=list)
    seeds: int = 3
    node: str | int | None = None
    gate: float = 0.1  # where the slider starts; 1 is no gate, and has no slider
    show: str = "steps"  # which part of a `layer`; "graph" also holds a bottleneck's answer back
    rows: list[list[str]] = field(default_factory=list)
    beside: dict[str, Any] = field(default_factory=dict)  # what differs in a second picture

    @property
    def parts(self) -> list[View]:
        """The one or two pictures that stand side by side."""
        first = replace(self, beside={})
        return [first, replace(first, **self.beside)] if self.beside else [first]

    @property
    def trained(self) -> bool:
        return self.picture in TRAINED_PICTURES

    @property
    def swept(self) -> bool:
        return self.picture in SWEPT_PICTURES

    @property
    def config_names(self) -> list[str]:
        """One for each of `configs`, if the view has names."""
        return self.names * max(len(self.depths), 1)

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
    before: View  # shown with the question
    minutes: int | None
    short: bool  # on the short path
    notes: str  # Markdown, for the lecturer
    reading: list[str]

    @property
    def right_option(self) -> str:
        return self.options[self.answer - 1]

    @property
    def parts(self) -> list[View]:
        return [part for view in (self.before, *self.views) for part in view.parts]


class Lesson(NamedTuple):
    scenes: list[Scene]  # in the order of the numbers that start their file names
    problems: list[str]  # one for each file that was left out


def lesson_folder() -> Path:
    return Path(os.environ.get("DREJ_LESSON") or assets_folder() / "lesson")


def load_lesson() -> Lesson:
    """Every scene that can be read, if there is one."""
    scenes: dict[str, Scene] = {}
    problems = []
    for path in sorted(lesson_folder().glob("*.md"), key=_order):
        try:
            scene = _read(path)
        except InputError as error:
            problems.append(str(error))
            continue
        if scenes.setdefault(scene.name, scene) is not scene:
            problems.append(f"{path.name}: an earlier scene is also called “{scene.name}”.")
    if not scenes:
        empty = f"There are no scene files (*.md) in {lesson_folder()}."
        raise InputError("\n".join(problems) or empty)
    return Lesson([*scenes.values()], problems)


def load_scenes() -> list[Scene]:
    """All the scenes, or an error that lists each file's faults."""
    scenes, problems = load_lesson()
    if problems:
        raise InputError("\n".join(problems))
    return scenes


def _order(path: Path) -> tuple[float, str]:
    number = re.match(r"\d+", path.name)
    return (int(number[0]) if number else float("inf")), path.name


def _read(path: Path) -> Scene:
    try:
        parts = _LAYOUT.fullmatch(path.read_text(encoding="utf-8-sig"))
        if parts is None:
            raise InputError("it needs settings between two +++ lines, and an “## Answer” heading.")
        toml = "\n" * parts["opening"].count("\n") + parts["head"]  # keeps the file's line numbers
        head = tomllib.loads(toml)
    except UnicodeDecodeError:
        raise InputError(f"{path.name}: it must be saved as UTF-8.") from None
    except (InputError, OSError, tomllib.TOMLDecodeError) as error:
        raise InputError(f"{path.name}: {error}") from None

    if found := [*faults(head)] or [*_view_faults(head)]:
        first = parts["opening"].count("\n")  # a missing key is reported at the opening +++
        lines = {(max(line_of(place, toml), first), words) for place, words in found}
        raise InputError("\n".join(f"{path.name}, line {n}: {words}" for n, words in sorted(lines)))
    views = [View(**_DEFAULTS.get(view["picture"], {}) | view) for view in head["views"]]
    return Scene(
        name=re.sub(r"^\d+[-_ ]*", "", path.stem) or path.stem,
        title=head["title"],
        question=head["question"],
        options=[*map(str, head["options"])],
        answer=head["answer"],
        views=views,
        introduction=parts["introduction"],
        conclusion=parts["conclusion"],
        before=View(**{"picture": "graph", "dataset": views[0].dataset} | head.get("before", {})),
        minutes=head.get("minutes"),
        short=head.get("short", False),
        notes=head.get("notes", ""),
        reading=head.get("reading", []),
    )


def _view_faults(head: dict[str, Any]) -> Iterator[Fault]:
    """What the schema cannot see."""
    for number, view in enumerate(head["views"]):
        own = [*_part_faults(["views", number], view)]
        yield from own
        if "beside" in view and not own:
            yield from _part_faults(["views", number, "beside"], view | view["beside"])
    if "before" in head:
        yield from _part_faults(["before"], {"picture": "graph"} | head["before"])


def _part_faults(place: Place, keys: dict[str, Any]) -> Iterator[Fault]:
    view = View(**keys)
    if view.names and len(view.names) != len(view.compare):
        wanted = f"one name for each table of compare, which has {len(view.compare)}"
        yield Fault([*place, "names"], f"names must hold {wanted}.")
    if view.picture == "table" and len({*map(len, view.rows)}) != 1:
        yield Fault(place, "a table needs rows, all of one length.")

    # What a Config refuses: a value on its own, or else a combination.
    tables: dict[tuple, dict] = {("settings",): view.settings}
    tables |= {("compare", k): table for k, table in enumerate(view.compare)}
    try:
        for within, table in tables.items():
            for name, value in table.items():
                at: Place = [*place, *within, name]
                SETTINGS[name].check(name, value)
        at = place
        configs = view.configs
        if view.picture == "effective-depth" and not all(it.rejection for it in configs):
            yield Fault(place, "an effective depth needs gates: set rejection = true.")
    except InputError as error:
        yield Fault(at, str(error))
