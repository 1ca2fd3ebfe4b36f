"""A bot in a process of its own, which looks like any other `Bot`.

`host` keeps the processes. On Linux a `zygote` forks and `confine`s them; elsewhere they are
`spawned`. `child` runs inside one, and `remote` talks to it.
"""

from bots.isolation.host import Host, host_for
from bots.isolation.remote import IsolatedBot
from bots.isolation.sandbox import Sandbox

__all__ = ["Host", "IsolatedBot", "Sandbox", "host_for"]
