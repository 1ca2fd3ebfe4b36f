"""A contest: its entries, terms, ladder and accounts."""

from __future__ import annotations

from typing import TYPE_CHECKING

from arena.api.base import Methods, takes
from arena.requests.contest import (
    BackupRequest,
    DiskRequest,
    FinalRequest,
    KitRequest,
    LadderRequest,
    PlayLadderRequest,
    PruneRequest,
    RestoreRequest,
    TermsRequest,
)
from arena.requests.entries import (
    AliasRequest,
    NewUserRequest,
    NewUsersRequest,
    RetireRequest,
    ShowBotRequest,
    SourceRequest,
    SubmitRequest,
    UserRequest,
    WithdrawRequest,
)

if TYPE_CHECKING:
    from arena.documents.contest.disk import DiskDocument, PruneDocument
    from arena.documents.contest.entries import (
        BotDocument,
        BotListDocument,
        ContestantDocument,
        RetirementDocument,
        SourceDocument,
        SubmissionDocument,
    )
    from arena.documents.contest.settings import (
        BackupDocument,
        ContestDocument,
        InvitationDocument,
        InvitationListDocument,
        KitDocument,
        LadderDocument,
        LinkListDocument,
        RestoreDocument,
        UserDocument,
        UserListDocument,
    )


