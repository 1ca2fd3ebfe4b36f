"""A contest's accounts: making them, and signing in to them. Only hashes of secrets are stored."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from arena.documents.contest.settings import (
    InvitationDocument,
    InvitationListDocument,
    LinkDocument,
    LinkListDocument,
    UserDocument,
    UserListDocument,
)
from arena.requests.entries import NewUserRequest
from arena.service.contest.passwords import hash_password, is_join_code, is_password
from arena.service.contest.teams import NAMERS, list_teams, remarks_on, set_team
from arena.service.keys import key_hash, new_key
from arena.service.workspace import Workspace
from engine.errors import ArenaError, Forbidden, LastingConflict, NotFound, UsageError, quote
from tournaments.contest.aliases import checked_alias, new_alias
from tournaments.contest.names import checked_name
from tournaments.course.roster import parse_roster, read_roster
from tournaments.schedule.entrants import Account, key_of
from tournaments.store.contest.accounts import (
    LINK,
    MOST_ACCOUNTS,
    SESSION,
    TOKEN,
    Credential,
    NewAccount,
)
from tournaments.store.contest.teams import Changes

SPENT_LINK = "This link has been used, or has expired. Sign in, or ask the organiser for another."


def welcome_url(site: str, link: str) -> str:
    return f"{site}/welcome/{link}"


@dataclass(frozen=True)
class InvitationKeys:
    link: str = field(default_factory=new_key)
    token: str = field(default_factory=new_key)

    def hashed(self) -> list[Credential]:
        return [Credential(LINK, key_hash(self.link)), Credential(TOKEN, key_hash(self.token))]

    def invitation(self, account: Account, site: str) -> InvitationDocument:
        return InvitationDocument.of(account, link=welcome_url(site, self.link), token=self.token)


def load_site_url(workspace: Workspace, reached_at: str | None) -> str:
    """Return where links lead: the contest's `url`, or else wherever the site was last reached."""
    settings = workspace.store.terms.read().settings
    return settings.url or reached_at or settings.served_at


# For the organiser


def add_user(
    workspace: Workspace, request: NewUserRequest, reached_at: str | None = None
) -> InvitationDocument:
    name = checked_name(request.name)
    alias = usable_alias(workspace, request.alias) if request.alias else None
    error = LastingConflict(f"{quote(name)} has an account already.")
    error = error.with_command_advice("For a new link, use: arena user reset")
    known = workspace.store.accounts.find(name)
    if known and known.is_invited:
        raise error
    if request.team.strip() and (alias or request.organiser):
        raise UsageError("A member of a team has the team's alias, and cannot be an organiser.")
    if request.team.strip():  # before there is an account whose link would be lost
        workspace.store.teams.check_move(name, request.team, NAMERS)
    person = NewAccount(name, alias, request.author, request.organiser)
    added, _ = invite(workspace, [person], {}, reached_at)
    if not added:
        raise error
    if request.team.strip():
        set_team(workspace, name, request.team)
        account = workspace.store.accounts.read(name)
        return InvitationDocument.of(account, link=added[0].link, token=added[0].token)
    return added[0]


def add_roster(
    workspace: Workspace, source: Path | bytes, reached_at: str | None = None
) -> InvitationListDocument:
    """Add those on a class list who have no account yet, and put them all in their teams."""
    logins = workspace.store.contest.logins()
    try:
        if isinstance(source, bytes):
            roster = parse_roster(Path("The roster"), source, logins, MOST_ACCOUNTS)
        else:
            roster = read_roster(source, logins, MOST_ACCOUNTS)
    except ArenaError as error:
        raise UsageError(str(error)) from None
    people = [
        NewAccount(checked_name(each.name), None, each.author, email=each.email, login=each.login)
        for each in roster.students
    ]
    added, changes = invite(workspace, people, roster.teams, reached_at)
    new = {key_of(each.name) for each in added}
    skipped = [each.name for each in people if key_of(each.name) not in new]
    remarks = list(remarks_on(changes, roster))
    return InvitationListDocument(users=added, skipped=skipped, remarks=remarks)


def invite(
    workspace: Workspace,
    people: Sequence[NewAccount],
    teams: Mapping[str, str],
    reached_at: str | None,
) -> tuple[list[InvitationDocument], Changes]:
    site = load_site_url(workspace, reached_at)
    keys = {key_of(each.name): InvitationKeys() for each in people}
    people = [replace(each, credentials=keys[key_of(each.name)].hashed()) for each in people]
    added, changes = workspace.store.teams.invite(people, teams, NAMERS)
    return [keys[account.key].invitation(account, site) for account in added], changes


