"""Where the class is in the lesson. The URL says it, so a slide can link to any step."""

from dataclasses import dataclass

from drej_core.lesson.scenes import Scene
from live_class.running import LiveClass


@dataclass(frozen=True)
class Place:
    scenes: list[Scene]
    url: dict[str, str]
    own_class: LiveClass | None  # if this browser is its presenter's

    @property
    def scene(self) -> Scene:
        """The first, if the URL names none of them."""
        return next((it for it in self.scenes if it.name == self.url.get("scene")), self.scenes[0])

    @property
    def view(self) -> int | None:
        """Which of the scene's views is shown, from 1; None until the answer is revealed."""
        if "answer" not in self.url:
            return None
        numbers = {str(number): number for number in range(1, len(self.scene.views) + 1)}
        return numbers.get(self.url["answer"], 1)

    @property
    def short(self) -> bool:
        return self.url.get("path") == "short"

    @property
    def presenting(self) -> bool:
        return "presenter" in self.url

    @property
    def leading(self) -> LiveClass | None:
        """Out of presenter mode, the lecturer can look ahead unseen."""
        return self.own_class if self.presenting else None

    def follow_class(self) -> None:
        """The class's place counts, so that no link or forgotten tab can move or reveal."""
        if self.leading:
            self.leading.room.read(self.scenes)
            position = self.leading.room.position
            self._set(scene=position.scene, answer=position.view, path=position.short and "short")

    def go(self, name: str, view: int | None = None) -> None:
        self._set(scene=name, answer=view)
        if self.leading:
            self.leading.room.show(self.scene, self.view)

    def reveal(self, view: int = 1) -> None:
        self.go(self.scene.name, view)

    def shorten(self, on: bool) -> None:
        self._set(path=on and "short")

    def present(self, on: bool) -> None:
        """It brings the class to this path, and to this scene's question."""
        self._set(presenter=on and "on")
        if self.leading:
            self.leading.room.shorten(self.short)
            if self.leading.room.position.scene != self.scene.name:
                self.go(self.scene.name)

    def _set(self, **parameters: str | int | None) -> None:
        for name, value in parameters.items():
            if value:
                self.url[name] = str(value)
            else:
                self.url.pop(name, None)