class ContestMethods(Methods):
    @takes(SubmitRequest)
    def submit(self, request: SubmitRequest) -> SubmissionDocument:
        """Check entries, and store the good ones: `arena bot submit`."""
        if request.to is not None:
            from arena.service.remote.submit import submit_to_site

            return submit_to_site(request)

        from arena.service.contest.entries.submit import submit

        return submit(self._workspace, request)

    def bots(self) -> BotListDocument:
        """List the submitted bots: `arena bot list`."""
        from arena.service.contest.entries.versions import list_bots

        return list_bots(self._workspace)

    @takes(ShowBotRequest)
    def bot(self, request: ShowBotRequest) -> BotDocument:
        """Return a bot's versions, ratings, record and output: `arena bot show`."""
        if request.to is not None:
            from arena.service.remote.entry import fetch_entry

            return fetch_entry(request.to, request.name)

        from arena.service.contest.entries.versions import show_bot

        return show_bot(self._workspace, request.name)

    @takes(RetireRequest)
    def retire(self, request: RetireRequest) -> RetirementDocument:
        """Leave a bot out of later contests, keeping its results: `arena bot retire`."""
        from arena.service.contest.removal import retire_bot

        return retire_bot(self._workspace, request.name)

    @takes(WithdrawRequest)
    def withdraw(self, request: WithdrawRequest) -> ContestantDocument:
        """Take back a version that was credited to the wrong person: `arena bot withdraw`."""
        from arena.service.contest.removal import withdraw_version

        return withdraw_version(self._workspace, request.entry, request.undo)

    @takes(SourceRequest)
    def source(self, request: SourceRequest) -> SourceDocument:
        """Write a submitted bot's files to a folder: `arena bot source`."""
        from arena.service.contest.entries.versions import write_source

        return write_source(self._workspace, request.entry, request.out, request.force)

    @takes(TermsRequest)
    def init_contest(self, request: TermsRequest) -> ContestDocument:
        """Make this database a contest, and store its terms: `arena contest init`."""
        from arena.service.contest.settings import init_contest

        return init_contest(self._workspace, request)

    @takes(TermsRequest)
    def set_contest(self, request: TermsRequest) -> ContestDocument:
        """Change the contest's terms: `arena contest set`."""
        from arena.service.contest.settings import set_contest

        return set_contest(self._workspace, request)

    def contest(self) -> ContestDocument:
        """Return the contest's terms: `arena contest show`."""
        from arena.service.contest.settings import show_contest

        return show_contest(self._workspace)

    @takes(KitRequest)
    def kit(self, request: KitRequest) -> KitDocument:
        """Write the starter kit, as a zip or a folder: `arena contest kit`."""
        if request.to is not None:
            from arena.service.remote.kit import fetch_kit

            return fetch_kit(request.to, request.out, request.force)

        from arena.service.contest.kit import write_kit

        return write_kit(self._workspace, request.out, request.force)

    @takes(LadderRequest)
    def ladder(self, request: LadderRequest) -> LadderDocument:
        """Return the ladder or the final, as the public sees it: `arena contest ladder`."""
        if request.to is not None:
            from arena.service.remote.ladder import fetch_ladder

            return fetch_ladder(request.to, request.final)

        from arena.service.contest.ladder.standings import show_ladder

        return show_ladder(self._workspace, request.final)

    @takes(PlayLadderRequest)
    def play_ladder(self, request: PlayLadderRequest) -> LadderDocument:
        """Play the ladder until it rests, when no site is running: `arena contest play`."""
        from arena.service.contest.ladder.daemon import play_ladder

        return play_ladder(self._workspace, request)

    @takes(FinalRequest)
    def play_final(self, request: FinalRequest) -> LadderDocument:
        """Rate the last entries on fresh deals: `arena contest final`."""
        from arena.service.contest.ladder.daemon import hold_final

        return hold_final(self._workspace, request)

    def cancel_final(self) -> LadderDocument:
        """Stop a final that has not ended: `arena contest final --cancel`."""
        from arena.service.contest.ladder.final import cancel_final

        return cancel_final(self._workspace)

    @takes(BackupRequest)
    def backup(self, request: BackupRequest) -> BackupDocument:
        """Copy the whole database to a SQLite file: `arena contest backup`."""
        from arena.service.contest.backups import backup

        return backup(self._workspace, request.out, request.force)

    @takes(RestoreRequest)
    def restore(self, request: RestoreRequest) -> RestoreDocument:
        """Put a backup in the database's place: `arena contest restore`."""
        from arena.service.contest.backups import restore

        return restore(self._workspace, request.file)

    @takes(DiskRequest)
    def disk(self, request: DiskRequest) -> DiskDocument:
        """Return what the database holds, and what could be pruned: `arena contest disk`."""
        from arena.service.contest.disk import survey

        return survey(self._workspace, request.idle_days)

    @takes(PruneRequest)
    def prune(self, request: PruneRequest) -> PruneDocument:
        """Delete old versions' notes and output, and abandoned tables: `arena contest prune`."""
        from arena.service.contest.disk import prune

        return prune(self._workspace, request)

    @takes(NewUserRequest)
    def add_user(self, request: NewUserRequest) -> InvitationDocument:
        """Make an account, with a one-time link and an API token: `arena user add`."""
        from arena.service.contest.accounts import add_user

        return add_user(self._workspace, request)

    @takes(NewUsersRequest)
    def add_users(self, request: NewUsersRequest) -> InvitationListDocument:
        """Make an account for each new name on a class list: `arena user add --roster`."""
        from arena.service.contest.accounts import add_roster

        return add_roster(self._workspace, request.roster)

    def users(self) -> UserListDocument:
        """List the accounts: `arena user list`."""
        from arena.service.contest.accounts import list_users

        return list_users(self._workspace)

    @takes(UserRequest)
    def reset_user(self, request: UserRequest) -> InvitationDocument:
        """End someone's ways in, and make a new link and token: `arena user reset`."""
        from arena.service.contest.accounts import reset_user

        return reset_user(self._workspace, request.name)

    def renew_links(self) -> LinkListDocument:
        """Make a new link for each entrant who has not signed in: `arena user links`."""
        from arena.service.contest.accounts import renew_links

        return renew_links(self._workspace)

    @takes(AliasRequest)
    def set_alias(self, request: AliasRequest) -> UserDocument:
        """Change what the public sees, by default to a random alias: `arena user alias`."""
        from arena.service.contest.accounts import set_alias

        return set_alias(self._workspace, request.name, request.alias)

    @takes(UserRequest)
    def disable_user(self, request: UserRequest) -> UserDocument:
        """Shut someone out, and take their entry off the ladder: `arena user disable`."""
        from arena.service.contest.removal import disable_user

        return disable_user(self._workspace, request.name)

    @takes(UserRequest)
    def enable_user(self, request: UserRequest) -> UserDocument:
        """Undo `disable_user`: `arena user enable`."""
        from arena.service.contest.removal import enable_user

        return enable_user(self._workspace, request.name)
