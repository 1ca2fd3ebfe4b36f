"""A run with `--json`. However it ends, standard output gets one document."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress

import typer

from arena.cli import output
from arena.cli.failures import INTERRUPTED, Failure, failure_of


def asks_for_json(arguments: Sequence[str]) -> bool:
    """It goes by the words alone, since they may be such that the parser refuses them."""
    end = arguments.index("--") if "--" in arguments else len(arguments)
    return any(word.partition("=")[0] == "--json" for word in arguments[:end])


def run_for_json(parse: Callable[..., object], arguments: Sequence[str]) -> int:
    """Return the exit status. A result that was printed, such as a rejection, stands alone."""
    with output.answering() as answer:
        try:
            status = parse(arguments, prog_name="arena", standalone_mode=False)
            if not status:
                answer.release()
                return 0
            failure = ended_with(status, answer)
        except KeyboardInterrupt:
            failure = ended_with(INTERRUPTED, answer)
        except SystemExit as ending:  # as from a bot that plays in this process
            failure = ended_with(0 if ending.code is None else ending.code, answer)
        except typer.Abort:
            failure = Failure("failed", "The input ended too soon.", 1)
        except typer.TyperException as error:
            failure = Failure("usage", error.format_message(), error.exit_code)
            failure.tell()
        except BrokenPipeError:
            return 1
        except Exception as error:
            failure = failure_of(error)
            if os.environ.get("ARENA_DEBUG"):
                conclude(failure, answer)
                raise
            with suppress(OSError):
                failure.tell()
        return conclude(failure, answer)


def ended_with(status: object, answer: output.Answer) -> Failure:
    if status == INTERRUPTED:
        return Failure("interrupted", answer.last_words, INTERRUPTED)
    number = status if isinstance(status, int) else 1
    return Failure("failed", f"The command was ended early, with {status!r}.", number)


def conclude(failure: Failure, answer: output.Answer) -> int:
    if not answer.is_given:
        failure.show_json()
    return failure.status