def list_users(workspace: Workspace) -> UserListDocument:
    accounts = workspace.store.accounts.all()
    return UserListDocument(
        users=[UserDocument.of(each) for each in accounts if not each.is_team],
        teams=list_teams(workspace, accounts),
    )


def reset_user(
    workspace: Workspace, name: str, reached_at: str | None = None
) -> InvitationDocument:
    """End someone's password, sessions, token and links, and give them a new link and token."""
    site = load_site_url(workspace, reached_at)
    keys = InvitationKeys()
    account = workspace.store.accounts.renew(
        name, ended=[LINK, SESSION, TOKEN], given=keys.hashed(), password=None
    )
    return keys.invitation(account, site)


def renew_links(workspace: Workspace, reached_at: str | None = None) -> LinkListDocument:
    """Give a new link to each entrant who has not signed in yet. Their earlier links end."""
    site = load_site_url(workspace, reached_at)
    accounts = workspace.store.accounts
    links = {each: new_key() for each in accounts.all() if each.needs_link}
    accounts.renew_links({each.key: key_hash(link) for each, link in links.items()})
    users = [LinkDocument.of(each, link=welcome_url(site, link)) for each, link in links.items()]
    return LinkListDocument(users=users)


def usable_alias(workspace: Workspace, alias: str) -> str:
    alias = checked_alias(alias)
    contest = workspace.store.terms.find()
    if contest and key_of(alias) in map(key_of, contest.conditions.house_labels):
        raise UsageError(f"{quote(alias)} names a house bot, and cannot be a public name.")
    return alias


def set_alias(workspace: Workspace, name: str, alias: str | None) -> UserDocument:
    """Change what the public sees someone as. With None, choose an alias at random."""
    account = workspace.store.accounts.set_alias(
        name, alias and usable_alias(workspace, alias), new_alias
    )
    return UserDocument.of(account)


# For their owners. Each way in returns a new session's key.


def find_by_session(workspace: Workspace, key: str) -> Account | None:
    return workspace.store.accounts.find_holder(SESSION, key_hash(key))


def find_by_token(workspace: Workspace, token: str) -> Account | None:
    return workspace.store.accounts.find_holder(TOKEN, key_hash(token))


def load_by_link(workspace: Workspace, link: str) -> Account:
    account = workspace.store.accounts.find_holder(LINK, key_hash(link))
    if account is None:
        raise NotFound(SPENT_LINK)
    return account


def use_link(workspace: Workspace, link: str, password: str) -> str:
    load_by_link(workspace, link)  # before the slow hash
    key = new_key()
    if not workspace.store.accounts.use_link(
        key_hash(link), hash_password(password), key_hash(key)
    ):
        raise NotFound(SPENT_LINK)
    return key


def sign_in(workspace: Workspace, name: str, password: str) -> str:
    accounts = workspace.store.accounts
    key = new_key()
    account = accounts.find(name.strip())
    if is_password(password, account.password_hash if account else None) and account:
        if account.is_disabled:
            raise Forbidden("This account is disabled. Ask the organiser.")
        if accounts.open_session(account, key_hash(key)):
            return key
    raise Forbidden("That name and password do not match. The organiser can give you a new link.")


def join(workspace: Workspace, code: str, name: str, author: str, password: str) -> str:
    """Make an account for someone who has the contest's join code."""
    wanted = workspace.store.terms.read().settings.join_code_hash
    if wanted is None:
        raise Forbidden("This contest has no join code. Ask the organiser for a link.")
    if not is_join_code(code, wanted):
        raise Forbidden("That is not the join code.")
    name = usable_alias(workspace, name)
    key = new_key()
    person = NewAccount(
        name=name,
        alias=name,
        author=author.strip(),
        password_hash=hash_password(password),
        credentials=[Credential(SESSION, key_hash(key))],
    )
    workspace.store.accounts.join(person, new_alias)
    return key


def sign_out(workspace: Workspace, key: str) -> None:
    workspace.store.accounts.end_session(key_hash(key))


def change_password(workspace: Workspace, account: Account, old: str, new: str) -> str:
    """Set a new password, and end every other way in: sessions, links and the token."""
    if not is_password(old, account.password_hash):
        raise Forbidden("That is not your present password.")
    key = new_key()
    workspace.store.accounts.renew(
        account.name,
        ended=[LINK, SESSION, TOKEN],
        given=[Credential(SESSION, key_hash(key))],
        password=hash_password(new),
    )
    return key


def renew_token(workspace: Workspace, account: Account) -> str:
    """Return a new API token. The old one stops working."""
    token = new_key()
    workspace.store.accounts.renew(account.name, [TOKEN], [Credential(TOKEN, key_hash(token))])
    return token
