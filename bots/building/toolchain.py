"""Finds this machine's compilers, and what a build needs in order to run them."""

import os
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from bots.building.limits import Limits
from bots.isolation.sandbox import bare_environment
from engine.paths import expand_home

COMPILERS = {"C": "gcc", "C++": "g++", "Rust": "rustc", "Java": "javac"}
TOOLS = (*COMPILERS.values(), "cc", "c++", "clang", "clang++", "cargo", "make")
PARTS = ("bin", "lib", "lib64", "libexec", "include", "conf", "*-linux-gnu")  # of an installation
# By these, compilers on macOS and Windows find their headers and libraries.
SDK_VARIABLES = (
    *("DEVELOPER_DIR", "SDKROOT", "JAVA_HOME", "INCLUDE", "LIB", "LIBPATH", "PATHEXT", "COMSPEC"),
    *("SYSTEMDRIVE", "PROGRAMDATA", "PROGRAMFILES", "PROGRAMFILES(X86)", "VCINSTALLDIR"),
)
SECONDS_TO_ANSWER = 30


@dataclass(frozen=True)
class Toolchain:
    folders: tuple[str, ...]
    """Our PATH, with Rust's own programs ahead of rustup's stand-ins for them."""
    tools: tuple[Path, ...]
    has_rust: bool
    """False too if there is only rustup, with no toolchain."""

    def find(self, name: str) -> Path | None:
        if name in ("rustc", "cargo") and not self.has_rust:
            return None
        return installed(name, self.folders)

    def installations(self) -> list[Path]:
        """Return the folders that the tools were installed in."""
        return sorted({folder for tool in self.tools if (folder := installation_of(tool))})

    def readable(self) -> list[Path]:
        """Return what the tools must be able to read. Settings and credentials are not among it."""
        folders = self.installations()
        parts = [path for folder in folders for part in PARTS for path in folder.glob(part)]
        return [*self.tools, *parts]

    def environment(self, scratch: Path, limits: Limits, is_confined: bool) -> dict[str, str]:
        java_options = (
            f"-Xms16m -Xmx{limits.memory // 2}m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 "
            f'-XX:-UsePerfData "-Djava.io.tmpdir={scratch}" "-Duser.home={scratch}"'
        )
        environment = bare_environment(scratch) | {
            "PATH": os.pathsep.join(self.folders),
            "JAVA_TOOL_OPTIONS": java_options,
            "CARGO_NET_OFFLINE": "true",
            "CARGO_INCREMENTAL": "0",
            "RUSTUP_AUTO_INSTALL": "0",
        }
        if not is_confined:
            return environment | {
                key: os.environ[key] for key in SDK_VARIABLES if key in os.environ
            }
        wanted = {*(tool.parent for tool in self.tools), Path("/usr/bin"), Path("/bin")}
        folders = [each for each in self.folders if Path(each) in wanted]
        return environment | {"PATH": os.pathsep.join(dict.fromkeys([*folders, os.defpath]))}


def find_toolchain() -> Toolchain:
    folders = os.environ.get("PATH", os.defpath).split(os.pathsep)
    rustc = installed("rustc", folders)
    rust = rustc and rust_programs(rustc)
    if rustc and rust and rust != rustc.parent:
        folders.insert(0, str(rust))
    found = (installed(name, folders) for name in TOOLS)
    return Toolchain(tuple(folders), tuple(tool for tool in found if tool), bool(rust))


def installation_of(program: Path) -> Path | None:
    """Return the folder that a program was installed in, unless that holds someone's own files."""
    home = expand_home("~").resolve()
    folder = program.resolve().parent.parent
    return None if folder in (home, home / ".local", home / ".cargo", *home.parents) else folder


def installed(name: str, folders: Sequence[str]) -> Path | None:
    found = shutil.which(name, path=os.pathsep.join(folders))
    return Path(found).absolute() if found else None


@cache
def rust_programs(rustc: Path) -> Path | None:
    """Return the folder of the organiser's own Rust, so that a build never goes through rustup.

    rustup obeys a rust-toolchain.toml in or above its working folder, which can name a program or
    a download. So it is asked from the root, far from any entry.
    """
    try:
        answer = subprocess.run(
            [rustc, "--print", "sysroot"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            cwd=rustc.anchor,
            env=os.environ | {"RUSTUP_AUTO_INSTALL": "0"},
            timeout=SECONDS_TO_ANSWER,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return None
    return Path(os.fsdecode(answer.stdout.strip()), "bin")


def languages() -> list[str]:
    """Return those of the usual languages whose compilers are installed."""
    toolchain = find_toolchain()
    return [name for name, compiler in COMPILERS.items() if toolchain.find(compiler)]
