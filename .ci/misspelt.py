"""mypy must find each of these slips, or it reports the comment as unused."""

from arena import Bot, MmoistView, Move, OpenScienceView


class Duellist(Bot):
    def act(self, view: MmoistView) -> Move:
        print(view.table.me.impcat)  # type: ignore[attr-defined]
        print(view.table.me.hand[0].amount("gain_fi"))  # type: ignore[arg-type]
        return min(view.moves, key=lambda move: view.info(move).bp)


class Colleague(Bot):
    def act(self, view: OpenScienceView) -> Move:
        print(view.table.opponent)  # type: ignore[attr-defined]
        print(view.table.step == "actoin")  # type: ignore[comparison-overlap]
        return min(view.moves, key=lambda move: view.info(move).points)
