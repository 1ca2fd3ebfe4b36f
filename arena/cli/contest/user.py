"""`arena user ...`"""

from typing import TYPE_CHECKING, Annotated

import typer

from arena.cli import options

if TYPE_CHECKING:
    from arena.documents.contest.settings import InvitationDocument

app = typer.Typer(
    help="Look after the accounts of a contest's site.",
    epilog="Example: arena user add ada",
    no_args_is_help=True,
)

UserName = Annotated[str, typer.Argument(metavar="NAME", help="An account's name.")]


@app.command()
def add(
    context: typer.Context,
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="What they sign in with.")
    ] = None,
    organiser: Annotated[
        bool, typer.Option("--organiser", help="Let them run the contest.")
    ] = False,
    alias: Annotated[
        str | None,
        typer.Option("--alias", metavar="NAME", help="What the public sees. [default: at random]"),
    ] = None,
    author: Annotated[
        str,
        typer.Option("--author", metavar="TEXT", help="Their real name.", show_default=False),
    ] = "",
    roster: options.Roster = None,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Make an account, with a one-time sign-in link and an API token.

    With --roster, print a CSV file of links for a whole class.

    Example: arena user add ada --author "Ada Lovelace"
    """
    from arena.cli import output
    from arena.service.contest import accounts
    from arena.service.workspace import Workspace
    from arena.terminal.contest.settings import links_csv, skipped_sentence
    from engine.errors import UsageError
    from engine.words import count

    if bool(roster) == bool(name) or (roster and (organiser or alias or author)):
        raise UsageError("Give a name, or else `roster` alone.")
    with Workspace(db) as workspace:
        if roster is None:
            request = options.request(context, accounts.UserRequest)
            show_invitation(accounts.add_user(workspace, request), as_json)
            return
        added = accounts.add_roster(workspace, roster)
    if as_json:
        output.show_json(added)
    else:
        output.data_stream().write(links_csv(added.users))
        output.tell(f"Added {count(len(added.users), 'account')}. The links are shown only once.")
    if added.skipped:
        output.tell(skipped_sentence(added.skipped))


@app.command()
def links(db: options.Db = None, as_json: options.Json = False) -> None:
    """Print a CSV file of new links, for all the entrants who have not signed in.

    The links that they had stop working.

    Example: arena user links --db contest.db
    """
    from arena.cli import output
    from arena.service.contest.accounts import renew_links
    from arena.service.workspace import Workspace
    from arena.terminal.contest.settings import links_csv
    from engine.words import count

    with Workspace(db) as workspace:
        renewed = renew_links(workspace)
    if as_json:
        output.show_json(renewed)
    else:
        output.data_stream().write(links_csv(renewed.users))
        output.tell(f"Made {count(len(renewed.users), 'new link')}. They are shown only once.")


@app.command("list")
def list_(db: options.Db = None, as_json: options.Json = False) -> None:
    """List the accounts, with their aliases.

    Example: arena user list
    """
    from arena.cli import output
    from arena.service.contest.accounts import list_users
    from arena.service.workspace import Workspace
    from arena.terminal.contest.settings import users

    with Workspace(db) as workspace:
        found = list_users(workspace)
    if as_json:
        output.show_json(found)
    elif found.users:
        output.show(users(found.users))
    else:
        output.tell("There are no accounts yet. Add one with: arena user add NAME")


@app.command()
def reset(name: UserName, db: options.Db = None, as_json: options.Json = False) -> None:
    """End someone's password, sessions and token, and make a new link and token.

    Example: arena user reset ada
    """
    from arena.service.contest.accounts import reset_user
    from arena.service.workspace import Workspace

    with Workspace(db) as workspace:
        show_invitation(reset_user(workspace, name), as_json)


@app.command()
def alias(
    name: UserName,
    alias: Annotated[
        str | None, typer.Argument(metavar="[ALIAS]", help="The new one. [default: at random]")
    ] = None,
    db: options.Db = None,
    as_json: options.Json = False,
) -> None:
    """Change what the public sees someone as.

    Example: arena user alias ada countess
    """
    from arena.cli import output
    from arena.service.contest.accounts import set_alias
    from arena.service.workspace import Workspace

    with Workspace(db) as workspace:
        user = set_alias(workspace, name, alias)
    output.show_either(user, as_json, f"Others now see {user.name} as {user.alias}.")


@app.command("enable", help="Undo `disable`.\n\nExample: arena user enable ada")
@app.command(
    "disable",
    help="Shut someone out, and take their entry off the ladder.\n\n"
    "Example: arena user disable ada",
)
def disable(
    context: typer.Context, name: UserName, db: options.Db = None, as_json: options.Json = False
) -> None:
    from arena.cli import output
    from arena.service.contest.accounts import disable_user
    from arena.service.workspace import Workspace

    with Workspace(db) as workspace:
        user = disable_user(workspace, name, context.info_name == "disable")
    output.show_either(user, as_json, f"{'Disabled' if user.disabled else 'Enabled'} {user.name}.")


def show_invitation(invitation: "InvitationDocument", as_json: bool) -> None:
    from arena.cli import output

    if as_json:
        output.show_json(invitation)
        return
    print(f"Give {invitation.name} this link. It works once, while `arena serve` is running:")
    print(f"  {invitation.link}\nTheir token, for ARENA_TOKEN:\n  {invitation.token}")
    print(f"Neither is shown again. Others see them as {invitation.alias}.")
