"""Where tournaments are kept: the only code that knows SQL. It draws and rates nothing."""

from pathlib import Path
from typing import Self

from tournaments.store.agents import Agents
from tournaments.store.amendments import Amendments
from tournaments.store.calls import Calls
from tournaments.store.contest.accounts import Accounts
from tournaments.store.contest.boards import Boards
from tournaments.store.contest.contestants import Contest
from tournaments.store.contest.history import History
from tournaments.store.contest.ladders import Ladders
from tournaments.store.contest.own_entries import OwnEntries
from tournaments.store.contest.submissions import Submissions
from tournaments.store.contest.teams import Teams
from tournaments.store.contest.terms import StoredTerms
from tournaments.store.contest.trial_runs import TrialRuns
from tournaments.store.contest.uploads import Uploads
from tournaments.store.database import Database
from tournaments.store.file_versions import FileVersions
from tournaments.store.games import Games
from tournaments.store.lucks import Lucks
from tournaments.store.pools import Pools
from tournaments.store.site.challenges import Challenges
from tournaments.store.site.daily_deals import DailyDeals
from tournaments.store.site.players import Players
from tournaments.store.site.spending import SiteSpending
from tournaments.store.site.tables import SiteTables
from tournaments.store.site.workshops import Workshops
from tournaments.store.tournaments import Tournaments
from tournaments.store.tunings import Tunings
from tournaments.store.upkeep.disk import Disk
from tournaments.store.upkeep.ladder_claim import Upkeep


class Store:
    """The database at a path or URL; by default, the one in the user's data folder.

    Threads may share it. A missing file reads as empty, and is made by the first write.
    """

    def __init__(self, where: str | Path | None = None) -> None:
        self.database = Database(where)
        self.tournaments = Tournaments(self.database)
        self.games = Games(self.database)
        self.agents = Agents(self.database)
        self.amendments = Amendments(self.database)
        self.pools = Pools(self.database)
        self.lucks = Lucks(self.database)
        self.contest = Contest(self.database)
        self.submissions = Submissions(self.database)
        self.site_tables = SiteTables(self.database)
        self.site_spending = SiteSpending(self.database)
        self.players = Players(self.database)
        self.challenges = Challenges(self.database)
        self.daily_deals = DailyDeals(self.database)
        self.workshops = Workshops(self.database)
        self.terms = StoredTerms(self.database)
        self.accounts = Accounts(self.database)
        self.uploads = Uploads(self.database)
        self.ladders = Ladders(self.database)
        self.history = History(self.database)
        self.disk = Disk(self.database)
        self.teams = Teams(self.database)
        self.upkeep = Upkeep(self.database)
        self.boards = Boards(self.database)
        self.trial_runs = TrialRuns(self.database)
        self.own_entries = OwnEntries(self.database)
        self.calls = Calls(self.database)
        self.file_versions = FileVersions(self.database)
        self.tunings = Tunings(self.database)

    def close(self) -> None:
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()
