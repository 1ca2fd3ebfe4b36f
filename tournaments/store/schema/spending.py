"""What the site's language model has cost."""

from sqlmodel import Field

from tournaments.store.schema.base import Row


class SpendingRow(Row, table=True):
    """A running total: the whole site's, a visitor's or an address's."""

    __tablename__ = "site_spending"
    purse: str = Field(primary_key=True)
    calls: int
    cost: float
