"""The use cases, filed by subject. `arena.Arena` and the site call these.

A use case takes a workspace and a typed request, reports through callbacks, and raises the errors
of `engine.errors`. It prints nothing, and changes nothing that the whole process shares.
"""
