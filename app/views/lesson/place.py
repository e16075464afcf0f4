"""Where the class is in the lesson. The URL says it, so a slide can link to any step."""

from dataclasses import dataclass

from drej_core.lesson.scenes import Scene


@dataclass(frozen=True)
class Place:
    scenes: list[Scene]
    url: dict[str, str]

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

    def go(self, name: str) -> None:
        self.url["scene"] = name
        self.url.pop("answer", None)

    def reveal(self, view: int = 1) -> None:
        self.url["answer"] = str(view)

    def shorten(self, on: bool) -> None:
        self._switch("path", "short", on)

    def present(self, on: bool) -> None:
        self._switch("presenter", "on", on)

    def _switch(self, name: str, value: str, on: bool) -> None:
        if on:
            self.url[name] = value
        else:
            self.url.pop(name, None)
