"""The use cases, a module each. The command line and `arena.Arena` both call these.

A use case takes a workspace and a typed request, reports through callbacks, and raises the errors
of `engine.errors`. It prints nothing, and changes nothing that the whole process shares.
"""
