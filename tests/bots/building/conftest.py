import tempfile
from dataclasses import replace

import pytest

from bots.building import builder
from bots.building.limits import Limits


@pytest.fixture
def limits(monkeypatch):
    """A function that sets some of a build's limits."""
    return lambda **some: monkeypatch.setattr(builder, "LIMITS", replace(Limits(), **some))


@pytest.fixture
def yard(tmp_path, monkeypatch):
    """The folder in which builds run."""
    folder = tmp_path / "yard"
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


@pytest.fixture
def builds(monkeypatch):
    """The commands of the builds that this process has run."""
    commands = []
    run = builder.Job.run

    def counted(job):
        commands.append(job.manifest.build)
        return run(job)

    monkeypatch.setattr(builder.Job, "run", counted)
    return commands
