"""Replies are stored in the commit that they report, and deleted once sent, so that a crash loses none.

A reply is *owed* between those two moments. A front end asks for this with `Outbox.owing`. The terminal
prints at once, so it doesn't.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import msgspec

from bot.core.context import Services
from bot.core.lending import Lent
from bot.core.replies import Reply, To
from bot.core.requests import Person, Request
from bot.storage import ledger, outbox
from bot.storage.database import Connection
from bot.storage.errors import StorageError
from bot.storage.ledger import Entry
from bot.storage.outbox import Bookmark, OwedRow
from bot.storage.recorder import Recorder
from bot.storage.rows import json_text

# By now the scene has moved on, and a reply is dropped. An interaction's token lasts a little longer.
STALE_SECONDS = 600
# A channel is in use for this long after its last roll or command.
IN_USE_SECONDS = 6 * 3_600


class Route(msgspec.Struct, frozen=True, array_like=True):
    """How a request came, which is how its replies go back."""

    guild: int = 0  # the Discord server, if any
    token: str = ""  # an interaction's
    tapped_after: int = 0  # a tap has no id that tells its time, so this is a message that came before it


class Owed(NamedTuple):
    """A stored reply. `merged_as` is the nonce of the merged message that it was about to go out in."""

    request: Request
    route: Route
    reply: Reply
    nonce: str = ""
    merged_as: str | None = None

    @property
    def answers_chat(self) -> bool:
        return bool(self.merged_as) or self.nonce == nonce_of(self.request.event)

    @property
    def after(self) -> int:
        """If this reply was posted, its message has a higher id than this."""
        return self.route.tapped_after or self.request.event


def nonce_of(event: int) -> str:
    """A nonce names a reply, both here and to Discord. This one is for the reply to a chat roll."""
    return str(event)


def by_nonce(request: Request, replies: Sequence[Reply]) -> dict[str, Reply]:
    return {f"{request.event}-{index}": reply for index, reply in enumerate(replies)}


class Outbox:
    def __init__(self, services: Services) -> None:
        self.recorder = Recorder(services.database)
        self._database = services.database
        self._clock = services.clock
        self._routes: dict[int, Route] = {}  # by event
        # Replies that had no way to their caller, by person and channel. Their text is only in the database.
        self._held: dict[tuple[int, int], set[str]] = {}

    def owing(self, event: int, route: Route) -> Lent[int, Route]:
        """Have the replies stored of a request that is carried out in this `with` block."""
        return Lent(self._routes, event, route)

    def store(self, db: Connection, request: Request, replies: Sequence[Reply]) -> None:
        """Store a handler's replies in its own transaction. A form can only be opened at once."""
        if route := self._routes.get(request.event):
            named = by_nonce(request, replies).items()
            outbox.add(
                db, [self._row(request, route, reply, nonce) for nonce, reply in named if not reply.form]
            )

    async def store_late(self, request: Request, replies: Sequence[Reply]) -> None:
        """Store the replies to work that has made its own commits, such as an import."""
        if request.event in self._routes:
            with suppress(StorageError):
                await self._database.write(lambda db: self.store(db, request, replies), request.place.server)

    async def record(self, request: Request, entries: list[Entry], reply: Callable[[], Reply]) -> bool:
        """Record a chat roll with its reply, which is worded once the entries have their numbers."""
        if route := self._routes.get(request.event):
            return await self.recorder.record(
                entries, lambda: self._row(request, route, reply(), nonce_of(request.event))
            )
        return await self.recorder.record(entries)

    def _row(self, request: Request, route: Route, reply: Reply, nonce: str) -> OwedRow:
        event, person, place = request
        # Nobody's roles are stored, as rights were checked when the request was carried out.
        body = json_text(((event, (person.id, person.name), place[:4]), route, reply))
        # A DM is stored as its reader's, so that `/forget` reaches it from both ends.
        server = reply.audience.id if isinstance(reply.audience, Person) else place.server
        return OwedRow(nonce, server, person.id, int(self._clock()), body)

    def settle(self, server: int, nonce: int | str) -> None:
        """Strike off a reply that has been sent, or never can be."""
        self.recorder.note_sent(server, str(nonce))

    def hold(self, request: Request, *nonces: int | str) -> None:
        """Keep replies that can't reach their caller, for their next command or press in the same channel."""
        self._held.setdefault((request.person.id, request.place.channel), set()).update(map(str, nonces))

    def take_held(self, request: Request) -> set[str]:
        return self._held.pop((request.person.id, request.place.channel), set())

    async def unsent(self, nonces: Collection[str] | None = None) -> list[Owed]:
        """The stored replies that aren't stale, oldest first."""
        since = int(self._clock()) - STALE_SECONDS
        rows = await self._database.read(partial(outbox.owed_since, at=since, nonces=nonces))
        return sorted(
            _decoded(rows), key=lambda owed: (owed.after, owed.request.event, len(owed.nonce), owed.nonce)
        )

    async def note_merged(self, nonces: Collection[str], merged_as: str) -> None:
        """Store which replies share a message before it is sent, so that a restart sends the same one."""
        with suppress(StorageError):
            await self._database.write_chat(partial(outbox.note_merged, nonces=nonces, merged_as=merged_as))

    async def note_unpublished(self, request: Request) -> None:
        """The table was never told of this request's rolls."""
        with suppress(StorageError):
            mark = partial(ledger.mark_unpublished, event=request.event)
            await self._database.write(mark, request.place.server)

    def move_bookmark(self, request: Request, guild: int) -> None:
        place = request.place
        self.recorder.note_read(
            Bookmark(place.channel, place.server, guild, request.event, int(self._clock()))
        )

    async def bookmarks(self) -> list[Bookmark]:
        """One for each channel in use."""
        await self.recorder.flush()
        since = int(self._clock()) - IN_USE_SECONDS
        return await self._database.read(partial(outbox.bookmarks_since, at=since))

    async def sweep(self) -> None:
        """Delete the replies that have gone stale, and the bookmarks of channels that are out of use."""
        now = int(self._clock())

        def work(db: Connection) -> set[str]:
            for owed in _decoded(outbox.remove_before(db, now - STALE_SECONDS)):
                if owed.reply.audience is To.TABLE:
                    ledger.mark_unpublished(db, owed.request.event)
            outbox.remove_bookmarks_before(db, now - IN_USE_SECONDS)
            return {row.nonce for row in outbox.owed_since(db, 0)}

        held = dict(self._held)
        left = await self._database.write(work)
        for who, nonces in held.items():
            if not nonces & left:
                self._held.pop(who, None)


def _decoded(rows: Sequence[OwedRow]) -> Iterator[Owed]:
    for row in rows:
        with suppress(msgspec.ValidationError):  # another release stored it, in a form of its own
            request, route, reply = msgspec.json.decode(row.body, type=tuple[Request, Route, Reply])
            yield Owed(request, route, reply, row.nonce, row.merged_as)
