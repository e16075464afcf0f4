"""What presenter mode adds to the page: large type, a clicker's keys, and the class."""

from functools import cache

import segno

from drej_core.lesson.route import steps
from live_class.running import LiveClass
from views.lesson.place import Place
from widgets import browser


def present(place: Place) -> None:
    browser.style("presenter.css")
    step = (place.scene.name, place.view)
    route = steps(place.scenes, place.scene, place.short)
    browser.mount(
        "presenter", {"steps": route, "step": step}, "keys", on_click=lambda it: place.go(*it)
    )
    if led := place.leading:
        joining = {"scan": _qr_code(led), "address": led.address, "code": led.room.store.keys.code}
        browser.mount("hall", joining | {"step": step}, "class")


@cache
def _qr_code(led: LiveClass) -> str:
    link = f"http://{led.address}/j/{led.room.store.keys.scan_key}"
    return segno.make_qr(link).svg_data_uri(light="white", border=3, omitsize=True)
