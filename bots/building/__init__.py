"""Runs the `build` of an entry's bot.toml, and keeps what it makes.

`builder.build` is the way in. It starts a `supervisor` process, which runs the command inside a
`confinement`, follows it with a `tracer`, and holds it to its `limits`.
"""
