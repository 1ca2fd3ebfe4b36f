"""Tells what an author's own machine compiled, which a build makes again."""

from codecs import BOM_UTF8

OBJECTS = (".o", ".obj", ".class", ".gch", ".pch", ".exe")
LIBRARIES = (".a", ".so", ".jar")  # which may be made by the build, or be used by it
ELF = b"\x7fELF"
MACH_O = (b"\xcf\xfa\xed\xfe", b"\xce\xfa\xed\xfe", b"\xca\xfe\xba\xbe")


def is_stale(name: str, data: bytes, program: str | None) -> bool:
    """`program` is the file that the entry's command runs. With no `data`, the name decides."""
    if name == program:
        return not data.removeprefix(BOM_UTF8).startswith(b"#!")  # a script may start what is built
    if name.casefold().endswith(LIBRARIES) or ".so." in name:
        return False
    return name.casefold().endswith(OBJECTS) or data.startswith((ELF, *MACH_O))
