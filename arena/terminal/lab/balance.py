"""A balance experiment on the terminal."""

from rich.console import Group, RenderableType
from rich.table import Table

from arena.documents.lab.balance import BalanceDocument
from arena.terminal.lab.edits import changed_cards
from arena.terminal.style import heading, text
from arena.terminal.tables import titled
from arena.views.balance import outline, panels


def dashboard(balance: BalanceDocument) -> Group:
    results = balance.results
    title, detail, notes = outline(results)
    found = Table.grid(padding=(0, 1))
    found.add_column()
    found.add_column(overflow="fold")
    for finding in balance.findings:
        found.add_row("-", text(finding.text))
    parts: list[RenderableType] = [heading(title, detail)]
    parts += [text(note, "yellow") for note in notes]
    parts += ["", text("Findings", "bold"), found if found.row_count else "Nothing stands out."]
    parts += changed_cards(results)
    for panel in panels(results):
        parts += ["", titled(panel)]
    return Group(*parts)
