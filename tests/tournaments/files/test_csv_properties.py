"""Any CSV file gives standings, a roster, or one of our errors."""

import csv
import io
import json
from contextlib import suppress

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from arena import ArenaError
from tournaments.course.matching import Matcher, Unplaced
from tournaments.course.roster import read_roster

pytestmark = pytest.mark.filterwarnings("ignore::engine.errors.ArenaWarning")
fewer_examples = settings(max_examples=settings().max_examples // 4)

NAMES = ["Ada", "Zoë", "Lovelace, Ada", 'Bo "B" Li', "李", "a;b"]
SCORES = {"1": 1, "0": 0, "0.5": 0.5, "1-0": 1, "0-1": 0, "½-½": 0.5, "Draw": 0.5, "0,5": 0.5}
ODD = ["", " ", '"', "'", "#", "'=", "\0", "\x1b[2J", "\ufeff", "nan", "1e999", "1.2E+15", "a\nb"]
ROSTER_HEADINGS = ["name", "author", "match", "First name", "Surname", "Email", "ID", "mark"]

odd_cells = st.sampled_from(ODD) | st.text(max_size=4)
games = st.builds(
    lambda names, result, deal: [*names[:2], result, deal],
    st.permutations(NAMES),
    st.sampled_from(list(SCORES)),
    st.sampled_from(["", "1", "2"]),
)
results = st.lists(games, min_size=1, max_size=6).map(
    lambda rows: [["first", "second", "result", "deal"], *rows]
)
ways_to_save = st.fixed_dictionaries(
    {
        "separator": st.sampled_from(",;\t|"),
        "line_end": st.sampled_from(["\n", "\r\n", "\r"]),
        "encoding": st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    }
)


@st.composite
def rosters(draw):
    headings = draw(st.permutations(ROSTER_HEADINGS))[: draw(st.integers(2, 5))]
    names = draw(st.lists(st.sampled_from(NAMES), min_size=1, unique=True))
    return [headings, *([name] * len(headings) for name in names)]


def saved(rows, separator=",", line_end="\n", encoding="utf-8"):
    out = io.StringIO()
    csv.writer(out, delimiter=separator, lineterminator=line_end).writerows(rows)
    return out.getvalue().encode(encoding)


@st.composite
def spoilt(draw, tables):
    """A table's bytes, with a few wrong cells or a few wrong bytes."""
    rows = [list(row) for row in draw(tables)]
    for _ in range(draw(st.integers(0, 2))):
        row = rows[-draw(st.integers(1, len(rows)))]
        at = draw(st.integers(0, len(row)))
        row[at : at + 1] = draw(st.lists(odd_cells, max_size=2))
    raw = saved(rows, **draw(ways_to_save))
    at = len(raw) - draw(st.integers(0, len(raw)))
    return raw[:at] + draw(st.just(b"") | st.binary(max_size=2)) + raw[at:]


def file_of(raw, folder):
    (folder / "table.csv").write_bytes(raw)
    return folder / "table.csv"


@fewer_examples
@given(raw=spoilt(results) | st.binary(), prior=st.sampled_from([0.5, 0, 1e-9, 1e6]))
@example(raw=b"first,second,result\n" + b"a" * 200_000 + b",b,1", prior=0.5)
def test_any_file_of_results_is_rated_or_refused(api, tmp_path, raw, prior):
    with suppress(ArenaError):
        rated = api.rate(file_of(raw, tmp_path), prior=prior).to_dict()
        assert json.loads(json.dumps(rated, allow_nan=False))["games"] > 0
        assert sum(row["games"] for row in rated["standings"]) == 2 * rated["games"]


@fewer_examples
@given(rows=results, way=ways_to_save)
def test_results_read_the_same_however_they_are_saved(api, tmp_path, rows, way):
    clean = api.rate(file_of(saved(rows), tmp_path))
    assert api.rate(file_of(saved(rows, **way), tmp_path)).to_dict() == clean.to_dict()
    assert clean.games == len(rows) - 1
    assert {row.bot for row in clean.standings} == {name for row in rows[1:] for name in row[:2]}


@given(raw=spoilt(rosters()) | st.binary(), folder=st.sampled_from(NAMES) | odd_cells)
def test_any_roster_lists_distinct_students_or_is_refused(tmp_path, raw, folder):
    try:
        roster = read_roster(file_of(raw, tmp_path)).students
    except ArenaError:
        return
    names = {student.name.casefold() for student in roster}
    assert len(names - {""}) == len(roster) > 0
    with suppress(Unplaced):
        assert Matcher(roster).identify(folder) in roster


@fewer_examples
@given(names=st.lists(st.sampled_from(NAMES), min_size=1, unique=True), way=ways_to_save)
def test_a_roster_reads_the_same_however_it_is_saved(tmp_path, names, way):
    rows = [["name", "author"], *([f"s{number}", name] for number, name in enumerate(names))]
    clean = read_roster(file_of(saved(rows), tmp_path)).students
    assert read_roster(file_of(saved(rows, **way), tmp_path)).students == clean
    assert [Matcher(clean).identify(f"{student.name}_bot").author for student in clean] == names


@pytest.mark.parametrize("name", ["missing.csv", ".", "a" * 5000, "a\0"], ids=range(4))
def test_a_file_that_cannot_be_read_is_refused(api, tmp_path, name):
    for read in (api.rate, read_roster):
        with pytest.raises(ArenaError, match="Cannot read"):
            read(tmp_path / name)
