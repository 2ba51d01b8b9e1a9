"""A browser's tab, made of Flask's test client."""

from bs4 import BeautifulSoup


class Tab:
    def __init__(self, client):
        self.client = client

    def open(self, address):
        return self._land(self.client.get(address, follow_redirects=True))

    def fields(self, **more):
        return {each["name"]: each["value"] for each in self.page.select("main input[type=hidden]")} | more

    def send(self, **more):
        action = self.page.select_one("main form")["action"]
        return self._land(self.client.post(action, data=self.fields(**more), follow_redirects=True))

    def follow(self, selector):
        return self.open(self.page.select_one(selector)["href"])

    def go_on(self):
        return self.follow(".onward a")

    def copy(self):
        return Tab(self.client).open(self.address)

    @property
    def text(self):
        return " ".join(self.page.main.get_text().split())

    @property
    def numbers(self):
        return [
            int(word)
            for word in self.page.select_one(".prompt").get_text().replace(",", "").replace("?", "").split()
            if word.isdigit()
        ]

    def _land(self, response):
        assert response.status_code == 200
        self.response, self.address = response, response.request.path
        self.page = BeautifulSoup(response.text, "html.parser")
        return self
