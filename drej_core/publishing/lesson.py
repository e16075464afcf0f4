"""The lesson as the data of the site's scene.js. The lecturer's notes stay out of it."""

from collections.abc import Callable, Sequence
from typing import Any

from drej_core.errors import InputError
from drej_core.figures.scenes import picture
from drej_core.figures.scenes.panels import Picture
from drej_core.figures.scenes.plain import picture_data
from drej_core.figures.scenes.recorded import stored_or_trained
from drej_core.lesson.markup import as_html, as_inline_html
from drej_core.lesson.scenes import Scene, View
from drej_core.publishing.files import Files


def lesson_data(
    scenes: Sequence[Scene], files: Files, show: Callable[[int, int], None]
) -> list[dict[str, Any]]:
    """Its words are HTML. Its pictures go into `files`."""
    published = []
    for scene in scenes:
        try:
            published.append(_scene(scene, files))
        except InputError as error:
            raise type(error)(f"In the scene “{scene.name}”: {error}") from error
        show(len(published), len(scenes))
    return published


def _scene(scene: Scene, files: Files) -> dict[str, Any]:
    views = [
        {
            "label": as_inline_html(view.label or str(number)),
            "words": as_html(view.words or scene.conclusion),
            "picture": _picture_file(view, f"{scene.name}-{number}", files),
        }
        for number, view in enumerate(scene.views, 1)
    ]
    return {
        "name": scene.name,
        "title": as_inline_html(scene.title),
        "introduction": as_html(scene.introduction),
        "question": as_inline_html(scene.question),
        "options": [*map(as_inline_html, scene.options)],
        "answer": scene.answer,
        "before": _picture_file(scene.before, f"{scene.name}-before", files),
        "views": views,
        "reading": [*map(as_inline_html, scene.reading)],
    }


def _picture_file(view: View, name: str, files: Files) -> str:
    """With a picture for each stop of its slider."""
    results = [stored_or_trained(part) if part.trained else None for part in view.parts]

    def at(gate: float | None) -> Picture:
        return picture(view, gate, lambda part: results[view.parts.index(part)])

    first = at(None)
    data = {
        "picture": picture_data(first, name),
        "gate": first.first_gate,
        "stops": [picture_data(at(gate), name) for gate in first.gates],
        "trained": any(it.trained and it.picture != "layer" for it in view.parts),
    }
    return files.add_data("the lesson", data)
