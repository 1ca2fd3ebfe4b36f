"""What the usual language runtimes need in order to work within a bot's limits."""

from pathlib import Path

from bots.isolation.sandbox import Sandbox

RUNTIME_OVERHEAD = 96  # MB that a virtual machine takes beside its heap


def heap_megabytes(sandbox: Sandbox) -> int:
    return (sandbox.memory - RUNTIME_OVERHEAD) * 3 // 4


def fitted_command(command: list[str], scratch: Path, sandbox: Sandbox) -> list[str]:
    """Give Java the bot's limits, since it sizes itself by the machine. The bot's own flags win."""
    if Path(command[0]).stem.casefold() != "java":
        return command
    flags = [
        "-XX:+IgnoreUnrecognizedVMOptions",
        *("-Xms8m", f"-Xmx{heap_megabytes(sandbox)}m", "-XX:ActiveProcessorCount=1"),
        *(f"-Djava.io.tmpdir={scratch}", f"-Duser.home={scratch}", "-XX:-UsePerfData"),
        # Standard output is for replies.
        *("-XX:+DisplayVMOutputToStderr", "-Xlog:disable", "-Xlog:all=warning:stderr"),
    ]
    return [command[0], *flags, *command[1:]]


def runtime_environment(sandbox: Sandbox) -> dict[str, str]:
    """Return the variables that make Node and Go collect their garbage before the limit."""
    heap = heap_megabytes(sandbox)
    return {"NODE_OPTIONS": f"--max-old-space-size={heap}", "GOMEMLIMIT": f"{heap}MiB"}


def runtime_paths(program: Path) -> list[Path]:
    """Return what an installed program must be able to read, beyond the system's libraries."""
    prefix = program.resolve().parent.parent
    # Not all of `share`, which under ~/.local holds the database.
    return [program, prefix / "lib", prefix / "conf", *prefix.glob("share/perl*")]
