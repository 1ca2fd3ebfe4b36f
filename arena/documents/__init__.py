"""Every JSON document, as a pydantic model. `--json` and `to_dict()` give the same thing.

Programs rely on these keys: add more, but change none.
"""
