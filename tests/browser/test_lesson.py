import hall
from playwright.sync_api import expect

from drej_core.lesson.route import on_path
from drej_core.lesson.scenes import load_scenes


def test_a_clicker_follows_the_short_path_and_its_questions_suit_a_hall(tab):
    tab.page.set_viewport_size({"width": 1280, "height": 720})
    tab.open("lesson?presenter=on&path=short")
    path = on_path(load_scenes(), short=True)
    for scene in path:
        hall.assert_suits_a_hall(tab, scene.name, None)
        if scene is not path[-1]:
            tab.button("Next", exact=True).click()
    expect(tab.page.get_by_test_id("stHeader")).to_be_hidden()

    tab.button("Back", exact=True).click()  # which keeps the focus, but must not take the Space
    before, last = path[-2:]
    hall.expect_step(tab, before.name, None)
    tab.page.keyboard.press("Space")
    hall.expect_step(tab, before.name, 1)
    for _ in before.views:  # faster than the server answers
        tab.page.keyboard.press("ArrowRight")
    hall.expect_step(tab, last.name, None)
    tab.page.keyboard.press("PageUp")
    hall.expect_step(tab, before.name, None)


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
