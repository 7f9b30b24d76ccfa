"""Drive the app without a browser."""

import html
import re
import sys

from streamlit.testing.v1 import AppTest
from streamlit.testing.v1.element_tree import Widget


def _driver():
    import app

    app.main()


class Visitor:
    def __init__(self, secret="a visitor", token=None):
        self.app = AppTest.from_function(_driver, default_timeout=120)
        self.app.session_state["visitor"] = secret
        self.app.session_state["token"] = token
        self._rerun()

    def _rerun(self):
        main = sys.modules["__main__"]
        try:
            self.app.run()
        finally:  # Streamlit leaves its script there, and a process spawned by a later test would run it
            sys.modules["__main__"] = main
        for node in self.app._tree:  # a bound widget goes by the key that its page gave
            if isinstance(node, Widget) and node.key:
                node.key = re.sub(r"#[0-9a-f]{8}$", "", node.key)

    def open(self, path, **state):
        from streamlit.util import calc_hash

        self.app._page_hash = calc_hash(path)  # `switch_page` knows only pages beside the driver
        self.app.query_params.update(state)
        for key, value in state.items():
            self.app.session_state[key] = value
        return self.run()

    def unfold(self, path, *keys):
        """Open a page with these boxes unfolded."""
        for key in keys:
            self.app.session_state[key] = True
        return self.open(path)

    def reply(self, question, answer):
        """Answer the dashboard's question that holds these words."""
        for box in ("changes", "direction", "anchor"):
            self.app.session_state[f"questions-{box}"] = True
        next(asked for asked in self.run().app.get("button_group") if question in asked.label).set_value(answer)
        return self.run()

    def run(self):
        self._rerun()
        assert not self.app.exception
        return self

    def click(self, name):
        next(b for b in self.app.button if name in (b.label, b.label.partition(" *(")[0], b.key)).click()
        return self.run()

    def download(self, name):
        """The file that a click on this button makes."""
        self.click(name)
        return max(self.app.session_state["parcels"].values(), key=lambda parcel: parcel.made)

    def wait(self):
        """Until the work that a button started has ended."""
        for job in self.app.session_state["desk"].workspace.jobs.latest.values():
            assert job.ended.wait(600)
        return self.run()

    def set(self, key, value):
        self._widget(key).set_value(value)
        return self.run()

    def value(self, key):
        return self._widget(key).value

    def _widget(self, key):
        kinds = (
            "text_input",
            "text_area",
            "selectbox",
            "multiselect",
            "slider",
            "radio",
            "number_input",
            "checkbox",
            "button_group",
        )
        return next(widget for kind in kinds for widget in self.app.get(kind) if widget.key == key)

    @property
    def journey(self):
        return self.app.session_state["journey"]

    @property
    def text(self):
        bodies = [
            element.proto.body
            for element in self.app.get("html")
            if not element.proto.body.startswith(("<style", "<script"))
        ]
        bodies += [heading.value for heading in (*self.app.title, *self.app.header, *self.app.subheader)]
        return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", " ".join(bodies))).split())
