"""Finds the pieces of a message that may be rolls, without parsing them."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Literal, NamedTuple

from dice_core.games import built_in_games
from dice_core.scan import quotes, shape
from dice_core.scan.cues import Verdict
from dice_core.scan.labels import Setting, is_roll_with_words
from dice_core.scan.markup import Text, is_list, readable
from dice_core.scan.narration import may_hold_dice, narrated

Kind = Literal[
    "quoted",  # in quotes, among other words
    "quoted alone",  # in quotes that are the whole message
    "alone",  # a whole line, perhaps after "I roll" or before a label
    "requested",  # after "roll", which is a roll from a player and a request from a GM
    "addressed",  # said to the bot, after a mention or a prefix
    "narrated",  # in prose that wants a number, if a narrator wrote it
    "offered",  # in prose that may want a number, if a narrator wrote it
    "mentioned",  # in prose that wants no number, so that only a tap rolls it
]
NEED_A_TAP = ("offered", "mentioned")
_KINDS: dict[Verdict, Kind] = {"roll": "narrated", "offer": "offered", "silence": "mentioned"}

# Most chat has none of these, and is dropped after this one search. A pattern that starts with a set of
# characters is searched for several times as fast, so each form looks back at the one that it starts with.
_WORTH_READING = re.compile(
    rf"""
    [dDzZｄＤｚＺ\d)@$＠＄(（\[{quotes.MARKS}]
    (?: (?<=[dDzZｄＤｚＺ]) \s*+ [\d{{%(｛％（]
      | (?<=[\d)]) \s*+ [dDｄＤ]
      | (?<=[@$＠＄]) \w
      | (?<=\w[(（])
      | (?<=\[) \[
      # In quotes, a sum, a near miss, a shorthand or a call with a space in it may be meant too.
      | (?<=[{quotes.MARKS}]) (?:[^\w{quotes.MARKS}]|_)*+
        (?: \d | [dDzZｄＤ](?![^\W_]) | \w++\s*+\( | (?i:s[wr]\d|dnds) )
    )
    """,
    re.VERBOSE,
)
# This is far more than the rolls that a message may have, so a flood is refused before any roll is missed.
_MOST_OF_A_KIND = 100
_QUOTING = re.compile(rf"[{quotes.MARKS}]|\[\[")
_ASIDE = re.compile(r"\s\(")
_ANNOUNCEMENT = re.compile(r"(?:(?P<request>roll)|(?:i['’]?m )?rolling|i roll(?: an?)?):? +", re.IGNORECASE)
_PUNCTUATION = ".,…。、 \t\n"


class Candidate(NamedTuple):
    """A piece of a message that may be a roll. `text` is what to parse, and `kind` is how it was written.

    `partial` means that a hyphen after the roll was taken for a dash, so a reply should name what it rolled.
    """

    text: str
    kind: Kind
    spoiler: bool = False
    partial: bool = False

    @property
    def has_names(self) -> bool:
        """Whether the writer's macros and house games may be needed to judge this."""
        return shape.has_names(self.text)


_Placed = tuple[int, int, Candidate]


def find_dice(message: str) -> list[Candidate]:
    """All the dice in a message in the order written, even those that are only offered or mentioned."""
    if not _WORTH_READING.search(message):
        return []
    text, spoilers = readable(message)
    alone = not _QUOTING.search(text.plain) and _alone(text, labels=not is_list(message))
    found = alone or _within(text)
    if not spoilers:
        return [candidate for _, _, candidate in found]
    hidden = _marked(len(text.plain), spoilers)
    return [candidate._replace(spoiler=any(hidden[start:end])) for start, end, candidate in found]


def find_candidates(message: str) -> list[Candidate]:
    """The dice that may roll at once, in the order written. "narrated" ones count only for a narrator."""
    return [found for found in find_dice(message) if found.kind not in NEED_A_TAP]


def find_in_prose(prose: str) -> list[Candidate]:
    """The dice in text that looked like one roll, but that the grammar refused, as with `2d6, 1d8`."""
    return [candidate for _, _, candidate in _narrated(Text.of(prose), [])]


def _marked(length: int, stretches: list[range]) -> bytearray:
    """A 1 for each character that is in one of the stretches, and a 0 for the others."""
    marks = bytearray(length)
    for stretch in stretches:
        marks[stretch.start : stretch.stop] = b"\1" * len(stretch)
    return marks


def _tidy(text: Text, start: int, end: int) -> Text:
    """A part of the text, without the spaces around it and the punctuation after it."""
    part = text.plain[start:end]
    return text.cut(end - len(part.lstrip()), start + len(part.rstrip(_PUNCTUATION).rstrip()))


def _alone(text: Text, labels: bool) -> list[_Placed]:
    """The rolls of a message that is nothing but rolls, one a line."""
    found, at = [], 0
    for line in text.plain.split("\n"):
        roll = _tidy(text, at, at + len(line))
        if roll.plain:
            if not (candidate := _whole_line(roll, labels)):
                return []
            found.append((at, at + len(line), candidate))
        if len(found) == _MOST_OF_A_KIND:
            break
        at += len(line) + 1
    return found


def _whole_line(line: Text, labels: bool) -> Candidate | None:
    lead = _ANNOUNCEMENT.match(line.plain)
    typed, plain = line.cut(lead.end(), len(line.plain)) if lead else line
    if plain.startswith("["):
        return None
    setting: Setting = "announced" if lead else "bare"
    if not (is_roll_with_words(plain, setting) if labels else shape.could_be_a_roll(plain)):
        return None
    return Candidate(_without_cheer(typed), "requested" if lead and lead["request"] else "alone")


def _without_cheer(roll: str) -> str:
    """Drops the `!` that ends a label. After notation, a `!` explodes the dice and so stays."""
    return re.sub(r"( [^\W\d]{2,})!+\Z", r"\1", roll) if roll.endswith("!") else roll


def _within(text: Text) -> list[_Placed]:
    """The quoted and the bare dice of a message that has other words too."""
    quoted = list(islice(_quoted(text), _MOST_OF_A_KIND))
    if len(quoted) == _MOST_OF_A_KIND:
        return quoted
    unquoted, at = "", 0
    for start, end, _ in quoted:
        unquoted, at = f"{unquoted}{text.plain[at:start]} ", end
    return (
        sorted([*quoted, *_narrated(text, quoted)]) if may_hold_dice(unquoted + text.plain[at:]) else quoted
    )


def _narrated(text: Text, quoted: list[_Placed]) -> Iterator[_Placed]:
    taken = {at for start, end, _ in quoted for at in range(start, end)}
    spoken = _marked(len(text.plain), list(quotes.speeches(text.plain)))
    for start, end, roll, partial, cue in narrated(text, taken):
        if cue.verdict in _KINDS:
            kind: Kind = "mentioned" if spoken[start] else _KINDS[cue.verdict]
            yield start, end, Candidate(roll, kind, partial=partial)


def _calls_a_game(text: str) -> bool:
    """Whether quoted text calls a game. Any name may be a house game's, unless a space follows it."""
    name = shape.called(text)
    return name is not None and (name in built_in_games() or not _ASIDE.search(text))


def _quoted(message: Text) -> Iterator[_Placed]:
    text = message.plain
    # Each pair of marks, with the marks' width: one for quotes, and two for square brackets.
    pairs = [(start, end + 1, 1) for start, end in quotes.neighbouring_pairs(text)]
    if "[[" in text:
        pairs = sorted(pairs + [(*pair.span(), 2) for pair in quotes.SQUARE_PAIR.finditer(text)])
    whole = len(text) - len(text.lstrip()), len(text.rstrip(_PUNCTUATION))
    free_from = 0
    for start, end, width in pairs:
        typed, roll = _tidy(message, start + width, end - width)
        if start < free_from or not roll:
            continue
        alone = (start, end) == whole
        if (
            is_roll_with_words(shape.with_shorthand_as_dice(roll), "quoted")
            or _calls_a_game(roll)
            or (alone and (shape.is_sum(roll) or shape.is_near_miss(roll)))
        ):
            free_from = end
            yield start, end, Candidate(_without_cheer(typed), "quoted alone" if alone else "quoted")
