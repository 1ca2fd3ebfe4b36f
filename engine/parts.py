"""What a game offers beyond its rules."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True, kw_only=True)
class Parts:
    """Each part is optional. Code is named by an import string, and imported only when used."""

    policy: str | None = None
    """`module:Class`, a `bots.heuristic.policy.Policy` that is built from the game."""
    policy_styles: Mapping[str, Mapping[str, bool]] = field(default_factory=dict)
    """The policy's further arguments, for each value of `heuristic:publish=`."""
    is_fair_on_real_states: bool = False
    """A promise that the policy and the features read nothing hidden, and change no state.

    The built-in bots are then given the real state in place of a guess, which is much quicker.
    """
    board: str | None = None
    """`module:function`, which describes a view with the parts of `engine.board`."""
    terminal_board: str | None = None
    """`module:function`, called as `arena.terminal.boards.DrawBoard` says."""
    web_board: str | None = None
    """A module that fits `arena.html.tabletop.WebBoard`."""
    print_kit: str | None = None
    """A module that fits `arena.html.tabletop.printing.PrintKit`."""
    workshop: str | None = None
    """A module that fits `arena.service.play.workshops.WorkshopKit`."""
    starter: str | None = None
    """`package:file`, the first bot that `arena bot new` writes."""
    data: Path | None = None
    """A folder with any of `models/*.npz`, `judges/*.npz`, `exam.json` and `levels.json`."""

    def ending(self) -> str | None:
        """The module `ending` beside the board's, if there is one.

        It fits `arena.service.play.endings.EndingKit`.
        """
        from importlib.util import find_spec

        board = self.web_board or self.terminal_board or ""
        package = board.partition(":")[0].rpartition(".")[0]
        name = f"{package}.ending"
        return name if package and find_spec(name) else None

    def models(self) -> list[Path]:
        return self._data_files("models/*.npz")

    def retired_models(self) -> list[Path]:
        """Those that a better one has replaced. Bots that were stored with one still play by it."""
        return self._data_files("retired/*.npz")

    def judges(self) -> list[Path]:
        return self._data_files("judges/*.npz")

    def exam(self) -> Path | None:
        return next(iter(self._data_files("exam.json")), None)

    def levels(self) -> Path | None:
        return next(iter(self._data_files("levels.json")), None)

    def _data_files(self, pattern: str) -> list[Path]:
        return sorted(self.data.glob(pattern)) if self.data else []


def folder_of_module(name: str) -> Path:
    """Return the folder that holds a module's code, importing only the packages above it."""
    from importlib.util import find_spec

    spec = find_spec(name)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(f"No module named {name!r}", name=name)
    return Path(spec.origin).parent
