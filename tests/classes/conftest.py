import re
from contextlib import closing

import pytest

from quizgen.app.banks import open_bank
from quizgen.app.hosting.classes import founding_links, owner
from quizgen.app.hosting.sign_in import LOCAL_URL, new_link
from quizgen.formats.roster import Person
from quizgen.store.classes import Class, holder_of, save_members
from quizgen.store.database import Database
from quizgen.web import create_app


@pytest.fixture(scope="session")
def bank():
    return open_bank()


@pytest.fixture
def database(tmp_path):
    with closing(Database(str(tmp_path / "quizgen.db"))) as database:
        yield database


class Browser:
    def __init__(self, app, site="http://localhost"):
        self.client, self.site = app.test_client(), site

    def get(self, path, **options):
        return self.client.get(path, base_url=self.site, **options)

    def post(self, path, **fields):
        fields["csrf_token"] = re.search(r'name="csrf_token" value="(.*?)"', self.get("/sign-in").text)[1]
        return self.client.post(path, data=fields, base_url=self.site, headers={"Referer": f"{self.site}/"})

    def give_up_once(self, topic):
        """Returns the sitting's address."""
        place = self.post("/practice", topic=topic).location
        ticket = re.search(r'name="ticket" value="(.*?)"', self.get(place).text)[1]
        assert self.post(place, ticket=ticket, action="dont-know").status_code == 303
        return place


class School:
    """One database, with a server whose pages are reached without a socket."""

    def __init__(self, database, bank):
        self.database, self.bank, self.links = database, bank, {}
        self.app = self.another_server()

    def another_server(self, **options):
        return create_app(self.database, self.bank, **options)

    def found(self, name, people):
        group = Class(name=name, url=LOCAL_URL, lang="en")
        self._keep(founding_links(self.database, group, [Person(*each) for each in people.items()]), group)

    def admit_owner(self):
        self._keep([new_link(owner(self.database, None), LOCAL_URL)])

    def member(self, learner):
        return holder_of(self.database, self.links[learner].member.token_hash)[0]

    def browser(self, learner=None, app=None, site="http://localhost"):
        browser = Browser(app or self.app, site)
        if learner:
            assert browser.post("/sign-in", token=self.links[learner].url).status_code == 303
        return browser

    def _keep(self, links, group=None):
        save_members(self.database, [link.member for link in links], group)
        self.links |= {link.member.learner: link for link in links}


@pytest.fixture
def empty_school(database, bank):
    return School(database, bank)


@pytest.fixture
def school(empty_school):
    empty_school.found("a", {"1001": "Zoë Muñoz", "1002": "=<i>Layla</i>", "": "default"})
    empty_school.found("b", {"1001": "Omar Haddad"})
    empty_school.admit_owner()
    return empty_school
