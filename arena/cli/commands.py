"""The groups of commands, and how a command gets its options from the methods that it calls."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import MISSING
from inspect import Parameter
from types import UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import typer
from typer.core import TyperCommand

from arena.api.base import request_of
from arena.cli import completion
from arena.cli.invocation import Invocation
from arena.cli.output import flag_for
from arena.requests.base import Field

Method = Callable[..., object]


def group(help: str, example: str, **settings: Any) -> typer.Typer:
    return typer.Typer(help=help, epilog=f"Example: {example}", no_args_is_help=True, **settings)


app = group(
    "Bots, ratings and tournaments for two card games about academic life.",
    "arena serve, or: arena tournament run",
    name="arena",
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
tournament = group(
    "Run tournaments, and look after stored ones.", "arena tournament run heuristic random"
)
bot = group("Write, check and submit bots.", "arena bot new my_bot.py")
contest = group("Host a contest with a live ladder, and mark a class.", "arena contest init")
user = group("Look after the accounts of a contest's site.", "arena user add ada")
app.add_typer(tournament, name="tournament")
app.add_typer(bot, name="bot")
app.add_typer(contest, name="contest")
app.add_typer(user, name="user")

Db = Annotated[
    str | None,
    typer.Option(
        "--db",
        envvar="ARENA_DB",
        metavar="PATH_OR_URL",
        help="Where results are kept. [default: a file in your data folder]",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON document and nothing else.")]
Plain = Annotated[
    bool, typer.Option("--plain", help="Line by line, as for a screen reader or off a terminal.")
]


class SectionedCommand(TyperCommand):
    """Its help has the everyday options first, and the rest under headings."""

    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections: dict[str, list[tuple[str, str]]] = {"Arguments": [], "Options": []}
        for parameter in self.get_params(ctx):
            usual = "Arguments" if parameter.param_type_name == "argument" else "Options"
            title = getattr(parameter, "rich_help_panel", None) or usual
            if line := parameter.get_help_record(ctx):
                sections.setdefault(title, []).append(line)
        for title, lines in sections.items():
            if lines:
                with formatter.section(title):
                    formatter.write_dl(lines)


def command(
    parent: typer.Typer, name: str, *methods: Method, has_db: bool = True, has_json: bool = True
) -> Callable[[Method], Method]:
    """Add a command with the options of these methods of `Arena`.

    Its function takes an `Invocation`, and then any options that matter only in a terminal.
    """

    def add(function: Method) -> Method:
        _, *own = inspect.signature(function).parameters.values()
        common = [keyword("db", Db, None)] if has_db else []
        common += [keyword("as_json", Json, False)] if has_json else []
        shared = parameters_for(methods)

        def run(context: typer.Context, **values: Any) -> None:
            given = {each.name: values[each.name] for each in shared if is_given(context, each)}
            with Invocation(context, given, values.get("db"), values.get("as_json")) as invocation:
                function(invocation, **{each.name: values[each.name] for each in own})

        parameters = [keyword("context", typer.Context), *own, *shared, *common]
        signature = inspect.Signature([p.replace(kind=Parameter.KEYWORD_ONLY) for p in parameters])
        vars(run).update(__signature__=signature, methods=methods)
        parent.command(name, cls=SectionedCommand, help=inspect.getdoc(function))(run)
        return function

    return add


def is_given(context: typer.Context, parameter: Parameter) -> bool:
    """A default is left for the request to fill in, so that a contest's terms can come first."""
    source = context.get_parameter_source(parameter.name)
    return source is not None and source.name != "DEFAULT"


def keyword(name: str, annotation: object, default: object = Parameter.empty) -> Parameter:
    return Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


def parameters_for(methods: Sequence[Method]) -> list[Parameter]:
    """Return the methods' arguments in order, and then their options.

    One that only some of the methods need is left for their requests to insist on.
    """
    requests = [request_of(method) for method in methods]
    parameters: dict[str, Parameter] = {}
    for request in requests:
        for name in dict.fromkeys([*request.positional, *request.fields]):
            field = request.fields[name]
            spelling = field.command_name or name
            if field.role != "keyword" and spelling not in parameters:
                is_needed = field.default is MISSING and all(name in r.fields for r in requests)
                parameters[spelling] = parameter_for(spelling, field, is_needed)
    return list(parameters.values())


def parameter_for(name: str, field: Field, is_needed: bool) -> Parameter:
    kind = typed_as(field.held_type)
    default = None if field.default in (MISSING, ()) else field.default
    details: dict[str, Any] = {
        "default": ... if is_needed else default,
        "help": field.help,
        "metavar": field.metavar,
        "show_default": default not in (None, ""),
        "autocompletion": field.completes and getattr(completion, field.completes),
    }
    if field.role == "argument":
        return keyword(name, kind, typer.Argument(**details))
    flag = flag_for(name)
    if kind is bool and default is None:
        flag += "/" + flag_for(field.opposite or f"no_{name}")
    declared = typer.Option(
        details.pop("default"),
        flag,
        min=field.least,
        max=field.most,
        case_sensitive=get_origin(kind) is not Literal,
        rich_help_panel=field.section,
        **details,
    )
    return keyword(name, kind, declared)


def typed_as(held: Any) -> Any:
    """Return what a field is at the command line: of several types, the first."""
    return get_args(held)[0] if get_origin(held) in (Union, UnionType) else held
