"""The games that are served, by OpenSpiel's short names. Each passes the contract checks."""

from collections.abc import Mapping
from typing import Any

from arena import UsageError
from arena_openspiel.guesses import Bridge, Euchre, GinRummy, KuhnPoker, Poker
from arena_openspiel.listing import Listing
from engine.options import Option, Value

ALGEBRAIC = "Moves are in algebraic notation, such as Nf3. White is seat 1, and moves first."


def players(most: int) -> Option:
    return Option("players", 2, "The number of players", 2, most)


def side(usual: int, least: int, most: int, name: str = "board_size") -> Option:
    return Option(name, usual, "The length of the board's side", least, most)


def rows(usual: int, least: int, most: int, name: str = "rows") -> Option:
    return Option(name, usual, "The number of rows", least, most)


def columns(usual: int, least: int, most: int, name: str = "columns") -> Option:
    return Option(name, usual, "The number of columns", least, most)


def in_a_line(name: str, usual: int, most: int) -> Option:
    return Option(name, usual, "How many in a line win", 3, most)


SWAP = Option("swap", False, "The second player may take over the first move")


def for_chinese_checkers(options: Mapping[str, Any]) -> Mapping[str, Value]:
    if options["players"] == 5:
        raise UsageError("Chinese checkers is for 2, 3, 4 or 6 players, not 5.")
    return options


def for_nim(options: Mapping[str, Any]) -> Mapping[str, Value]:
    sizes = ";".join(str(2 * pile + 1) for pile in range(options["piles"]))
    return {"pile_sizes": sizes, "is_misere": options["is_misere"]}


def for_universal_poker(options: Mapping[str, Any]) -> Mapping[str, Value]:
    return {
        "numPlayers": options["players"],
        "blind": " ".join(["100"] * options["players"]),
        "stack": " ".join(["1200"] * options["players"]),
        "numRanks": options["num_ranks"],
        "numHoleCards": options["num_hole_cards"],
    }


