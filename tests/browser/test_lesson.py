from playwright.sync_api import expect

from drej_core.lesson.route import on_path
from drej_core.lesson.scenes import load_scenes

OVERFLOW = "main => main.scrollHeight - main.clientHeight"


def test_every_step_of_the_lesson_draws_and_fits_a_projector(tab):
    tab.page.set_viewport_size({"width": 1280, "height": 720})
    tab.open("lesson?presenter=on")

    def fits(step):
        panel = tab.page.locator(f".st-key-{step}-large-1").last
        expect(panel.locator(".main-svg, canvas, svg, table").first).to_be_visible()
        assert tab.at_rest().page.get_by_test_id("stMain").evaluate(OVERFLOW) <= 0, step

    scenes = load_scenes()
    for scene in scenes:
        expect(tab.page.get_by_role("heading", name=scene.title)).to_be_visible()
        fits(f"{scene.name}-before")
        tab.button("Reveal").click()
        for number, view in enumerate(scene.views, start=1):
            if number > 1:
                tab.pick(view.label)
            fits(f"{scene.name}-{number}")
        tab.assert_healthy()
        if scene is not scenes[-1]:
            tab.button("Next", exact=True).click()
    expect(tab.page.get_by_test_id("stHeader")).to_be_hidden()


def test_a_student_on_the_short_path_sees_whether_each_answer_was_right(tab):
    path = on_path(load_scenes(), short=True)
    tab.open(f"lesson?scene={path[1].name}&path=short")
    for scene, right, box in [(path[1], True, "Success"), (path[2], False, "Error")]:
        tab.text(scene.question)
        tab.pick(next(it for it in scene.options if (it == scene.right_option) == right))
        tab.at_rest().button("Reveal").click()
        expect(tab.page.get_by_test_id(f"stAlertContent{box}")).to_contain_text(scene.right_option)
        expect(tab.page.get_by_test_id("stAlert")).to_have_count(1)
        tab.button("Next", exact=True).click()


def test_a_link_opens_a_scene_whose_stored_result_can_be_run_live(tab):
    tab.open("lesson?scene=dilation&answer=1").text("Stored results")
    expect(tab.chart("dilation-1-2")).to_be_visible()
    stored = tab.traces("dilation-1-2")[0]["x"]
    tab.button("Run it live").click()
    tab.text("Done: 15 runs trained")
    live = tab.traces("dilation-1-2")[0]["x"]
    assert max(abs(one - other) for one, other in zip(live, stored, strict=True)) < 0.02
