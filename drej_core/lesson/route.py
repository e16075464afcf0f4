"""The way through a lesson: all its scenes, or those of the short path."""

from collections.abc import Sequence

from drej_core.lesson.scenes import Scene


def on_path(scenes: Sequence[Scene], short: bool) -> list[Scene]:
    """A lesson that marks no short path has only the whole one."""
    return [scene for scene in scenes if short and scene.short] or [*scenes]


def neighbours(
    scenes: Sequence[Scene], scene: Scene, short: bool
) -> tuple[Scene | None, Scene | None]:
    """The path's scenes before and after this one, which may itself lie off the path."""
    path, place = on_path(scenes, short), scenes.index(scene)
    earlier = (it for it in reversed(scenes[:place]) if it in path)
    later = (it for it in scenes[place + 1 :] if it in path)
    return next(earlier, None), next(later, None)


def steps(scenes: Sequence[Scene], scene: Scene, short: bool) -> list[tuple[str, int | None]]:
    """Each question, as a view of None, and then its views. `scene` counts as on the path."""
    path = on_path(scenes, short)
    visited = (it for it in scenes if it in path or it == scene)
    return [(it.name, view) for it in visited for view in (None, *range(1, len(it.views) + 1))]


def minutes(scenes: Sequence[Scene]) -> int:
    return sum(scene.minutes or 0 for scene in scenes)


def reading_list(scenes: Sequence[Scene]) -> list[str]:
    """Each source once, in the order in which the lesson meets them."""
    return list(dict.fromkeys(source for scene in scenes for source in scene.reading))
