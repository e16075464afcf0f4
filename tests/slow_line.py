"""Stands between a tab and the server: notes the requests, and can hold back the answers."""

import re


class SlowLine:
    def __init__(self, tab):
        self.tab, self.held, self.requests = tab, None, []
        tab.page.route_web_socket(re.compile("_stcore/stream"), self._connect)

    def _connect(self, browser):
        self.browser, self.server = browser, browser.connect_to_server()
        self.browser.on_message(self._request)
        self.server.on_message(self._answer)

    def _request(self, message):
        self.requests.append(message)
        self.server.send(message)

    def _answer(self, message):
        (self.browser.send if self.held is None else self.held.append)(message)

    def cut(self):
        """The browser reconnects by itself, and the answers are then held."""
        self.hold()
        self.server.close()
        self.browser.close()

    def hold(self):
        self.held = []

    def wait_for(self, text):
        for _ in range(900):
            if any(text.encode() in message for message in self.held):
                return
            self.tab.page.wait_for_timeout(50)
        raise TimeoutError(f"the server never sent {text}")

    def release(self, keep_holding=False):
        held, self.held = self.held, [] if keep_holding else None
        for message in held:
            self.browser.send(message)