LISTINGS = {
    "amazons": Listing(
        "Amazons",
        "Move a queen and shoot an arrow, until one side is walled in.",
        "A turn is three moves: choose an amazon, move it like a chess queen, then shoot an arrow "
        "the same way. The arrow's square is blocked for good. Whoever cannot move loses.",
        names="by position",
    ),
    "antichess": Listing(
        "Antichess",
        "Chess in which you must capture, and win by losing all your pieces.",
        f"There is no check or castling. Having no move also wins. {ALGEBRAIC}",
        names="by position",
        board="chess",
    ),
    "backgammon": Listing(
        "Backgammon",
        "Race your checkers home by the dice, and bear them off first.",
        "A lone checker can be hit and sent to the bar. There is no doubling cube. A move gives "
        "OpenSpiel's number for it, then the points from and to. Doubles are played as two moves.",
        (
            Option("hyper_backgammon", False, "Each side has only three checkers"),
            Option(
                "scoring_type",
                "winloss_scoring",
                "Whether gammons and backgammons count for more",
                words=("winloss_scoring", "enable_gammons", "full_scoring"),
            ),
        ),
        names="by position",
        has_stakes=True,
        full=4,
    ),
    "banqi": Listing(
        "Banqi",
        "Chinese chess on half a board, with the pieces face down.",
        "Turn up a piece, or move one of yours a square. A piece takes one of equal or lower rank, "
        "but a soldier takes a general, and a cannon takes by jumping. Whoever cannot move loses.",
        names="by position",
    ),
    "breakthrough": Listing(
        "Breakthrough",
        "Be the first to get a pawn to the far row.",
        "A pawn steps forward, straight or diagonally, and captures only diagonally. A move names "
        "the squares from and to, with * for a capture.",
        (rows(8, 5, 9), columns(8, 3, 10)),
    ),
    "bridge": Listing(
        "Contract bridge",
        "Bid for a contract with your partner, then play thirteen tricks.",
        "Seats 0 and 2 are North and South, against East and West. Follow suit if you can. The "
        "declarer also plays the dummy's cards. One deal is scored as in duplicate bridge.",
        (
            Option("dealer_vul", False, "The dealer's side is vulnerable"),
            Option("non_dealer_vul", False, "The other side is vulnerable"),
        ),
        fixed={"use_double_dummy_result": False},
        has_stakes=True,
        secrets=Bridge,
    ),
    "checkers": Listing(
        "Checkers",
        "Jump your opponent's pieces until none can move.",
        "Pieces move diagonally forward, and backward too once crowned on the far row. Captures "
        "are forced, and each jump is a move of its own. A move names the squares from and to.",
    ),
    "chess": Listing(
        "Chess", "Checkmate the other king.", ALGEBRAIC, names="by position", board="chess"
    ),
    "chinese_checkers": Listing(
        "Chinese checkers",
        "Step and hop all your marbles across the star.",
        "A marble steps to a neighbouring hole (->), or hops over a neighbour (=>) and may then "
        "hop again. The first to fill the opposite point wins. Holes are numbered from the top.",
        (players(6), Option("max_moves", 1000, "The turns after which it is a draw", 10, 2000)),
        names="by position",
        parameters=for_chinese_checkers,
    ),
    "clobber": Listing(
        "Clobber",
        "Take a neighbouring stone each turn, and make the last move.",
        "Move one of your stones onto an opposing stone beside, above or below it. Whoever cannot "
        "loses. A move names the squares from and to.",
        (rows(5, 2, 9), columns(6, 2, 10)),
    ),
    "connect_four": Listing(
        "Connect Four",
        "Drop discs into columns, and get four in a line.",
        "A line may run across, down or diagonally. A move is your letter and a column: x3.",
        (rows(6, 4, 10), columns(7, 4, 10), in_a_line("x_in_row", 4, 6)),
        names="by player",
        board="connect_four",
    ),
    "crazyhouse": Listing(
        "Crazyhouse",
        "Chess in which captured pieces change sides, and can be dropped back in.",
        f"A drop is written N@f3. {ALGEBRAIC}",
        names="by position",
        board="chess",
    ),
    "cursor_go": Listing(
        "Cursor Go",
        "Go, played by steering a cursor to where the stone should lie.",
        "Move the cursor, then place a stone or pass. After two passes the larger area wins, with "
        "7.5 points added for White.",
        (side(19, 5, 19),),
    ),
    "dots_and_boxes": Listing(
        "Dots and boxes",
        "Draw lines between dots, and close the most boxes.",
        "Whoever closes a box keeps it and moves again. A move gives h or v for the line's "
        "direction, then its row and column.",
        (rows(2, 1, 7, "num_rows"), columns(2, 1, 7, "num_cols")),
        names="by player",
    ),
    "einstein_wurfelt_nicht": Listing(
        "EinStein würfelt nicht!",
        "Roll for which cube to move, and reach the far corner.",
        "The cube that was rolled, or the nearest in number that is left, steps towards the far "
        "corner and takes whatever it lands on. Taking all the other side's cubes also wins.",
        names="by position",
    ),
    "euchre": Listing(
        "Euchre",
        "Name trumps with your partner, and take three of five tricks.",
        "Seats 0 and 2 play against 1 and 3. The jack of trumps is highest, then the other jack of "
        "its colour. Follow suit if you can. One deal is played, for 1, 2 or 4 points.",
        (
            Option("allow_lone_defender", False, "A defender may also go alone"),
            Option("stick_the_dealer", True, "The dealer must name trumps if nobody else has"),
        ),
        has_stakes=True,
        secrets=Euchre,
    ),
    "gin_rummy": Listing(
        "Gin rummy",
        "Draw and discard to make sets and runs, then knock.",
        "You may knock when your unmatched cards count no more than the knock card. Hands are then "
        "laid down, and the lower count wins the difference, with 25 more for gin or an undercut.",
        (
            Option("knock_card", 10, "The highest count at which a player may knock", 0, 10),
            Option("oklahoma", False, "The first upcard sets the knock card"),
        ),
        names="by player",
        has_stakes=True,
        secrets=GinRummy,
    ),
    "go": Listing(
        "Go",
        "Place stones to surround more of the board than your opponent.",
        "A group with no empty neighbour is captured. After two passes the larger area wins, with "
        "7.5 points added for White. A move is your colour and a point: B d4.",
        (side(19, 5, 19),),
        names="by player",
    ),
    "gomoku": Listing(
        "Gomoku",
        "Place stones, and get five in a line.",
        "A line may run across, down or diagonally. A move is a row and a column, from 0.",
        (side(15, 5, 19, "size"), in_a_line("connect", 5, 5)),
    ),
    "havannah": Listing(
        "Havannah",
        "Make a ring, or join two corners or three edges.",
        "Players take turns to place a stone on an empty cell of a hexagonal board.",
        (side(8, 3, 10), SWAP),
    ),
    "hex": Listing(
        "Hex",
        "Join your two sides of the board with a chain of stones.",
        "Players take turns to place a stone. Seat 0 (x) joins top to bottom, and seat 1 (o) left "
        "to right. A move is a column's letter and a row's number.",
        (side(11, 3, 19), SWAP),
    ),
    "hive": Listing(
        "Hive",
        "Place and move insects to surround the other queen bee.",
        "Each kind of insect has its own way of moving, and the hive must stay in one piece. Moves "
        "are in the notation of the Universal Hive Protocol.",
        (
            Option("uses_ladybug", True, "Each side has a ladybug"),
            Option("uses_mosquito", True, "Each side has a mosquito"),
            Option("uses_pillbug", True, "Each side has a pillbug"),
        ),
    ),
    "kuhn_poker": Listing(
        "Kuhn poker",
        "Poker with one card each and one bet.",
        "Each player stakes a chip, and is dealt a card from a deck with one to spare. Bet stakes "
        "a second chip, or calls. Pass checks, or folds. The highest card still in takes the pot.",
        (players(6),),
        has_stakes=True,
        secrets=KuhnPoker,
        policy="KuhnPoker",
    ),
    "leduc_poker": Listing(
        "Leduc poker",
        "Poker with one card each, one shared card and two rounds of betting.",
        "Cards 0 and 1 are of the lowest rank, 2 and 3 of the next, and so on. A round allows two "
        "raises, of 2 chips in the first and 4 in the second. A pair wins, or else the top rank.",
        (players(6),),
        has_stakes=True,
        secrets=Poker,
        policy="LeducPoker",
        full=4,
    ),
    "lines_of_action": Listing(
        "Lines of Action",
        "Gather all your pieces into one connected group.",
        "A piece moves in a straight line, as many squares as there are pieces on that line. It "
        "may jump its own side's pieces, and captures by landing.",
    ),
    "maedn": Listing(
        "Mensch ärgere Dich nicht",
        "Race four pieces round the board by the die, as in ludo.",
        "A six brings a piece in. Landing on another player's piece sends it back. The first to "
        "get all four home wins.",
        (players(4),),
    ),
    "mancala": Listing(
        "Mancala",
        "Sow seeds round the board, and gather the most in your store.",
        "These are the rules of Kalah. Ending in your store gives another turn, and ending in an "
        "empty pit of yours captures the seeds opposite. A move is a pit's number.",
        full=16,
    ),
    "mnk": Listing(
        "The m,n,k-game",
        "Noughts and crosses on a larger board.",
        "The first with k marks in a line wins. A move is your letter, a row and a column.",
        (columns(15, 3, 19, "m"), rows(15, 3, 19, "n"), in_a_line("k", 5, 8)),
        names="by player",
    ),
    "nim": Listing(
        "Nim",
        "Take any number from one pile, and mind who takes the last.",
        "The piles start at 1, 3, 5 and so on. With is_misere on, whoever takes the last loses.",
        (
            Option("piles", 4, "The number of piles", 2, 8),
            Option("is_misere", True, "Whoever takes the last loses"),
        ),
        parameters=for_nim,
    ),
    "nine_mens_morris": Listing(
        "Nine men's morris",
        "Line up three men to take one of your opponent's.",
        "Place nine men each, then slide them along the lines. Whoever is down to two men, or "
        "cannot move, loses. Points are numbered from 0, along each row from the top.",
    ),
    "othello": Listing(
        "Othello",
        "Trap lines of discs to turn them over, and end with the most.",
        "A disc must be placed so that it traps a straight line of opposing discs against one of "
        "yours. Whoever cannot do so passes, and the game ends when neither can.",
        board="othello",
    ),
    "oware": Listing(
        "Oware",
        "Sow seeds round the board, and capture the most.",
        "Ending in an opposing house that then has two or three seeds captures them, and those of "
        "any such houses just before it. A move is a house's letter.",
        (
            Option("num_houses_per_player", 6, "The houses on each side", 3, 8),
            Option("num_seeds_per_house", 4, "The seeds in each house at the start", 2, 6),
        ),
        names="by player",
        full=0.25,
    ),
    "pentago": Listing(
        "Pentago",
        "Place a marble, twist a quarter of the board, and get five in a line.",
        "A move is a square, then the letter beside the arrow for the twist.",
    ),
    "pig": Listing(
        "Pig",
        "Roll a die as often as you dare, and be first to the target.",
        "Each roll adds to the turn's total, but a 1 loses it and ends the turn. Stop to bank it.",
        (players(6), Option("winscore", 100, "The score that wins", 10, 200)),
    ),
    "quoridor": Listing(
        "Quoridor",
        "Get your pawn across the board, and put walls in your opponent's way.",
        "Step your pawn, or place a wall (h or v) that leaves everyone a way through. OpenSpiel "
        "warns that its version of this game has known issues.",
        (side(9, 3, 11),),
        names="by position",
        full=4,
    ),
    "shogi": Listing(
        "Shogi",
        "Japanese chess, in which captured pieces can be dropped back in.",
        "A move names the squares from and to, with + to promote. A drop is written P*5e.",
        names="by position",
        board="shogi",
    ),
    "tic_tac_toe": Listing(
        "Noughts and crosses",
        "Get three in a line.",
        "A move is your letter, a row and a column, counted from 0: x(1,1).",
        names="by player",
        board="tic_tac_toe",
    ),
    "twixt": Listing(
        "TwixT",
        "Link pegs a knight's move apart, to join your two sides of the board.",
        "Links are made by themselves, and cannot cross. A move is your letter and a hole.",
        # No board_size: OpenSpiel keeps the tensor's shape of the first size that a process loads.
        names="by player",
        fixed={"ansi_color_output": False},
    ),
    "ultimate_tic_tac_toe": Listing(
        "Ultimate noughts and crosses",
        "Win three small boards in a line.",
        "The square that you mark sends your opponent to that small board. If it is finished, they "
        "choose another.",
        names="by position",
    ),
    "universal_poker": Listing(
        "Universal poker",
        "No-limit poker with a small deck and one shared card.",
        "Each player has 1,200 chips and stakes 100. There is a round of betting before the shared "
        "card and one after it. Bet raises by the size of the pot.",
        (
            players(6),
            Option("num_ranks", 6, "The ranks in each of four suits", 4, 13),
            Option("num_hole_cards", 1, "The cards dealt to each player", 1, 2),
        ),
        names="by player",
        parameters=for_universal_poker,
        has_stakes=True,
        secrets=Poker,
        full=400,
    ),
    "xiangqi": Listing(
        "Xiangqi",
        "Chinese chess: capture the other general.",
        "A move is a piece's letter, then the row and column from and to, counted from 0.",
        names="by position",
    ),
    "y": Listing(
        "Y",
        "Join all three sides of a triangle with one group of stones.",
        "Players take turns to place a stone on an empty cell.",
        (side(19, 3, 19),),
    ),
    "yacht": Listing(
        "Yacht",
        "Roll five dice up to three times, and fill twelve categories.",
        "Reroll any of the dice, then score them in a category that you have not used. The highest "
        "total wins.",
        (players(6),),
    ),
}
