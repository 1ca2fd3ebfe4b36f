"""A made-up class, and its download and gradebook as each system writes them."""

import csv
import io
import zipfile
from typing import NamedTuple

from tests.command import bot_source

FIRST_NAMES = ["Nora", "Otto", "Siobhán", "Wen", "Jun", "Søren", "José María", "Pia", "Kit", "Una"]
LAST_NAMES = ["Quill", "van der Hulm", "O'Dell", "Zhao", "Li", "Li-Marsh"]


class Pupil(NamedTuple):
    number: int
    first: str
    last: str
    files: dict[str, str]
    is_late: bool = False

    @property
    def login(self):
        return f"s_{self.number}" if self.number % 2 else f"s{self.number}"

    @property
    def github(self):
        return self.login.replace("_", "-")


def own_bot(number):
    return bot_source(f"return view.moves[{number} % len(view.moves)]")


def made_up_class(size):
    """Of every twenty, one is missing, one is broken, one is late and one has two files."""
    pupils = []
    for number in range(size):
        files = {"bot.py": own_bot(number)}
        if number % 20 == 1:
            files = {}
        elif number % 20 == 2:
            files = {"bot.py": "def oops(:"}
        elif number % 20 == 4:
            act = "import helper\nreturn view.moves[helper.PICK % len(view.moves)]"
            files = {"bot.py": bot_source(act), "helper.py": f"PICK = {number}"}
        named = number - (number == size - 1)  # so that the last two are namesakes
        first, last = FIRST_NAMES[named % 10], LAST_NAMES[named // 10 % 6]
        pupils.append(Pupil(number, first, last, files, number % 20 == 3))
    return pupils


def canvas(pupils):
    rows = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Bots (88)", "Current Score"],
        ["", "", "", "", "", "Manual Posting", ""],
        ["    Points Possible", "", "", "", "", "20.00", "(read only)"],
    ]
    files = {}
    for each in pupils:
        id = 4100 + each.number
        rows.append([f"{each.last}, {each.first}", id, f"U{id}", each.login, "CS 1", "", "7.5"])
        person = "".join(filter(str.isalpha, each.last + each.first)).lower()
        for place, (name, text) in enumerate(each.files.items()):
            files[f"{person}_{'LATE_' * each.is_late}{id}_{id}{place}_{name}"] = text
    return files, rows


def moodle(pupils):
    rows = [["Identifier", "Full name", "Email address", "Status", "Grade", "Maximum Grade"]]
    rows[0] += ["Last modified (grade)", "Feedback comments"]
    files = {}
    for each in pupils:
        id, person = 7700 + each.number, f"{each.first} {each.last}"
        status = "Submitted for grading" + " - 3 mins 31 secs late" * each.is_late
        email = f"{each.login}@example.edu"
        rows.append([f"Participant {id}", person, email, status, "", "20.00", "-", ""])
        folder = f"{person}_{id}_assignsubmission".replace("'", "")
        for name, text in each.files.items():
            files[f"{folder}_file/{name}"] = text
            files[f"{folder}_onlinetext/onlinetext.html"] = "<p>Here it is.</p>"
    return files, rows


def blackboard(pupils):
    rows = [["Last Name", "First Name", "Username", "Student ID", "Last Access", "Availability"]]
    rows[0] += ["Total [Total Pts: up to 20 Score] |7", "Bots_week_1 [Total Pts: 20 Score] |1344"]
    files = {}
    for each in pupils:
        rows.append([each.last, each.first, each.login, 700 + each.number, "", "Yes", "", ""])
        head = f"Bots_week_1_{each.login}_attempt_2027-03-0{2 if each.is_late else 1}-09-00-00"
        for name, text in each.files.items():
            files |= {f"{head}_{name}": text, f"{head}.txt": "Name: ..."}
    return files, rows


def classroom(pupils):
    rows = [["assignment_name", "github_username", "roster_identifier", "submission_timestamp"]]
    rows[0] += ["points_awarded", "points_available"]
    files = {}
    for each in pupils:
        time = f"2027-03-0{2 if each.is_late else 1} 09:00:00 UTC" if each.files else ""
        rows.append(["Bots", each.github, f"{each.first} {each.last}", time, "", 20])
        for name, text in each.files.items():
            repository = f"bots-week-1-submissions/bots-week-1-{each.github}"
            files |= {f"{repository}/{name}": text, f"{repository}/.git/HEAD": "ref"}
    return files, rows


SYSTEMS = {each.__name__: each for each in (canvas, moodle, blackboard, classroom)}
DEADLINE = "2027-03-01 17:00 Europe/London"


def save_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


def save_sheet(path, rows, separator=",", encoding="utf-8-sig", **dialect):
    out = io.StringIO()
    csv.writer(out, delimiter=separator, **dialect).writerows(rows)
    path.write_bytes(out.getvalue().encode(encoding))
    return path


def read_sheet(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))
