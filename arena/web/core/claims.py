"""Who asks for room at the site's tables, so that it can be shared out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from arena.service.keys import Player
from arena.service.play.model.budget import Payer


@dataclass(frozen=True)
class Claim:
    player: Player
    party: str
    """Their account, or else their address. Throwing cookies away does not change it."""
    is_signed_in: bool = False

    @classmethod
    def of(cls, player: Player, address: str) -> "Claim":
        return cls(player, player.account or address, player.account is not None)

    @property
    def payer(self) -> Payer:
        """Whose share a language model's calls come out of."""
        return Payer.of(self.player, self.party)


def has_more_than_a_share(held: int, held_by_newcomer: int) -> bool:
    """Whether handing one over would make things more even."""
    return held > held_by_newcomer + 1


def greediest(claims: Sequence[Claim], newcomer: Claim) -> int | None:
    """Return the place of the oldest claim of whoever has most, if that is more than a share."""
    by_party = [each.party for each in claims], newcomer.party
    by_player = [each.player.key for each in claims], newcomer.player.key
    for holders, own in by_player, by_party:
        held = Counter(holders)
        for holder, most in held.most_common(1):
            if has_more_than_a_share(most, held[own]):
                return holders.index(holder)
    return None
