from playwright.sync_api import expect

from drej_core.lesson.scenes import load_scenes


def test_the_whole_lesson_from_start_to_end(tab):
    tab.open("lesson")
    scenes = load_scenes()
    for scene in scenes:
        expect(tab.page.get_by_role("heading", name=scene.title)).to_be_visible()
        expect(tab.graph(f"{scene.name}-1-graph")).to_be_visible()
        tab.pick(scene.options[scene.answer - 1])
        tab.page.wait_for_timeout(300)
        tab.button("Reveal").click()
        tab.text("Well guessed.")
        for number, view in enumerate(scene.views, start=1):
            if number > 1:
                tab.pick(view.label)
            drawn = f".drej-chart[data-name^='{scene.name}-{number}'] .main-svg, .st-key-verdict-Q1"
            expect(tab.page.locator(drawn).first).to_be_visible()
        tab.assert_healthy()
        if scene is not scenes[-1]:
            tab.button("Next", exact=True).click()
    tab.button("Back", exact=True).click()
    tab.text(scenes[-2].question)


def test_a_link_opens_a_scene_whose_stored_result_can_be_run_live(tab):
    tab.open("lesson?scene=dilation&answer=1&presenter=on").text("Stored results")
    expect(tab.page.get_by_test_id("stHeader")).to_be_hidden()
    expect(tab.chart("dilation-1-large")).to_be_visible()
    stored = tab.traces("dilation-1-large")[0]["y"]
    tab.button("Run it live").click()
    tab.text("Done: 20 runs trained")
    live = tab.traces("dilation-1-large")[0]["y"]
    assert max(abs(one - other) for one, other in zip(live, stored, strict=True)) < 0.02
    tab.text("Presenter mode").click()
    expect(tab.page.get_by_test_id("stHeader")).to_be_visible()
