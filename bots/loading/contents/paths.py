"""Paths inside an entry. They have forward slashes, and that of the top folder is empty."""

import os
from collections.abc import Collection, Iterator


def inside(name: str, folder: str) -> bool:
    return not folder or name.startswith(f"{folder}/")


def from_folder(name: str, folder: str) -> str:
    return name.removeprefix(f"{folder}/") if folder else name


def folders_above(name: str) -> Iterator[str]:
    """Yield the folders that a path is in, from its own to the top."""
    while name:
        name = name.rpartition("/")[0]
        yield name


def folder_and_above(folder: str) -> list[str]:
    return [folder, *folders_above(folder)]


def folder_holding(names: Collection[str]) -> str:
    return os.path.commonprefix(list(names)).rpartition("/")[0]  # noqa: RUF071
