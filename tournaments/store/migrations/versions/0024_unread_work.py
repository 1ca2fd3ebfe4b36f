"""Says of each stored rejection that was a failure to read the work, so that it is not marked 0."""

import re

import sqlalchemy as sa
from alembic import op

revision = "0024"
down_revision = "0023"

UNREAD = "It could not be read."
# How earlier releases began such a reason
FAILURE_TO_READ = re.compile(
    r"No file has a bot \(|Several files have bots \(|The path |Cannot read |It came in \d+ parts"
    r"|It has two files called |The download is damaged at |Only text or a link was handed in"
    r"|(In )?bot\.toml[ ,]|Give the folder that holds "
    r"|.* (is not a zip that can be read|is (past|larger than) the limit of|needs a password\."
    r"|is a link(\.| or a special file)|has two files or folders of the same name"
    r"|is not a \.py file, a folder or a zip|is a notebook, which cannot play"
    r"|has the name of a module of Python's or ours)"
)
# A bot's own words may follow these.
FAILURE_TO_RUN = re.compile(r"In a trial game | failed to (load|start)| refuses its options")


def upgrade() -> None:
    submission = sa.table("submission", sa.column("id"), sa.column("reason"))
    connection = op.get_bind()
    rejections = sa.select(submission).where(submission.c.reason.is_not(None))
    for number, reason in connection.execute(rejections).all():
        is_said = reason.startswith("It could not be ")
        if FAILURE_TO_READ.match(reason) and not (is_said or FAILURE_TO_RUN.search(reason)):
            row = submission.update().where(submission.c.id == number)
            connection.execute(row.values(reason=f"{UNREAD} {reason}"))
