"""`drej lesson`: check the scene files, and store the results that they open on."""

from argparse import Namespace

from drej_core.commands.common import progress_bar
from drej_core.lesson.results import measure, store
from drej_core.lesson.scenes import TRAINED_PICTURES, lesson_folder, load_scenes


def run(options: Namespace) -> None:
    scenes = load_scenes()
    views = [view for scene in scenes for view in scene.views if view.picture in TRAINED_PICTURES]
    results = []
    with progress_bar("picture") as show:
        for view in views:
            results.append((view, measure(view)))
            show(len(results), len(views))
    store(results)
    print(f"{len(scenes)} scenes in {lesson_folder()}; stored {len(views)} trained pictures.")
