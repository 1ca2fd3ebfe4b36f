"""What can be asked for. Each option is declared here once, for its command and for `Arena`.

These modules import little, so that `arena --help` is quick.
"""
