"""Sign-in links. The token follows a `#`, which a browser sends neither in a request nor as a referrer."""

import re
import secrets
import time
from base64 import b32encode
from hashlib import sha256
from urllib.parse import unquote, urlsplit

from msgspec import Struct, structs

from quizgen.model.errors import UserError
from quizgen.store import classes
from quizgen.store.classes import Member
from quizgen.store.database import Database

PATH = "/sign-in"
LOCAL_URL = "http://127.0.0.1:8000"
ATTEMPTS = 30
WINDOW_SECONDS = 60


class Link(Struct, frozen=True):
    """A member's sign-in link, while its token is still known."""

    member: Member
    site: str
    token: str

    @property
    def url(self) -> str:
        return f"{self.site}{PATH}#{self.token}"


class TooManyAttempts(Exception):
    """An address or a link has tried to sign in too often in the last minute."""


def site_address(typed: str) -> str:
    """The address of a server, checked and spelled as a browser would spell it."""
    address = typed.strip().lower().removesuffix("/")
    parts = re.fullmatch(r"(https?)://([a-z0-9][a-z0-9.-]{0,150}|\[[0-9a-f:]+\])(?::([0-9]{1,5}))?", address)
    if not parts or int(parts[3] or 0) > 65535:
        raise UserError(
            "--url takes the address that people open, with no path, as in https://quiz.example.edu, not '{typed}'.",
            typed=typed,
        )
    return address.removesuffix(":443" if parts[1] == "https" else ":80")


def is_local(site: str) -> bool:
    return urlsplit(site).hostname in ("localhost", "127.0.0.1", "::1")


def new_link(member: Member, site: str, secret: bytes | None = None) -> Link:
    """A link that works, in place of the old one, once its `member` is saved. One `secret` gives one token."""
    token = b32encode((secret or secrets.token_bytes(16))[:16]).decode().rstrip("=").lower()
    return Link(structs.replace(member, token_hash=_digest(token)), site, token)


def revoke(database: Database, people: list[Member]) -> None:
    classes.save_members(database, [structs.replace(member, token_hash=None) for member in people])


def sign_in(database: Database, typed: str, address: str) -> Member | None:
    """The member whose token or whole link was `typed`, if there is one.

    Wrong tokens count against their address and right ones against their link, so nobody can lock a neighbour out.
    """
    holder = classes.holder_of(database, _digest(token_in(typed)))
    source = f"member {holder[0].id}" if holder else f"address {address}"
    if not classes.count_attempt(database, _digest(source), int(time.time()), ATTEMPTS, WINDOW_SECONDS):
        raise TooManyAttempts
    return holder[0] if holder else None


def token_in(typed: str) -> str:
    """The token in a typed code, or in a link that a mail system may have escaped, added to or wrapped in its own."""
    unescaped = unquote(unquote(unquote(typed)))
    if link := re.search(rf"{PATH}.{{0,200}}?([a-z2-7]{{26}})(?![a-z0-9])", unescaped, re.IGNORECASE):
        return link[1].lower()
    return re.sub(r"[\W_]", "", unescaped.rpartition("#")[2]).lower().translate(str.maketrans("018", "olb"))


def _digest(text: str) -> str:
    # 128 random bits need neither salt nor a slow hash.
    return sha256(text.encode()).hexdigest()
