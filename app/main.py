"""Navigation. Start the app with `streamlit run app/main.py`."""

import streamlit as st

from drej_core.nn.plugins import refresh_plugins
from drej_core.paths import assets_folder
from drej_core.workers.pool import shared_pool
from session import link
from session.belongings import cloakroom, hand_out_cookie
from session.visitor import current_visitor
from widgets import browser
from widgets.messages import reporting_errors

shared_pool()  # first, so that the workers load torch while the page is drawn
icon = str(assets_folder() / "icon.svg")
st.set_page_config("GraphDRej Explorer", icon, layout="wide")
st.logo(icon)
page = st.navigation(
    [
        st.Page("views/playground/page.py", title="Playground", default=True),
        st.Page("views/lesson/page.py", title="Lesson", url_path="lesson"),
        st.Page("views/by_hand/page.py", title="By hand", url_path="by-hand"),
        st.Page("views/oversmoothing/page.py", title="Over-smoothing", url_path="over-smoothing"),
        st.Page(
            "views/receptive_field/page.py", title="Receptive field", url_path="receptive-field"
        ),
        st.Page("views/tune/page.py", title="Tune γ", url_path="tune"),
        st.Page("views/your_graph/page.py", title="Your graph", url_path="your-graph"),
        st.Page("views/paper/page.py", title="Paper", url_path="paper"),
    ],
    position="top",
)
browser.style("style.css")
visitor = current_visitor()
hand_out_cookie(visitor.belongings)
cloakroom.keep(visitor.belongings)
with reporting_errors():
    refresh_plugins()
    visitor.drop_vanished_models()
    link.read(visitor, page.url_path)
    link.write(visitor)
    page.run()
