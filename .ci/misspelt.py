"""mypy must find each of these slips, or it reports the comment as unused."""

from arena import Arena, Bot, MmoistView, Move, OpenScienceView, evaluate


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


def organise(arena: Arena) -> None:
    results = arena.run_tournament(["heuristic", "a.py"], deals=9, seed=1, deck="mine.toml")
    print(results.standings[0].ello)  # type: ignore[attr-defined]
    arena.run_tournament(dealz=9)  # type: ignore[call-arg]
    arena.extend("spring", "nine")  # type: ignore[arg-type]
    arena.export("spring", format="xlsx")  # type: ignore[arg-type]
    evaluate(Duellist, "heuristic", move_tiem=2)  # type: ignore[call-arg]
