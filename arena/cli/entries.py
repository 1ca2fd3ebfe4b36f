"""The commands for a contest's entries."""

import sys
from typing import TYPE_CHECKING

import typer

from arena.api import Arena
from arena.cli import output
from arena.cli.commands import bot, command
from arena.cli.invocation import Invocation
from arena.requests.entries import SubmitRequest
from engine.words import count, printable

if TYPE_CHECKING:
    from arena.documents.contest.entries import VerdictDocument


@command(bot, "submit", Arena.submit)
def submit(run: Invocation) -> None:
    """Check entries, and store the good ones.

    Example: arena bot submit downloads --each --roster class.csv
    """
    from arena.terminal.contest.entries import verdict_line

    stream = sys.stderr if run.as_json else sys.stdout

    def announce(verdict: "VerdictDocument") -> None:
        print(output.with_flags(verdict_line(verdict)), file=stream, flush=True)
        if not (run.as_json or "each" in run.options):  # a class's verdicts would drown in it
            for line in verdict.output.splitlines():
                print(f"  {printable(line.expandtabs())}", file=stream, flush=True)

    verdicts = run.call(Arena.submit, on_verdict=announce)
    total = len(verdicts.entries)
    rejected = sum(verdict.status == "rejected" for verdict in verdicts.entries)
    if run.as_json:
        output.show_json(verdicts)
    elif "dry_run" in run.options:
        print(f"{total - rejected} matched, {rejected} rejected. Nothing was run or stored.")
    elif total > 1:
        print(f"{total - rejected} in, {rejected} rejected.")
    elif rejected and may_be_a_class(run):
        output.tell("If that holds many students' entries, add --each.")
    raise typer.Exit(1 if rejected else 0)


def may_be_a_class(run: Invocation) -> bool:
    if "to" in run.options:
        return False

    from arena.service.contest.entries.submit import may_be_a_class_folder

    return may_be_a_class_folder(run.request(SubmitRequest))


@command(bot, "list", Arena.bots)
def list_bots(run: Invocation) -> None:
    """List the submitted bots.

    Example: arena bot list --db contest.db
    """
    from arena.terminal.contest.entries import contestants

    found = run.call(Arena.bots)
    if found.bots or run.as_json:
        run.show(found, lambda found: contestants(found.bots))
    else:
        output.tell("No bots have been submitted yet. Add one with: arena bot submit PATH")


@command(bot, "show", Arena.bot)
def show(run: Invocation) -> None:
    """Show a bot's versions, ratings, record and output.

    Example: arena bot show ada
    """
    from arena.terminal.contest.entries import bot_record

    run.show(run.call(Arena.bot), bot_record)


@command(bot, "retire", Arena.retire)
def retire(run: Invocation) -> None:
    """Leave a bot out of later contests, keeping its results.

    Example: arena bot retire ada
    """
    name = run.options["name"]
    run.show(run.call(Arena.retire), f"Retired {name}. Submitting a new version brings it back.")


@command(bot, "withdraw", Arena.withdraw)
def withdraw(run: Invocation) -> None:
    """Take back a version that was credited to the wrong person.

    Example: arena bot withdraw ada@2
    """
    owner = run.call(Arena.withdraw)
    did = "Restored" if "undo" in run.options else "Withdrew"
    now = f"Their entry is version {owner.version}." if owner.version else "They have no entry."
    run.show(owner, f"{did} {run.options['entry']}. {now}")


@command(bot, "source", Arena.source)
def source(run: Invocation) -> None:
    """Write out a submitted bot's files.

    Example: arena bot source ada@2 --out ada
    """
    written = run.call(Arena.source)
    files = count(len(written.files), "file")
    run.show(written, f"Wrote {files} of {written.entry} to {written.folder}.")
