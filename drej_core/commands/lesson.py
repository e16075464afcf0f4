"""`drej lesson`: check the scene files, and store the results that they open on."""

import shutil
from argparse import Namespace
from pathlib import Path

from drej_core.commands.common import progress_bar
from drej_core.errors import InputError
from drej_core.figures.scenes.recorded import record
from drej_core.lesson.results import from_training, results_path, store
from drej_core.lesson.scenes import lesson_folder, load_scenes
from drej_core.writing import check_outputs


def run(options: Namespace) -> None:
    if options.copy is None:
        _store_results()
    else:
        _copy_to(Path(options.copy))


def _copy_to(folder: Path) -> None:
    if folder.exists():
        raise InputError(f"{folder} exists already. Name a new folder.")
    files = [it for it in lesson_folder().iterdir() if it.is_file()]
    folder.mkdir(parents=True)
    for file in files:
        shutil.copyfile(file, folder / file.name)  # without its mode, which may be read-only
    print(f"To use this copy, set the environment variable DREJ_LESSON to {folder.resolve()}")


def _store_results() -> None:
    scenes = load_scenes()
    check_outputs({"The lesson's results": results_path()}, {})
    views = [(scene, it) for scene in scenes for it in scene.parts if it.trained]
    results = []
    with progress_bar("picture") as show:
        for scene, view in views:
            try:
                measured = from_training(view) if view.swept else record(view, view.configs[0])
            except InputError as error:
                raise type(error)(
                    f"In the scene “{scene.name}”: {error} The stored pictures are unchanged."
                ) from error
            results.append((view, measured))
            show(len(results), len(views))
    store(results)
    print(f"{len(scenes)} scenes in {lesson_folder()}; stored {len(views)} trained pictures.")
