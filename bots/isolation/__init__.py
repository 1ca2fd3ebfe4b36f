"""A bot in a process of its own, which looks like any other `Bot`.

A `host` keeps the processes for one game's rules, and `hosts` says who owns a host. On Linux a
`zygote` forks and `confine`s the processes; elsewhere they are `spawned`, with a `janitor`. `child`
runs inside one, and `remote` talks to it. The `clock` and the `watchdog` keep it to its limits.
"""
