"""`arena doctor`"""

import engine
from arena.api import Arena
from arena.cli import output
from arena.cli.commands import app, command
from arena.cli.invocation import Invocation
from engine.words import count


@command(app, "doctor", Arena.doctor)
def doctor(run: Invocation) -> None:
    """Say what works on this machine.

    Example: arena doctor
    """
    import platform

    facts = run.call(Arena.doctor)
    if run.as_json:
        output.show_json(facts)
        return
    lines = {
        "Python": f"{facts.python} on {platform.system()}, {count(facts.cores, 'core')}",
        "Engine": "compiled",
        "Bots": "confined by Landlock and seccomp",
        "Builds": ", ".join(facts.languages) or "none, since there is no g++, rustc or javac",
        "Database": f"{facts.database} ({facts.database_state})",
    }
    if not facts.compiled:
        lines["Engine"] = f"not compiled, so much slower: {engine.build.why_uncompiled()}"
    if not facts.confined:
        lines["Bots"] = f"not confined: they can {'; '.join(facts.confinement_gaps)}"
    for topic, words in lines.items():
        output.say(f"{topic:10}{words}")
