"""A game's options: what each accepts, as a Python value or as typed on a command line."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from engine.errors import UsageError, quote, unknown

Value = bool | int | str

SWITCH_WORDS = {
    **dict.fromkeys(("on", "yes", "true", "1"), True),
    **dict.fromkeys(("off", "no", "false", "0"), False),
}


@dataclass(frozen=True)
class Option:
    """A switch, a whole number from `least` to `most`, or one of `words`, as its default is."""

    name: str
    default: Value
    meaning: str
    least: int = 0
    most: int = 10_000
    words: tuple[str, ...] = ()
    is_stored_at_default: bool = True
    """False for an option added after a release, so that older pools and models still fit."""

    @property
    def accepts(self) -> str:
        if isinstance(self.default, bool):
            return "on or off"
        return " or ".join(self.words) or f"{self.least} to {self.most}"

    def read(self, given: object) -> Value:
        text = str(given).strip().casefold()
        if isinstance(self.default, bool):
            if text in SWITCH_WORDS:
                return SWITCH_WORDS[text]
        elif self.words:
            if text not in self.words:
                raise unknown(f"{self.name} value", str(given), self.words)
            return text
        elif text.isdecimal() and len(text) < 20 and self.least <= int(text) <= self.most:
            return int(text)
        raise UsageError(f"The option {self.name} must be {self.accepts}, not {quote(given)}.")


def find_option(known: Sequence[Option], name: str) -> Option:
    options = {option.name: option for option in known}
    option = options.get(name.strip().casefold().replace("-", "_"))
    if option is None:
        raise unknown("option", name, options)
    return option


def settle(known: Sequence[Option], given: Mapping[str, object]) -> dict[str, Value]:
    """A checked value for every option: the one given, or else its default."""
    values = {option.name: option.default for option in known}
    for name, value in given.items():
        option = find_option(known, name)
        values[option.name] = option.read(value)
    return values


def show(value: Value) -> str:
    """A value as a player would type it."""
    if isinstance(value, bool):
        return "on" if value else "off"
    return str(value)
