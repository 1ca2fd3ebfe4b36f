"""`arena doctor`"""

from arena.cli import options


def doctor(db: options.Db = None, as_json: options.Json = False) -> None:
    """Say what works on this machine.

    Example: arena doctor
    """
    import platform

    import engine
    from arena.cli.output import show_json
    from arena.service.system import examine
    from arena.service.workspace import Workspace
    from engine.words import count, printable

    with Workspace(db) as workspace:
        facts = examine(workspace)
    if as_json:
        show_json(facts)
        return
    lines = {
        "Python": f"{facts.python} on {platform.system()}, {count(facts.cores, 'core')}",
        "Engine": "compiled",
        "Bots": "confined by Landlock and seccomp",
        "Database": f"{facts.database} ({facts.database_state})",
    }
    if not facts.compiled:
        lines["Engine"] = f"not compiled, so much slower: {engine.build.why_uncompiled()}"
    if not facts.confined:
        lines["Bots"] = f"not confined: they can {'; '.join(facts.confinement_gaps)}"
    for topic, words in lines.items():
        print(f"{topic:10}{printable(words)}")
