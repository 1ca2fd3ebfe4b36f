"""A Swiss table, a bracket or a sequential test, in a terminal."""

from rich.console import Group
from rich.tree import Tree

from arena.terminal.style import heading, text
from arena.terminal.tables import STYLES, titled
from arena.views.formats import Branch, Outline
from engine.display import Panel


def drawn_section(section: Panel | Outline) -> Group:
    if isinstance(section, Panel):
        return titled(section)
    return Group(heading(section.title, section.note), *map(tree, section.branches))


def tree(branch: Branch) -> Tree:
    found = Tree(text(branch.line.text, STYLES[branch.line.tone]))
    found.children = [tree(each) for each in branch.below]
    return found
