"""Writing damage in the dice language, and each game's rule for a critical hit."""

import math

from bot.content.limits import LONGEST_NAME
from bot.content.sheets.amounts import FLAT, Amount, flat
from bot.content.sheets.names import one_line
from bot.content.sheets.sheet import Attack
from bot.content.sheets.unknown import UnknownError

WEAPON_TYPES = ("bludgeoning", "piercing", "slashing")
DAMAGE_TYPES = (
    *WEAPON_TYPES,
    *("acid", "cold", "fire", "force", "lightning", "necrotic", "poison", "psychic", "radiant", "thunder"),
)
LARGEST_VALUE = 999
LONGEST_NOTE = 300
# Within these bounds, whatever `notation` writes is a roll that the dice language accepts.
_MOST_DICE = 200
_MOST_SIDES = 1_000
_LONGEST_ROLL = 300


def notation(damage: Amount, least: int = 0, factor: int = 1) -> str:
    """One labelled part for each damage type. The first type, which has the modifier, is at least `least`."""
    parts: list[str] = []
    for kind in dict.fromkeys(kind for kind, _ in damage.terms):
        counts = {sides: math.floor(n) for (own, sides), n in damage.terms.items() if own == kind}
        if part := _part(counts, 0 if parts else least):
            part = part if factor == 1 else f"({factor}*{part})"
            parts.append(f"{part}[{kind.replace('_', ' ')}]" if kind else part)
    if len(text := "+".join(parts)) > _LONGEST_ROLL:
        raise UnknownError("its damage is too long")
    return text or "0"


def _part(counts: dict[int, int], least: int) -> str:
    number = counts.pop(FLAT, 0)
    if sum(map(abs, counts.values())) > _MOST_DICE or max([abs(number), *counts]) > _MOST_SIDES:
        raise UnknownError("its damage is too large")
    terms = [f"{count:+}d{sides}" for sides, count in counts.items() if count]
    if not terms:
        return str(max(number, least) or "")
    text = ("".join(terms) + (f"{number:+}" if number else "")).removeprefix("+")
    if number + sum(min(count, count * sides) for sides, count in counts.items()) < least:
        return f"max({text}, {least})"
    return f"({text})" if number or len(terms) > 1 else text


def attack_5e(name: str, bonus: int, damage: Amount, note: str = "") -> Attack:
    """A critical hit rolls the dice twice."""
    return _attack(name, bonus, notation(damage), notation(damage + damage.dice), note)


def attack_pf2(name: str, bonus: int, damage: Amount, doubled: Amount, added: Amount, note: str) -> Attack:
    """A critical hit deals twice `doubled`, and then the dice that a deadly or fatal weapon has `added`."""
    critical = notation(doubled, least=1, factor=2) + (f"+{notation(added)}" if added.terms else "")
    return _attack(name, bonus, notation(damage, least=1), critical, note)


def attack_coc(name: str, skill: int, weapon: Amount, bonus: Amount, impales: bool) -> Attack:
    """An extreme success deals the most that it could, and an impaling weapon then rolls its dice too."""
    most = sum(max(n, n * sides) if sides else n for (_, sides), n in (weapon + bonus).terms.items())
    extreme = weapon + most if impales else flat(most)
    return _attack(name, skill, notation(weapon + bonus), notation(extreme), "")


def _attack(name: str, bonus: int, damage: str, critical: str, note: str) -> Attack:
    if abs(bonus) > LARGEST_VALUE:
        raise UnknownError("its bonus is too large")
    return Attack(one_line(name) or "Attack", bonus, damage, critical, one_line(note, LONGEST_NOTE))


def variant_name(name: str, variant: str) -> str:
    """`Spear (two hands)`, with the weapon's name shortened if both don't fit."""
    return f"{one_line(name, LONGEST_NAME - len(variant) - 3)} ({variant})"
