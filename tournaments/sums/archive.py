"""Sums as bytes, and back: NumPy's arrays in a zip, with the rest as JSON."""

import io
import json
from typing import Any

import numpy as np

from tournaments.schedule.seating import Seating
from tournaments.sums.deals import Part
from tournaments.sums.pool import Sums
from tournaments.sums.totals import BotTotals


def pack_sums(sums: Sums) -> bytes:
    tables = sums.deals.tables()
    rest = {
        "games": sums.games,
        "totals": {key: vars(totals) for key, totals in sums.totals.items()},
        "names": sums.deals.names,
        "margins": sums.deals.margins(),
        "sizes": [table.size for table in tables],
        "repeats": [(line_up, own.tolist()) for line_up, own in sums.deals.repeats.items()],
    }
    arrays: dict[str, Any] = {"rest": np.frombuffer(json.dumps(rest).encode(), np.uint8)}
    arrays["seen"] = np.fromiter(sums.seen, np.int64)
    arrays["times seen"] = np.fromiter(sums.seen.values(), np.int64)
    for table in tables:
        arrays[f"parts {table.size}"] = table.parts
        arrays[f"products {table.size}"] = table.products
    out = io.BytesIO()
    np.savez_compressed(out, **arrays)
    return out.getvalue()


def unpack_sums(packed: bytes, seating: Seating) -> Sums:
    sums = Sums(seating)
    with np.load(io.BytesIO(packed), allow_pickle=False) as arrays:
        rest = json.loads(arrays["rest"].tobytes())
        for size in rest["sizes"]:
            sums.deals.table(size).include(arrays[f"parts {size}"], arrays[f"products {size}"])
        if "seen" in arrays:  # which release 0.2.0 did not keep
            seen = zip(arrays["seen"].tolist(), arrays["times seen"].tolist(), strict=True)
            sums.seen.update(dict(seen))
    for line_up, figures in rest.get("repeats", ()):
        sums.deals.include_repeats(tuple(map(Part._make, line_up)), np.array(figures))
    sums.games = rest["games"]
    sums.totals.update({key: BotTotals.from_json(own) for key, own in rest["totals"].items()})
    sums.deals.names = rest["names"]
    sums.deals.include_margins((), rest["margins"])
    return sums
